package lint_test

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

var update = flag.Bool("update", false, "rewrite testdata/broken")

func expect(t *testing.T, found []diag.Diagnostic, rule, want string) {
	t.Helper()
	for _, f := range found {
		if want == passes || f.Rule != rule || f.Fix == "" || game.IsPlist(f.Path) && (f.Line == 0) != strings.Contains(f.Message, "is binary") {
			t.Errorf("unexpected: %+v", f)
		}
	}
	if want != passes && (len(found) == 0 || !strings.Contains(found[0].Message, want)) {
		t.Errorf("got %+v, want %s to say %q", found, rule, want)
	}
}

func TestRules(t *testing.T) {
	for _, rule := range lint.Rules() {
		for _, trial := range trialsOf(rule.ID) {
			t.Run(rule.ID+"/"+trial.name, func(t *testing.T) {
				g := newProject(t)
				trial.change(g)
				paths := []string{write(t, t.TempDir(), g.files())}
				expect(t, g.checker.Check(paths).Findings, rule.ID, trial.want)
			})
		}
	}
}

// keep writes a folder of testdata/broken under -update, and returns its path.
func keep(t *testing.T, contents map[string][]byte, elem ...string) string {
	dir := filepath.Join(sharedtest.Root(t, "testdata", "broken"), filepath.Join(elem...))
	if *update {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
		write(t, dir, contents)
	}
	return dir
}

func TestEveryRuleHasAFixtureAndANearMiss(t *testing.T) {
	for _, rule := range lint.Rules() {
		for folder, trips := range map[string]bool{"trips": true, "passes": false} {
			t.Run(rule.ID+"/"+folder, func(t *testing.T) {
				i := slices.IndexFunc(trialsOf(rule.ID), func(c trial) bool { return (c.want != passes) == trips })
				if i < 0 {
					t.Fatal("there is no such trial")
				}
				trial, g := trialsOf(rule.ID)[i], newProject(t)
				trial.change(g)
				paths := []string{keep(t, g.files(), "rules", rule.ID, folder)}
				expect(t, lint.Checker{}.Check(paths).Findings, rule.ID, trial.want)
				expect(t, lint.Checker{Policy: lint.Policy{Skip: []string{rule.ID}}}.Check(paths).Findings, rule.ID, passes)
				if rule.Pixels {
					expect(t, lint.Checker{NoPixels: true}.Check(paths).Findings, rule.ID, passes)
				}
			})
		}
	}
}

func TestTheDemoIsClean(t *testing.T) {
	expect(t, lint.Checker{}.Check(plistsIn(t, sharedtest.Root(t, "testdata", "demo"))).Findings, "", passes)
}

// brokenDemo is the demo game after a bad week.
func brokenDemo(t *testing.T) map[string][]byte {
	game := map[string][]byte{}
	for _, name := range []string{"animations.plist", "boss.plist", "hero.plist", "hero.png", "level.plist", "level.png", "menu.plist", "menu.png"} {
		data, err := os.ReadFile(sharedtest.Root(t, "testdata", "demo", "res", name))
		if err != nil {
			t.Fatal(err)
		}
		game[name] = data
	}
	game["boss.pvr.ccz"] = []byte(lfsPointer)
	for _, edit := range [][3]string{
		{"animations.plist", "run_10.png", "run10.png"},
		{"hero.plist", "<key>aliases</key><array/>", ""},
		{"hero.plist", "{{281,261},", "{{481,261},"},
		{"level.plist", "{{131,2},{138,66}}", "{131,2,138,66}"},
		{"level.plist", "{{337,2},", "{{335,2},"},
		{"menu.plist", "menu.png", "Menu.png"},
		{"menu.plist", "star.png", "heart.png"},
	} {
		game[edit[0]] = replace(t, game[edit[0]], edit[1], edit[2])
	}
	return game
}

func TestTheBrokenDemo(t *testing.T) {
	var got []string
	for _, f := range (lint.Checker{}).Check(plistsIn(t, keep(t, brokenDemo(t), "res"))).Findings {
		text, _ := os.ReadFile(f.Path)
		got = append(got, fmt.Sprint(filepath.Base(f.Path), " ", f.Rule, " ", strings.TrimSpace(strings.Split(string(text), "\n")[f.Line-1])))
	}
	want := []string{
		"animations.plist missing-frame <key>spriteframe</key>",
		"boss.plist unreadable <key>textureFileName</key>",
		"hero.plist missing-key <key>run_1.png</key>",
		"hero.plist frame-outside <key>sparkle.png</key>",
		"level.plist bad-geometry <key>frame</key>",
		"level.plist bleed <key>platform.png</key>",
		"menu.plist name-collision <key>heart.png</key>",
		"menu.plist texture-case <key>textureFileName</key>",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheOrderOfPathsChangesNothing(t *testing.T) {
	paths := plistsIn(t, sharedtest.Root(t, "testdata", "broken"))
	forwards := lint.Checker{}.Check(paths).Findings
	slices.Reverse(paths)
	if diff := cmp.Diff(forwards, lint.Checker{}.Check(paths).Findings); diff != "" || len(forwards) == 0 {
		t.Error(len(forwards), diff)
	}
}

func TestACollisionIsFoundAmongManyVariants(t *testing.T) {
	g := newProject(t)
	for i := range 50 {
		g.add(fmt.Sprintf("%02d/a.plist", i), "a.png", green, "b.png", yellow)
	}
	g.add("49/b.plist", "a.png", black, "c.png", red)
	checker := lint.Checker{Game: &game.Game{Options: game.Options{Choices: each("{[0-9][0-9],ui.plist}")}}}
	found := checker.Check(plistsIn(t, write(t, t.TempDir(), g.files()))).Findings
	expect(t, found, "name-collision", "49/a.plist")
}

func TestFramesPiledOnOneAnotherAreNotAllRead(t *testing.T) {
	g := newProject(t)
	g.resizePage(512, 512)
	g.sheet.Frames = nil
	for i := range 5000 {
		f := square(fmt.Sprint(i), 0, 0, 512)
		resize(&f, float32(512-i/50), float32(512-i/50))
		f.Rect.X, f.Rect.Y = float32(min(i%50, i/50)), 0
		g.sheet.Frames = append(g.sheet.Frames, f)
	}
	found := lint.Checker{}.Check(plistsIn(t, write(t, t.TempDir(), g.files()))).Findings
	if !slices.ContainsFunc(found, func(f diag.Diagnostic) bool { return f.Rule == "unchecked" }) {
		t.Error("nothing says that the pixels were skipped")
	}
}

// The index must find what a comparison of all pairs finds.
func TestOverlapAgreesWithAllPairs(t *testing.T) {
	dir := t.TempDir()
	sharedtest.Property(t, func(r *rapid.T) {
		g := newProject(t)
		g.file, g.sheet.Frames = "", nil
		var want, got []string
		for i := range rapid.IntRange(1, 150).Draw(r, "frames") {
			number := func(most int) float32 { return float32(rapid.IntRange(1, most).Draw(r, "")) }
			f := plistfmt.Frame{Name: fmt.Sprint(i), Rect: plistfmt.Rect{X: number(200), Y: number(200)}, Rotated: i%3 == 0}
			resize(&f, number(20), number(20))
			mine := f.Footprint()
			if slices.ContainsFunc(g.sheet.Frames, func(o plistfmt.Frame) bool { return o.Footprint() == mine }) {
				continue
			}
			if slices.ContainsFunc(g.sheet.Frames, func(o plistfmt.Frame) bool {
				return o.Footprint().Overlaps(mine) && !o.Footprint().In(mine) && !mine.In(o.Footprint())
			}) {
				want = append(want, f.Name)
			}
			g.sheet.Frames = append(g.sheet.Frames, f)
		}
		for _, f := range (lint.Checker{}).Check(plistsIn(t, write(t, dir, g.files()))).Findings {
			if f.Rule == "frame-overlap" {
				got = append(got, f.Frame)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestWhatPackWritesIsClean(t *testing.T) {
	sharedtest.Property(t, func(r *rapid.T) {
		var sprites []pack.Sprite
		for i := range rapid.IntRange(1, 12).Draw(r, "sprites") {
			// Few sizes and colours, so that pictures repeat, in different margins.
			side := rapid.SampledFrom([]int{1, 9, 20, 150})
			art := image.Rect(0, 0, side.Draw(r, "width"), side.Draw(r, "height"))
			margin := rapid.IntRange(0, 2)
			f := fixture{page: image.NewNRGBA(image.Rect(-margin.Draw(r, "left"), -margin.Draw(r, "top"), art.Dx()+margin.Draw(r, "right"), art.Dy()))}
			f.fill(art, rapid.SampledFrom([]color.NRGBA{red, blue, empty, {250, 250, 250, 90}}).Draw(r, "colour"))
			sprites = append(sprites, pack.Sprite{Name: fmt.Sprint(i, ".png"), Image: f.page})
		}
		out := filepath.Join(t.TempDir(), "out.plist")
		packed, err := pack.Pack(t.Context(), sprites, out, pack.Options{})
		if err != nil {
			r.Fatal(err)
		}
		for _, file := range packed.Files {
			write(t, "", map[string][]byte{file.Path: file.Data})
		}
		if found := (lint.Checker{}).Check([]string{out}).Findings; len(found) > 0 {
			r.Fatalf("%+v", found)
		}
	})
}

func FuzzCheck(f *testing.F) {
	for _, rule := range []string{"bad-polygon", "nine-patch", "frame-overlap", "bad-format", "missing-key", "alias-conflict", "bleed"} {
		for _, trial := range trialsOf(rule) {
			g := newProject(f)
			trial.change(g)
			f.Add(g.files()["ui.plist"])
		}
	}
	g := newProject(f)
	g.rival("menu.plist")
	dir := write(f, f.TempDir(), g.files())
	paths := plistsIn(f, dir)
	f.Fuzz(func(t *testing.T, plist []byte) {
		write(t, dir, map[string][]byte{"ui.plist": plist})
		for _, found := range (lint.Checker{}).Check(paths).Findings {
			if found.Fix == "" || found.Line < 0 {
				t.Errorf("%+v", found)
			}
		}
	})
}
