package replay

import (
	"bytes"
	"compress/gzip"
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
			4, 262144, `across 2 scene changes, last used at frame 4; mending this lets 256.0 KiB go: frame "a1" (line 1) <- node "x" (line 2) <- retain (line 4;`,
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
			"scene-overlap", b + "200 replace_scene; 200 load_plist plist=a.plist; 200 show y a1; 400 end", b + "200 replace_scene; 320 load_plist plist=a.plist; 320 show y a1; 400 end",
			4, 4096, "scene change at frame 200 adds 4.0 KiB",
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
	if diff := cmp.Diff(Shares{{"a.png", 262144, 5, "RGBA8888", false}, {"sky.png", 16384, 3, "RGBA8888", false}, {"label", 16, 4, "RGBA8888", true}}, got); diff != "" {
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
	r := replay(t, ".", script(text.String()+"5 replace_scene"), Options{SmallFindings: true})
	leaks := slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Rule != "leak" })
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

// messages returns those of one rule.
func messages(r *Result, rule string) (list []string) {
	for _, f := range r.Findings {
		if f.Rule == rule {
			list = append(list, fmt.Sprintf("%s: %s", f.About, f.Message))
		}
	}
	return list
}

func TestAdvice(t *testing.T) {
	const (
		loaded  = "0 load_plist plist=a.plist; 0 load_plist plist=b.plist; 0 load_plist plist=c.plist;"
		overlap = "0 load_plist plist=c.plist; 0 show x c1; 200 replace_scene; 200 load_plist plist=a.plist; 200 show y a1;"
		unseen  = `"unseen\u0020holder#1"`
	)
	leak := func(node, sprite string) string {
		return fmt.Sprintf("0 show %s %s; 0 retain node=%[1]s;", node, sprite)
	}
	root := smallGame.write(t)
	for _, c := range []struct {
		name, rule, trace string
		want              []string // a part of each finding
	}{
		{
			"nodes of one kind are one leak", "leak", loaded + leak("Bat#1", "a1") + leak("Bat#2", "a2") + leak("Bat#3", "c1") + "5 replace_scene",
			[]string{`game: 3 nodes like "Bat#1" are in no scene, and hold a.png and 1 more across 1 scene change, last used at frame 4; mending this lets 320.0 KiB go:`},
		},
		{
			"a texture that two leaks hold goes only with both", "leak", loaded + leak("Bat#1", "a1") + leak("Menu#2", "a2") + leak("Menu#3", "c1") + "5 replace_scene",
			[]string{`lets 64.0 KiB go, and 256.0 KiB more together with the leak of "Bat"`, `lets 256.0 KiB go, but only together with the leak of "Menu"`},
		},
		{
			"the last use may come long after the leak", "leak", loaded + leak("x", "a1") + "5 replace_scene; 6 replace_scene; 7 show y a2; 90 end",
			[]string{"last used at frame 90;"},
		},
		{"the animation cache is no leak", "leak", loaded + leak("AnimationCache#1", "a1") + leak("Bat#2", "a1") + "5 replace_scene", nil},
		{"nor is a holder that was not seen", "leak", loaded + leak(unseen, "a1") + "5 replace_scene", nil},
		{"and it may draw", "never-drawn", "0 load_plist plist=c.plist; 0 create texture=a.png node=" + unseen, []string{"c.plist"}},
		{"a sliver of the peak is passed over", "never-drawn", "0 load_plist plist=b.plist; 0 load_plist plist=c.plist; 0 create_texture node=x width=512 height=512", []string{"c.plist"}},
		{"a game that frees the old scene overlaps", "scene-overlap", overlap + "201 remove_plist plist=c.plist; 201 remove_unused_textures", []string{"game: the scene change at frame 200 adds 64.0 KiB"}},
		{"one that keeps it overlaps only under the collector", "scene-overlap", overlap + "400 end", []string{"collector: the scene change at frame 200 adds 64.0 KiB"}},
		{"a later high takes its share of the blame", "scene-overlap", overlap + "400 load_texture texture=sky.png", []string{"adds 48.0 KiB"}},
		{"what the new scene goes on to use is no overlap", "scene-overlap", overlap + "210 show z c2; 220 remove node=z; 400 end", nil},
		{"a reload may hide a miss", "hidden-miss", loaded + "5 remove_sprite_frame sprite=b2; 70 show x b1; 70 show y b2; 70 show z b3", []string{`game: the lookup of "b2"`}},
		{"thrash is the collector's", "thrash", loaded + "70 show x a1", []string{"collector: a.png"}},
	} {
		got := messages(replay(t, root, script(c.trace), Options{Collector: defaults()}), c.rule)
		if !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestWhyNamesNoInventedNode(t *testing.T) {
	text := script("0 load_plist plist=a.plist; 0 create node=AnimationCache#7 sprite=a1; 0 retain node=AnimationCache#7")
	got := chainText(replay(t, smallGame.write(t), text, Options{Why: "a1"}).Why.Copies[0].Chains[0])
	if want := `frame "a1" (line 1) <- holder "AnimationCache" (line 2; it keeps its animations on purpose)`; got != want {
		t.Errorf("got %s", got)
	}
}

// However a trace is cut, a limit either fails or has seen all of it.
func TestNoLimitPassesOnAPartOfATrace(t *testing.T) {
	root := smallGame.write(t)
	whole := `{"trace":1,"recorder":"cpp"}` + "\n" + script("0 load_plist plist=b.plist; 5 mark label=m; 9 load_plist plist=a.plist; 20 end")
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	for line := range strings.Lines(whole) {
		fmt.Fprint(w, line)
		sharedtest.Must(t, w.Flush())
	}
	sharedtest.Must(t, w.Close())
	for _, text := range []string{strings.TrimSpace(whole), packed.String()} {
		for cut := range len(text) + 1 {
			limits := []Limits{{Peak: new(int64(mib))}, {Reloads: new(int64(9))}}[cut%2]
			r, err := Run(source(root, text[:cut]), Options{Limits: limits})
			if passed := err == nil && !r.Failed(); passed != (cut == len(text)) {
				t.Errorf("cut at %d of %d: passed is %t, error %v", cut, len(text), passed, err)
			}
		}
	}
}
