package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// script turns lines such as "30 create node=x sprite=a1", joined by
// semicolons, into a trace. "30 show x a1" is two lines: create and add_child.
func script(text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(text, ";") {
		words := strings.Fields(line)
		if words[1] == "show" {
			out.WriteString(script(fmt.Sprintf("%[1]s create node=%[2]s sprite=%[3]s; %[1]s add_child node=%[2]s", words[0], words[2], words[3])))
			continue
		}
		fmt.Fprintf(&out, `{"frame":%s,"op":%q`, words[0], words[1])
		for _, word := range words[2:] {
			key, value, _ := strings.Cut(word, "=")
			if !json.Valid([]byte(value)) {
				value = strconv.Quote(value)
			}
			fmt.Fprintf(&out, ",%q:%s", key, value)
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func defaults() *runtime.Collector {
	return &runtime.Collector{Idle: DefaultIdle, Interval: DefaultInterval}
}

// Each case has a trace that breaks a rule, and a near miss that does not.
func TestRules(t *testing.T) {
	const a, b = "0 load_plist plist=a.plist; 0 show x a1;", "0 load_plist plist=b.plist; 0 show x b1;"
	many := func(n int, ops string) string { return strings.Repeat(ops+";", n) + "9 end" }
	root := smallGame.write(t)
	for _, c := range []struct {
		rule, bad, good string
		line            int
		bytes           int64
		says            string
	}{
		{
			"miss", a + "5 remove_unused_frames; 9 set_sprite node=x sprite=a2", a + "0 remove_unused_frames; 9 set_sprite node=x sprite=a2",
			5, 0, "removeUnusedSpriteFrames removed it at frame 5 (line 4)",
		},
		{"miss", a + "9 show y A2; 9 show z A2", a + "9 show y a2", 4, 0, `it is missed 2 times; no loaded plist has it; did you mean "a2"?`},
		{"over-release", a + "0 release node=x; 5 mark label=m", a + "0 release node=x; 0 retain node=x", 4, 0, "frees it under its owner"},
		{"over-release", a + "1 remove node=x; 2 release node=x", a + "1 retain node=x; 1 remove node=x; 2 release node=x", 5, 0, "already destroyed"},
		{"use-after-free", a + "1 remove node=x; 1 add_child node=x", a + "0 remove node=x; 0 add_child node=x; 1 remove node=x; 1 destroy node=x", 5, 0, `add_child uses node "x"`},
		{"over-budget", a + "5 set_budget bytes=262143", a + "5 set_budget bytes=262144", 4, 1, "at frame 5"},
		{
			"leak", a + "1 retain node=x; 5 replace_scene; 9 replace_scene; 20 release node=x", a + "1 retain node=x; 5 replace_scene; 9 replace_scene; 9 add_child node=x",
			4, 262144, `across 2 scene changes, last used at frame 4: frame "a1" (line 1) <- node "x" (line 2) <- retain (line 4;`,
		},
		{
			"leak", a + `1 animate node=x sprites=["a2"] delay=1; 2 remove node=x cleanup=false; 5 replace_scene`, a + "1 retain node=x; 5 push_scene; 9 replace_scene",
			4, 262144, `animation "x" (line 4; paused`,
		},
		{
			"duplicate-texture", a + "5 remove_texture texture=a.png; 9 load_texture texture=a.png",
			"0 load_texture texture=a.png; 5 remove_texture texture=a.png; 9 load_texture texture=a.png",
			5, 262144, "removeTextureForKey took it from the cache at frame 5 (line 4)",
		},
		{"thrash", b + "1 remove node=x; 660 show y b2", b + "1 remove node=x; 661 show y b2", 5, 4096, "only 600 frames after"},
		{"autorelease-spike", "0 mark label=m;" + many(250, "3 create node=n"), many(250, "3 pool_push; 3 create node=n; 3 pool_pop"), 2, 0, "250 nodes are autoreleased at frame 3 (m)"},
		{"autorelease-spike", many(1000, "3 create node=n; 3 add_child node=n"), many(999, "3 create node=n; 3 add_child node=n"), 1, 0, "1,000 nodes"},
		{
			"scene-overlap", b + "200 replace_scene; 200 load_plist plist=a.plist; 200 show y a1", b + "200 replace_scene; 320 load_plist plist=a.plist; 320 show y a1",
			4, 4096, "scene change at frame 200",
		},
		{"one-frame-atlas", a + "200 end", a + "0 show y a2; 200 end", 3, 262144 - 1024, `for "a1" alone, 0.4% of it, for 201 frames`},
		{"never-drawn", a + "0 set_visible node=x visible=false", a + "1 set_visible node=x visible=false", 1, 262144, "a.plist (256.0 KiB) is loaded at frame 0"},
	} {
		var found []string
		for _, text := range []string{c.bad, c.good} {
			for _, f := range replay(t, root, script(text), Options{Collector: defaults()}).Findings {
				if f.Rule != c.rule {
					continue
				}
				found = append(found, f.Message)
				if text == c.good || f.Line != c.line || f.Bytes != c.bytes || !strings.Contains(f.Message, c.says) || f.Fix == "" {
					t.Errorf("%.200s\ngot %+v\nwant line %d, %d bytes and %q, in the bad trace alone", text, f, c.line, c.bytes, c.says)
				}
			}
		}
		if len(found) != 1 {
			t.Errorf("%s, on line %d: got %q, want one finding", c.rule, c.line, found)
		}
	}
}

// Following the fix must remove the finding, and nothing less may.
func TestThrashNamesTheIdleTimeThatEndsIt(t *testing.T) {
	text := script("0 load_plist plist=b.plist; 0 show x b1; 10 remove node=x; 100 show y b1; 110 remove node=y; 400 show z b1")
	root := smallGame.write(t)
	thrash := func(idle int64) (fixes []string) {
		for _, f := range replay(t, root, text, Options{Collector: &runtime.Collector{Idle: idle, Interval: 1}}).Findings {
			if f.Rule == "thrash" {
				fixes = append(fixes, f.Option)
			}
		}
		return fixes
	}
	want := []string{"idle 291"} // last drawn at 109, and needed at 400
	if !cmp.Equal(thrash(30), want) || !cmp.Equal(thrash(290), want) || thrash(291) != nil {
		t.Errorf("with --idle 30: %q, 290: %q, 291: %q", thrash(30), thrash(290), thrash(291))
	}
}

func TestPeakTextures(t *testing.T) {
	text := script(`0 load_texture texture=b.png; 1 remove_texture texture=b.png; 2 load_texture texture=sky.png;
		2 create_texture node=label width=2 height=2; 2 load_plist plist=a.plist; 200 load_plist plist=c.plist`)
	root := smallGame.write(t)
	got := replay(t, root, text, Options{Collector: defaults()}).PeakTextures
	if diff := cmp.Diff([]Share{{"a.png", 262144, 5}, {"sky.png", 16384, 3}, {"label", 16, 4}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestLargestFindingsAreListed(t *testing.T) {
	leak := func(side int) string {
		return fmt.Sprintf("0 create_texture node=%[1]d width=%[1]d height=1; 0 retain node=%[1]d;", side)
	}
	var text strings.Builder
	for side := range 2500 {
		text.WriteString(leak(side + 1))
	}
	r := replay(t, ".", script(text.String()+"5 replace_scene"), Options{})
	leaks := slices.DeleteFunc(r.Findings, func(f diag.Diagnostic) bool { return f.Rule != "leak" })
	if len(leaks) != 1000 || r.Unlisted != 1500 || leaks[0].Bytes != 4*2500 || leaks[999].Bytes != 4*1501 {
		t.Errorf("%d listed and %d not, beginning with %+v", len(leaks), r.Unlisted, leaks[0])
	}
}

func TestRefusedTexture(t *testing.T) {
	root := smallGame.write(t)
	source := source(root, script("0 load_texture texture=a.png; 0 load_texture texture=wide.png"))
	source.Game = &game.Game{Options: game.Options{Engine: texture.Engine{Device: texture.AndroidETC1}}}
	var wide bytes.Buffer
	sharedtest.Must(t, png.Encode(&wide, image.NewGray(image.Rect(0, 0, texture.AndroidETC1.MaxSide()+1, 1))))
	sharedtest.Must(t, os.WriteFile(filepath.Join(root, "wide.png"), wide.Bytes(), 0o600))
	result, err := Run(source, Options{})
	sharedtest.Must(t, err)
	if got := result.Findings[0]; got.Rule != "refused-texture" || got.Line != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestManualListsEveryRule(t *testing.T) {
	manual, err := os.ReadFile(sharedtest.Root(t, "docs", "collector.md"))
	sharedtest.Must(t, err)
	for _, r := range rules {
		if row := fmt.Sprintf("| `%s` | %s |", r.id, r.severity); !bytes.Contains(manual, []byte(row)) {
			t.Errorf("docs/collector.md lacks the row %s", row)
		}
	}
}

func TestWhy(t *testing.T) {
	text := script(`0 preload plist=c.plist; 0 load_plist plist=d.plist; 0 protect texture=cd.png; 0 create node=layer; 0 retain node=layer;
		0 create node=x sprite=c1 visible=false; 0 add_child node=x parent=layer; 0 show y d1; 0 animate node=y sprites=["c2"] delay=1;
		0 load_plist plist=b.plist; 100 end`)
	root := smallGame.write(t)
	options := Options{Collector: defaults()}
	ask := func(asset string, frame int64) *Why {
		options.Why, options.Until = asset, &frame
		return replay(t, root, text, options).Why
	}
	for _, asset := range []string{"cd.png", "./d.plist", `game\res\d.plist`, "c2"} {
		var got []string
		for _, chain := range ask(asset, 9).Copies[0].Chains {
			var links []string
			for _, h := range chain {
				links = append(links, fmt.Sprintf("%s %s:%d", h.Kind, h.Name, h.Line))
			}
			got = append(got, strings.Join(links, ", "))
		}
		if diff := cmp.Diff([]string{
			"frame c1:1, node x:6, parent layer:7, retain :5",
			"preload c.plist:1",
			"protect cd.png:3",
			"frame c2:1, animation y:10, node y:10, scene :9",
		}, got); diff != "" {
			t.Errorf("%s: %s", asset, diff)
		}
	}
	if got := ask("b1", 59).Copies[0].Remarks; len(got) != 1 || !strings.HasSuffix(got[0], "the collector evicts it at frame 60") {
		t.Errorf("before its eviction: %q", got)
	}
	if got := ask("b1", 60); len(got.Copies) > 0 || !cmp.Equal(got.Gone, []string{"b.png is not in memory: the collector evicted it at frame 60"}) {
		t.Errorf("after its eviction: %+v", got)
	}
}

func TestTimeline(t *testing.T) {
	text := script(`0 load_plist plist=b.plist; 10 show x b1; 20 set_visible node=x visible=false; 30 replace_scene; 70 set_budget bytes=9000;
		130 show y b1; 140 remove_texture texture=b.png; 140 load_texture texture=b.png; 150 remove_unused_textures; 160 end`)
	root := smallGame.write(t)
	got := replay(t, root, text, Options{Collector: defaults(), Timeline: true}).Timeline
	want := &Timeline{
		Trace: "t.jsonl", FPS: 60, LastFrame: 160,
		Memory: []Sample{{0, 4096, 4096}, {120, 0, 4096}, {130, 4096, 4096}, {140, 8192, 8192}, {150, 4096, 8192}},
		Plain:  []Sample{{0, 4096, 4096}, {140, 8192, 8192}, {150, 4096, 8192}},
		Budget: []Sample{{70, 9000, 9000}},
		Lanes: []Lane{
			{"b.png", 1, []string{"b.plist"}, 4096, []Span{{0, Idle}, {10, Drawn}, {20, Held}, {30, Idle}, {120, Evicted}, {130, Drawn}}},
			{"b.png", 2, []string{"b.plist"}, 4096, []Span{{140, Idle}, {150, Removed}}},
		},
		SceneChanges: []int64{30}, Marks: []Mark{}, Misses: []Miss{},
		Evictions: []Eviction{{120, "b.png", []string{"b.plist"}, 4096, "idle", 19}},
		Reloads:   []Reload{{130, "b.png", 7, 4096, 120}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
