// Package browsertest drives a page in headless Chromium, for tests.
package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/atlas/atlas/internal/sharedtest"
)

// A Browser drives headless Chromium over its DevTools pipe, on which each
// message is JSON followed by a zero byte.
type Browser struct {
	t        testing.TB
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	events   []message
}

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

// New starts a browser, which ends with the test. Starting is slow, so let subtests share one.
func New(t testing.TB) *Browser {
	cmd := exec.Command(sharedtest.Tool(t, "chromium"), "--headless", "--remote-debugging-pipe",
		"--no-sandbox", // CI runs as root
		"--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+t.TempDir())
	b := &Browser{t: t}
	theirCommands, commands, err := os.Pipe()
	b.check(err)
	replies, theirReplies, err := os.Pipe()
	b.check(err)
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	b.check(cmd.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // which ends the browser
		_ = cmd.Wait()
		replies.Close()
	})
	b.check(replies.SetReadDeadline(time.Now().Add(5 * time.Minute)))
	b.commands, b.replies = commands, bufio.NewReader(replies)

	var target struct{ TargetID, SessionID string }
	b.check(json.Unmarshal(b.Call("Target.createTarget", `{"url":"about:blank"}`), &target))
	b.check(json.Unmarshal(b.Call("Target.attachToTarget", `{"targetId":%q,"flatten":true}`, target.TargetID), &target))
	b.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.Call(domain+".enable", "{}")
	}
	return b
}

func (b *Browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *Browser) read() (m message) {
	line, err := b.replies.ReadBytes(0)
	b.check(err)
	b.check(json.Unmarshal(line[:len(line)-1], &m))
	if m.Method != "" {
		b.events = append(b.events, m)
	}
	return m
}

// Call sends a command of the DevTools protocol. Its params are JSON, as a format for args.
func (b *Browser) Call(method, params string, args ...any) json.RawMessage {
	b.t.Helper()
	b.lastID++
	b.check(json.NewEncoder(b.commands).Encode(struct {
		ID        int             `json:"id"`
		SessionID string          `json:"sessionId,omitempty"`
		Method    string          `json:"method"`
		Params    json.RawMessage `json:"params"`
	}{b.lastID, b.session, method, fmt.Appendf(nil, params, args...)}))
	_, err := b.commands.Write([]byte{0})
	b.check(err)
	for {
		if m := b.read(); m.ID == b.lastID {
			if m.Error != nil {
				b.t.Fatalf("%s: %s", method, m.Error)
			}
			return m.Result
		}
	}
}

func (b *Browser) heard(methods ...string) (params []string) {
	for _, m := range b.events {
		if slices.Contains(methods, m.Method) {
			params = append(params, string(m.Params))
		}
	}
	return params
}

// Open shows a page at 1280x900 until the end of the test, which then fails if the page wrote
// to the console, threw, opened a dialog, or asked for anything outside its own folder.
func (b *Browser) Open(t testing.TB, path string) {
	b.t = t
	b.Resize(1280, 900)
	b.Mouse("mouseMoved", "[0, 0]")
	b.events = nil
	b.Call("Page.navigate", `{"url":%q}`, &url.URL{Scheme: "file", Path: path})
	for b.heard("Page.loadEventFired") == nil {
		b.read()
	}
	t.Cleanup(func() {
		b.t = t
		for _, request := range b.Requests() {
			if !strings.HasPrefix(request, (&url.URL{Scheme: "file", Path: filepath.Dir(path)}).String()+"/") {
				t.Errorf("the page asked for %s", request)
			}
		}
		for _, noise := range b.heard("Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening") {
			t.Error(noise)
		}
	})
}

// Requests returns the addresses of the files that the page has asked for so far, its own first.
func (b *Browser) Requests() (addresses []string) {
	b.Eval("''")
	for _, params := range b.heard("Network.requestWillBeSent") {
		var sent struct{ Request struct{ URL string } }
		b.check(json.Unmarshal([]byte(params), &sent))
		if address := sent.Request.URL; !strings.HasPrefix(address, "data:") && !strings.HasPrefix(address, "blob:") {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// Resize sets the size of the window.
func (b *Browser) Resize(width, height int) {
	b.Call("Emulation.setDeviceMetricsOverride", `{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":false}`, width, height)
}

// Eval waits until the page has drawn, and returns an expression's value as text.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.check(json.Unmarshal(b.Call("Runtime.evaluate", `{"expression":%q,"awaitPromise":true}`,
		"new Promise(requestAnimationFrame).then(() => String("+expression+"))"), &reply))
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// Mouse acts at a point, which is a JavaScript expression for [x, y].
func (b *Browser) Mouse(action, point string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscanf(b.Eval(point), "%g,%g", &x, &y)
	b.check(err)
	b.Call("Input.dispatchMouseEvent", `{"type":%q,"x":%g,"y":%g,"button":"left","clickCount":1}`, action, x, y)
}

// Click scrolls to the first element that a selector finds, and clicks its centre.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Eval(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'nearest'})", selector))
	centre := fmt.Sprintf("(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getClientRects()[0])", selector)
	b.Mouse("mousePressed", centre)
	b.Mouse("mouseReleased", centre)
}

// Press presses a key, named as KeyboardEvent.key names it: "ArrowLeft", "Tab", "Enter" or "+".
func (b *Browser) Press(key string) {
	code, text := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}[key], map[string]string{"Enter": "\r"}[key]
	b.Call("Input.dispatchKeyEvent", `{"type":"keyDown","key":%q,"windowsVirtualKeyCode":%d,"text":%q}`, key, code, text)
	b.Call("Input.dispatchKeyEvent", `{"type":"keyUp","key":%q,"windowsVirtualKeyCode":%d}`, key, code)
}

// Type puts text into the element that has the focus.
func (b *Browser) Type(text string) { b.Call("Input.insertText", `{"text":%q}`, text) }

// Expect fails the test unless an expression's value holds each of the parts.
func (b *Browser) Expect(expression string, parts ...string) {
	b.t.Helper()
	got := b.Eval(expression)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.t.Errorf("%s is %q, which lacks %q", expression, got, part)
		}
	}
}

// ExpectText is Expect for the visible text of the first element that a selector finds.
func (b *Browser) ExpectText(selector string, parts ...string) {
	b.t.Helper()
	b.Expect(fmt.Sprintf("(e => e.checkVisibility() && e.innerText)(document.querySelector(%q))", selector), parts...)
}

// ExpectTip moves the mouse to a point, and expects a tooltip there.
func (b *Browser) ExpectTip(point string, parts ...string) {
	b.t.Helper()
	b.Mouse("mouseMoved", point)
	b.ExpectText("#tip", parts...)
}

// ExpectToFit narrows the window to 480 px, and fails the test if the page then scrolls sideways.
func (b *Browser) ExpectToFit() {
	b.t.Helper()
	b.Resize(480, 900)
	b.Eval("''") // a resize is drawn a frame later
	b.Expect("(e => `${e.scrollWidth - e.clientWidth} px over`.replace(/^0 /, 'no '))(document.documentElement)", "no px over")
}

// Screenshot writes what the window shows, as a PNG.
func (b *Browser) Screenshot(path string) {
	b.Eval("''")
	var picture struct{ Data []byte }
	b.check(json.Unmarshal(b.Call("Page.captureScreenshot", "{}"), &picture))
	b.check(os.WriteFile(path, picture.Data, 0o600))
}

// HostileName is a name that would break out of any place where it was not kept as text.
const HostileName = `</script></title><!--<img src=x onerror=alert(1)>&lt;"'{{.}}兔子`
