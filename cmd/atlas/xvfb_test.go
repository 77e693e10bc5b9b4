//go:build linux && cgo && window

package main

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/atlas/atlas/internal/pixeltest"
)

// xvfb is an X server of a test's own, which keeps its screen in a file.
type xvfb struct {
	t       *testing.T
	display string
	dir     string
}

func startXvfb(t *testing.T) *xvfb {
	for _, program := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
	}
	x := &xvfb{t: t, dir: t.TempDir()}
	// The server picks a free display, and prints its number when it is ready.
	server := exec.Command("Xvfb", "-displayfd", "1", "-fbdir", x.dir, "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-nocursor", "-noreset")
	ready, err := server.StdoutPipe()
	x.must(err)
	x.start(server)
	number, err := bufio.NewReader(ready).ReadString('\n')
	x.must(err)
	x.display = ":" + strings.TrimSpace(number)
	return x
}

func (x *xvfb) must(err error) {
	x.t.Helper()
	if err != nil {
		x.t.Fatal(err)
	}
}

// start runs a program until the test ends.
func (x *xvfb) start(cmd *exec.Cmd) {
	x.t.Helper()
	x.must(cmd.Start())
	x.t.Cleanup(func() {
		if cmd.Process.Signal(syscall.SIGTERM) == nil {
			_ = cmd.Wait() // it fails by the signal
		}
	})
}

// client returns a command that talks to this server.
func (x *xvfb) client(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+x.display, "LC_ALL=C.UTF-8")
	return cmd
}

// do sends real key and mouse events.
func (x *xvfb) do(script string) {
	x.t.Helper()
	if out, err := x.client("xdotool", strings.Fields(script)...).CombinedOutput(); err != nil {
		x.t.Fatalf("xdotool %s: %v: %s", script, err, out)
	}
}

// title returns that of the one visible window, or "" until there is one.
func (x *xvfb) title() string {
	out, _ := x.client("xdotool", "search", "--onlyvisible", "--name", ".", "getwindowname").Output()
	return strings.TrimSpace(string(out))
}

// screenshot reads the screen, which is in the format of X11's XWDFile.h.
func (x *xvfb) screenshot() *image.RGBA {
	x.t.Helper()
	data, err := os.ReadFile(filepath.Join(x.dir, "Xvfb_screen0"))
	x.must(err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	headerBytes, width, height, rowBytes, colours := field(0), field(4), field(5), field(12), field(19)
	pixels := data[headerBytes+12*colours:]
	return pixeltest.Paint(image.Rect(0, 0, width, height), func(x, y int) color.RGBA {
		p := pixels[y*rowBytes+4*x:]
		return color.RGBA{p[2], p[1], p[0], 255}
	})
}
