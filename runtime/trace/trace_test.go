package trace

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
)

// demoAssets keeps every path inside the demo's folder, whatever a fuzzer makes of it.
func demoAssets(t testing.TB) *runtime.Assets {
	root := sharedtest.Root(t, "testdata", "demo", "res")
	return &runtime.Assets{Locate: func(path string) string { return filepath.Join(root, clean("/"+path)) }}
}

func play(assets *runtime.Assets, text string) (*Player, error) {
	r, err := NewReader("t.jsonl", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	p := NewPlayer(r, runtime.Config{Assets: assets, Collector: &runtime.Collector{Idle: 60, Interval: 60}})
	var ev Event
	for err == nil {
		if err = r.Read(&ev); err == nil {
			err = p.Play(&ev)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return p, err
}

// summary reads a trace to its end.
func summary(t *testing.T, data []byte) (events []string, warnings []diag.Diagnostic) {
	t.Helper()
	r, err := NewReader("t.jsonl", bytes.NewReader(data))
	for ev := new(Event); err == nil; {
		if err = r.Read(ev); err == nil {
			events = append(events, fmt.Sprint(ev.Frame, ev.Op, ev.Node, ev.Label))
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return events, r.Warnings()
}

const sample = `{"trace": 1, "fps": 30, "device": "unknown keys are ignored"}
{"frame": 0, "op": "create", "node": "7"}
{"frame": 2, "op": "mark", "label": "首领 \"boss\"", "time": [1, {"ms": 33}]}
{"frame": 2, "op": "set_visible", "node": "7", "visible": true}
{"frame": 9, "op": "end"}
`

// gzipped flushes after each line, as a game would.
func gzipped(text string) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	for line := range strings.Lines(text) {
		fmt.Fprint(w, line)
		w.Flush()
	}
	w.Close()
	return out.Bytes()
}

func TestSameEventsHoweverSaved(t *testing.T) {
	want := []string{"0create7", `2mark首领 "boss"`, "2set_visible7", "9end"}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"clean":            sample,
		"BOM":              "\ufeff" + sample,
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(sample, "\n", "\n \t\n"),
		"no last newline":  strings.TrimSpace(sample),
		"UTF-16":           utf16,
		"gzip":             string(gzipped("\ufeff" + sample)),
		"two gzip members": string(gzipped(sample[:100])) + string(gzipped(sample[100:])),
		"zero padding":     sample + "\x00\x00\x00",
		"script's numbers": strings.NewReplacer(`: 2,`, `: 2.0,`, `"7"}`, `7, "z": 1.00}`, `"7",`, `7.0,`).Replace(sample),
		"other ops' keys":  strings.NewReplacer(`"time"`, `"color": "red", "bytes": "2 MB", "node": [], "time"`, `"visible":`, `"parent": "hud", "visible":`).Replace(sample),
	} {
		got, warnings := summary(t, []byte(text))
		if !cmp.Equal(got, want) || warnings != nil {
			t.Errorf("%s: got %q and warnings %v", name, got, warnings)
		}
	}
}

func TestCutAnywhere(t *testing.T) {
	whole, _ := summary(t, []byte(sample))
	for cut := strings.Index(sample, `{"frame": 2`); cut <= len(sample); cut++ {
		text := sample[:cut]
		complete, clean := strings.Count(text, "\n")-1, strings.HasSuffix(text, "\n")
		if !clean && sample[cut] == '\n' {
			complete, clean = complete+1, true
		}
		got, warnings := summary(t, []byte(text))
		if !cmp.Equal(got, whole[:complete]) || clean != (len(warnings) == 0) {
			t.Errorf("cut after %q: got %q and warnings %v", text[cut-10:], got, warnings)
		}
	}
	packed := gzipped(sample)
	for cut, most := len(packed)-1, len(whole); cut > len(packed)*2/3; cut-- {
		got, warnings := summary(t, packed[:cut])
		if len(got) > most || !cmp.Equal(got, whole[:len(got)]) || len(warnings) != 1 {
			t.Errorf("gzip cut at %d of %d: got %q and warnings %v", cut, len(packed), got, warnings)
		}
		most = len(got)
	}
}

func TestCutBetweenLines(t *testing.T) {
	unended := strings.TrimSuffix(sample, `{"frame": 9, "op": "end"}`+"\n")
	recorded := strings.NewReplacer(`"fps"`, `"recorder": "lua", "fps"`).Replace
	for text, cut := range map[string]bool{unended: false, unended + "\x00": true, recorded(unended): true, recorded(sample): false} {
		if _, warnings := summary(t, []byte(text)); cut != (len(warnings) == 1) || cut && warnings[0].Line != 4 {
			t.Errorf("%q: got warnings %v", text, warnings)
		}
	}
}

func TestEndStopsTheTrace(t *testing.T) {
	got, warnings := summary(t, []byte(sample+`{"frame": 9, "op": "pool_push"}`+"\n"+`{"frame": 10, "op": "pool_pop"}`))
	if len(got) != 5 || len(warnings) != 1 || !strings.HasPrefix(warnings[0].Error(), "t.jsonl:7: this line and the rest") {
		t.Errorf("got %q and warnings %v", got, warnings)
	}
}

func TestBadLines(t *testing.T) {
	const before = `{"frame": 5, "op": "create", "node": "a"}` + "\n" + `{"frame": 5, "op": "add_child", "node": "a"}` + "\n"
	assets := demoAssets(t)
	for line, want := range map[string]string{
		`cocos2d: hello`:             `"cocos2d: hello" is not an event`,
		`{"frame": 5, "op": "end",}`: `not valid JSON at column 26`,
		`{"frame": 5,`:               `does not end on this line`,
		`{"frame": 5, "op": "load_plist", "plist": "a\hero"}`: `write a backslash twice`,
		`{"frame": 5}`:                                                      `has no "op"`,
		`{"trace": 1}`:                                                      `a header belongs on the first line`,
		`{"op": "end"}`:                                                     `has no "frame"`,
		`{"frame": 4, "op": "end"}`:                                         `frame 4 comes after frame 5`,
		`{"frame": 5.5, "op": "end"}`:                                       `must be a whole number`,
		`{"frame": 1e13, "op": "end"}`:                                      `the limit of 1000000000000`,
		`{"frame": "5", "op": "end"}`:                                       `"frame" must be a number`,
		`{"frame": 5, "op": "load_plsit"}`:                                  `did you mean "load_plist"`,
		`{"frame": 5, "op": "load_plist"}`:                                  `load_plist needs "plist"`,
		`{"frame": 5, "op": "load_plist", "plist": "no.plist"}`:             `no.plist: no such file`,
		`{"frame": 5, "op": "load_plist", "plist": "animations.plist"}`:     `animation`,
		`{"frame": 5, "op": "load_texture", "texture": "hero.plist"}`:       `not an image`,
		"{\"frame\": 5, \"op\": \"load_plist\", \"plist\": \"\xcd\xc3\"}":   `not UTF-8`,
		`{"frame": 5, "op": "remove", "node": "b"}`:                         `no node "b" was created`,
		`{"frame": 5, "op": "remove", "node": true}`:                        `"node" must be text`,
		`{"frame": 5, "op": "add_child", "node": "a", "parent": "b"}`:       `no node "b" was created`,
		`{"frame": 5, "op": "add_child", "node": "a"}`:                      `already a child`,
		`{"frame": 5, "op": "set_visible", "node": "a"}`:                    `needs "visible"`,
		`{"frame": 5, "op": "set", "node": "a", "opacity": 300}`:            `from 0 to 255`,
		`{"frame": 5, "op": "set", "node": "a", "position": [1]}`:           `not a pair of numbers`,
		`{"frame": 5, "op": "set", "node": "a", "blend": "screen"}`:         `not a blend mode`,
		`{"frame": 5, "op": "animate", "node": "a", "sprites": ["x"]}`:      `needs "delay"`,
		`{"frame": 5, "op": "set", "node": "a", "z": 1.50}`:                 `"z" must be a whole number`,
		`{"frame": 5, "op": "set_budget", "bytes": -1}`:                     `needs "bytes"`,
		`{"frame": 5, "op": "pool_pop"}`:                                    `no pool was pushed`,
		`{"frame": 5, "op": "pop_scene"}`:                                   `no scene was pushed`,
		`{"frame":5,"op":"create_texture","node":1,"width":1,"height":1e9}`: `"height"`,
		`{"frame":5,"op":"create_texture","node":1,"width":1,"height":-1}`:  `cannot be 1x-1`,
		strings.Repeat("x", limit.TraceLineBytes+5):                         `past the limit of 1.0 MiB`,
	} {
		_, err := play(assets, before+line+"\n")
		if err == nil || !strings.HasPrefix(err.Error(), "t.jsonl:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s: got %v, want line 3 and %q", line, err, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	damaged := gzipped(sample)
	damaged[len(damaged)-6]++
	for text, want := range map[string]string{
		"":                               "t.jsonl: the trace has no events",
		`{"trace": 1}`:                   "t.jsonl: the trace has no events",
		`{"trace": 2}`:                   "t.jsonl:1: the trace has version 2",
		`{"trace": 1, "fps": 0}`:         `t.jsonl:1: "fps" is 0`,
		`{"trace": 1, "size": [640, 0]}`: `t.jsonl:1: "size" is 640x0`,
		"\x1f\x8b":                       "t.jsonl: the gzip header is damaged",
		string(damaged):                  "t.jsonl:6: the trace cannot be read from here on",
	} {
		if _, err := play(nil, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

// A key that an op's row forgot would be lost only on a line that needs a second try.
func TestSecondTryKeepsEveryKeyOfTheManual(t *testing.T) {
	manual, err := os.ReadFile(sharedtest.Root(t, "docs", "trace.md"))
	sharedtest.Must(t, err)
	word, pairs := regexp.MustCompile("`(\\w+)`"), 0
	for line := range strings.Lines(string(manual)) {
		cells := strings.Split(line, "|")
		if len(cells) != 5 {
			continue
		}
		for _, name := range word.FindAllStringSubmatch(cells[1], -1) {
			for _, key := range word.FindAllStringSubmatch(cells[2], -1) {
				if op := ops[name[1]]; op != nil && !op.reads(key[1]) {
					t.Errorf("%s does not read %s", name[1], key[1])
				}
				pairs++
			}
		}
	}
	if pairs < len(ops) || !ops["set"].reads("globalZ") {
		t.Errorf("%d keys were checked, and set reads %v", pairs, ops["set"].needs)
	}
}

func TestDeadNodesAreForgotten(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, `{"frame": %d, "op": "create", "node": %d}`+"\n", i, i)
	}
	p, err := play(nil, text.String())
	if err != nil || len(p.nodes) > 100 {
		t.Errorf("%d nodes are remembered, error %v", len(p.nodes), err)
	}
}

func TestLocate(t *testing.T) {
	paths := Paths{Root: "res", Prefixes: map[string]string{"assets/": "", "assets/dlc": "../dlc", `C:\Game\Resources`: "", "/data/game": "patch"}}
	for spelled, want := range map[string]string{
		`ui\menu.plist`:               "res/ui/menu.plist",
		"./assets//ui/menu.plist":     "res/ui/menu.plist",
		"assets2/menu.plist":          "res/assets2/menu.plist",
		"assets/dlc/boss.plist":       "dlc/boss.plist",
		"c:/game/Resources/Hero.png":  "res/Hero.png",
		"/data/game/update/hero.png":  "res/patch/update/hero.png",
		"ui/assets/not-a-prefix.webp": "res/ui/assets/not-a-prefix.webp",
		"/var/containers/Bundle/Application/5F0C/My Game.app/ui/a.png": "res/ui/a.png",
		"/Applications/Game.app/Contents/Resources/ui/a.png":           "res/ui/a.png",
		"skins/old.app/a.png": "res/skins/old.app/a.png",
	} {
		if got := filepath.ToSlash(paths.Locate(spelled)); got != want {
			t.Errorf("%s is at %s, want %s", spelled, got, want)
		}
	}
}

func TestManualListsEveryOp(t *testing.T) {
	manual, err := os.ReadFile(sharedtest.Root(t, "docs", "trace.md"))
	if err != nil {
		t.Fatal(err)
	}
	for name := range ops {
		if !bytes.Contains(manual, []byte("`"+name+"`")) {
			t.Errorf("docs/trace.md lacks %s", name)
		}
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(sample)
	f.Add(string(gzipped(sample)))
	const opening = `{"trace":1,"size":[64,64]}
{"frame":0,"op":"preload","plist":"hero.plist"}
{"frame":0,"op":"load_plist","plist":"level.plist"}
{"frame":0,"op":"create","node":1,"sprite":"gem.png","position":[1,2],"blur":{"radius":1}}
{"frame":0,"op":"create_texture","node":2,"width":4,"height":4}
{"frame":0,"op":"add_child","node":1}
{"frame":0,"op":"add_child","node":2,"parent":1}
{"frame":1,"op":"animate","node":2,"sprites":["stand.png","coin_1.png"],"delay":0.1,"loops":9}
`
	for name := range ops {
		for _, asset := range []string{`"plist":"hero.plist"`, `"texture":"level.png"`} {
			f.Add(opening + `{"frame":9,"op":"` + name + `","node":2,"sprite":"idle.png","cleanup":false,` + asset + "}\n" + `{"frame":999999999,"op":"end"}`)
		}
	}
	assets := demoAssets(f)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := play(assets, text)
		if _, placed := errors.AsType[diag.Diagnostic](err); err != nil && !placed {
			t.Fatalf("an error without a place: %v", err)
		} else if err != nil {
			return
		}
		e := p.Engine()
		if _, err := e.Step(runtime.Target{Width: 64, Height: 64}); err != nil {
			t.Fatal(err)
		}
		var sum int64
		for _, texture := range e.Textures() {
			sum += texture.Bytes()
		}
		if sum != e.Bytes() {
			t.Fatalf("the live textures take %d bytes, and the engine counts %d", sum, e.Bytes())
		}
	})
}
