// Package standin runs the recorders and the collectors in tests, on stand-ins for the
// engine: standin.lua for its Lua API, and the headers in cpp/ for its C++ API.
package standin

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Root is the resource root that the stand-ins report.
const Root = "/tmp/demo/"

// Assets writes the table that the stand-ins have in place of a disk, and returns its path.
// The names are of images and plists below dir. The table's fields have tabs between them:
//
//	image      PATH WIDTH HEIGHT
//	sheet      PATH TEXTURE
//	frame      PATH NAME X Y WIDTH HEIGHT ALIAS...
//	animation  PATH NAME FRAME...
//	needs      PATH PLIST
func Assets(t testing.TB, dir string, names ...string) string {
	var table strings.Builder
	row := func(fields ...string) { table.WriteString(strings.Join(fields, "\t") + "\n") }
	numbers := func(values ...any) string {
		return strings.ReplaceAll(strings.TrimSpace(fmt.Sprintln(values...)), " ", "\t")
	}
	image := func(name string) {
		info := sharedtest.Value(texture.Probe(filepath.Join(dir, name), texture.Key{}))
		row("image", name, numbers(info.Width, info.Height))
	}
	for _, name := range names {
		if path.Ext(name) != ".plist" {
			image(name)
		} else if sheet, err := plistfmt.ReadFile(filepath.Join(dir, name)); err == nil {
			page := textureOf(sheet, name)
			image(path.Join(path.Dir(name), page))
			row("sheet", name, page)
			for _, f := range sheet.Frames {
				row(append([]string{"frame", name, f.Name, numbers(f.Rect.X, f.Rect.Y, f.Rect.W, f.Rect.H)}, f.Aliases...)...)
			}
		} else {
			describeAnimations(sharedtest.Value(plistfmt.ReadAnimations(filepath.Join(dir, name))), name, row)
		}
	}
	return File(t, "assets.tsv", table.String())
}

func textureOf(sheet *plistfmt.Sheet, plist string) string {
	if sheet.Metadata.TextureFileName != "" {
		return sheet.Metadata.TextureFileName
	}
	return strings.TrimSuffix(path.Base(plist), ".plist") + ".png"
}

func describeAnimations(file *plistfmt.AnimationList, name string, row func(...string)) {
	for _, sheet := range file.Sheets {
		row("needs", name, path.Join(path.Dir(name), sheet))
	}
	for _, animation := range file.Animations {
		fields := []string{"animation", name, animation.Name}
		for _, step := range animation.Steps {
			fields = append(fields, step.Frame)
		}
		row(fields...)
	}
}

// DemoAssets is Assets for all of the demo's files.
func DemoAssets(t testing.TB) string {
	return Assets(t, sharedtest.Root(t, "testdata", "demo"),
		"res/sky.jpg", "res/menu.plist", "res/level.plist", "res/boss.plist", "res/hero.plist", "res/animations.plist")
}

// File writes a temporary file, and returns its path.
func File(t testing.TB, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	sharedtest.Must(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// Program is a command with its first arguments.
type Program []string

// Run returns what the program printed and what it logged. The test ends if the program fails.
func (p Program) Run(t testing.TB, args ...string) (out, log string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(p[0], append(p[1:len(p):len(p)], args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	return stdout.String(), stderr.String()
}

// EachLua runs a test for Lua 5.1, for LuaJIT, and for Lua 5.4 with axmol's names. The program
// takes a script and its arguments. The script can require standin, AtlasRecorder and AtlasCollector.
func EachLua(t *testing.T, test func(t *testing.T, lua Program)) {
	var paths []string
	for _, dir := range []string{"tools/standin", "recorder", "collector"} {
		paths = append(paths, filepath.Join(sharedtest.Root(t, dir), "?.lua"))
	}
	for _, name := range []string{"lua5.1", "luajit", "lua5.4"} {
		t.Run(name, func(t *testing.T) {
			test(t, Program{sharedtest.Tool(t, name), "-e", fmt.Sprintf("package.path = %q", strings.Join(paths, ";"))})
		})
	}
}

// Compile builds a C++ program that may include the stand-in, the recorder and the collector.
// A warning fails the test, and so does any use of freed memory when the program runs.
func Compile(t testing.TB, source string) Program {
	binary := filepath.Join(t.TempDir(), "program")
	compiler := Program{sharedtest.Tool(t, "g++"), "-std=c++11", "-Wall", "-Wextra", "-Werror", "-fsanitize=address", "-no-pie"}
	for _, dir := range []string{"tools/standin/cpp", "recorder", "collector"} {
		compiler = append(compiler, "-I", sharedtest.Root(t, dir))
	}
	compiler.Run(t, source, "-o", binary)
	return Program{"env", "ASAN_OPTIONS=detect_leaks=0", binary}
}
