package timeline

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/atlas/atlas/internal/sharedtest"
)

// browser drives headless Chromium over its DevTools pipe, on which each
// message is JSON followed by a zero byte.
type browser struct {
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

func newBrowser(t testing.TB) *browser {
	cmd := exec.Command(sharedtest.Tool(t, "chromium"), "--headless", "--remote-debugging-pipe",
		"--no-sandbox", // CI runs as root
		"--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+t.TempDir())
	b := &browser{t: t}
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
	b.check(json.Unmarshal(b.call("Target.createTarget", `{"url":"about:blank"}`), &target))
	b.check(json.Unmarshal(b.call("Target.attachToTarget", `{"targetId":%q,"flatten":true}`, target.TargetID), &target))
	b.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", "{}")
	}
	b.call("Emulation.setDeviceMetricsOverride", `{"width":1280,"height":900,"deviceScaleFactor":1,"mobile":false}`)
	return b
}

func (b *browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) read() (m message) {
	line, err := b.replies.ReadBytes(0)
	b.check(err)
	b.check(json.Unmarshal(line[:len(line)-1], &m))
	if m.Method != "" {
		b.events = append(b.events, m)
	}
	return m
}

func (b *browser) call(method, params string, args ...any) json.RawMessage {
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

func (b *browser) heard(methods ...string) (params []string) {
	for _, m := range b.events {
		if slices.Contains(methods, m.Method) {
			params = append(params, string(m.Params))
		}
	}
	return params
}

// open shows a page until the end of the test, which then fails if the page
// wrote to the console, threw, opened a dialog or asked for another file.
func (b *browser) open(t testing.TB, page []byte) {
	b.t, b.events = t, nil
	path := filepath.Join(t.TempDir(), "page.html")
	b.check(os.WriteFile(path, page, 0o600))
	b.call("Page.navigate", `{"url":%q}`, &url.URL{Scheme: "file", Path: path})
	for b.heard("Page.loadEventFired") == nil {
		b.read()
	}
	t.Cleanup(func() {
		b.eval("''")
		for _, noise := range b.heard("Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening") {
			t.Error(noise)
		}
		if requests := b.heard("Network.requestWillBeSent"); len(requests) != 1 {
			t.Errorf("want one request, for the page itself; got %q", requests)
		}
	})
}

// eval waits until the page has drawn, and returns an expression's value as text.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.check(json.Unmarshal(b.call("Runtime.evaluate", `{"expression":%q,"awaitPromise":true}`,
		"new Promise(requestAnimationFrame).then(() => String("+expression+"))"), &reply))
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// mouse acts at a point, which is a JavaScript expression for [x, y].
func (b *browser) mouse(action, point string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscanf(b.eval(point), "%g,%g", &x, &y)
	b.check(err)
	b.call("Input.dispatchMouseEvent", `{"type":%q,"x":%g,"y":%g,"button":"left","clickCount":1}`, action, x, y)
}

func (b *browser) click(selector string) {
	b.t.Helper()
	centre := fmt.Sprintf("(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())", selector)
	b.mouse("mousePressed", centre)
	b.mouse("mouseReleased", centre)
}
