package recorder

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/tools/standin"
)

// standIn plays games on the engine's stand-in, under one interpreter.
type standIn struct {
	lua    standin.Program
	assets string
}

func eachLua(t *testing.T, test func(*testing.T, standIn)) {
	assets := standin.DemoAssets(t)
	standin.EachLua(t, func(t *testing.T, lua standin.Program) { test(t, standIn{lua, assets}) })
}

type game struct {
	script       string
	seed, frames int
	every        int    // 0 records nothing
	idle         int    // above 0, the collector runs too
	trace        string // by default a new file
}

var story = game{script: "testdata/game.lua", frames: 260, every: 1}

func monkey(seed, every int) game {
	return game{script: "testdata/monkey.lua", seed: seed, frames: 400, every: every}
}

type outcome struct {
	trace, log string
	frames     []checkpoint
}

func (s standIn) run(t *testing.T, g game) outcome {
	t.Helper()
	if g.trace == "" {
		g.trace = filepath.Join(t.TempDir(), "trace.jsonl")
	}
	args := []string{"testdata/play.lua", s.assets, g.script, strconv.Itoa(g.seed), strconv.Itoa(g.frames), g.trace, strconv.Itoa(g.every)}
	if g.idle > 0 {
		args = append(args, strconv.Itoa(g.idle))
	}
	out, log := s.lua.Run(t, args...)
	return outcome{g.trace, log, sharedtest.Lines[checkpoint](t, standin.File(t, "frames.jsonl", out))}
}

type event struct {
	Frame                  int64
	Op, Node, Label, Plist string
}

func (o outcome) atMarks(t *testing.T) (marked []checkpoint) {
	if strings.Contains(o.log, "stopped") {
		t.Fatal(o.log)
	}
	for _, ev := range sharedtest.Lines[event](t, o.trace) {
		if ev.Op == "mark" {
			marked = append(marked, o.frames[ev.Frame])
		}
	}
	return marked
}

func (o outcome) labels(t *testing.T) (labels []string) {
	for _, ev := range sharedtest.Lines[event](t, o.trace) {
		if ev.Op == "mark" {
			labels = append(labels, ev.Label)
		}
	}
	return labels
}

func TestStandInBehavesAsTheEngine(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		for name, g := range map[string]game{"lua": story, "lua-monkey": monkey(1, 1)} {
			frames := s.run(t, g).frames
			for _, want := range sharedtest.Lines[checkpoint](t, "testdata/engine/"+name+".cache.jsonl") {
				got := frames[want.Frame]
				gotCache, gotRefs := got.cache()
				wantCache, wantRefs := want.cache()
				diff := cmp.Diff(wantCache, gotCache) + cmp.Diff(wantRefs, gotRefs) + cmp.Diff(want.LiveTextures, got.LiveTextures)
				if diff != "" {
					t.Fatalf("%s, frame %d (-engine +stand-in):\n%s", name, want.Frame, diff)
				}
			}
		}
	})
}

func TestLuaTraceReplaysAsTheGameRan(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		told := s.run(t, story)
		checkReplay(t, told.trace, told.atMarks(t))
		checkHolders(t, told.trace)
		for seed := 1; seed <= 4; seed++ {
			t.Run(fmt.Sprint("monkey", seed), func(t *testing.T) {
				random := s.run(t, monkey(seed, 1+seed%2*6))
				checkReplay(t, random.trace, random.atMarks(t))
			})
		}
	})
}

func TestLuaRecordingChangesNoLifetime(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		for _, g := range []game{story, monkey(2, 1), monkey(3, 7)} {
			recorded := s.run(t, g)
			g.every = 0
			if diff := cmp.Diff(s.run(t, g).frames, recorded.frames); diff != "" {
				t.Errorf("%s (-alone +recorded):\n%s", g.script, diff)
			}
		}
	})
}

// The collector runs at its most eager, amid the game's own removals. The stand-in fails on any use of a freed object.
func TestLuaGamePlaysOnBesideTheCollector(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		for _, g := range []game{story, monkey(1, 1), monkey(3, 7)} {
			alone := s.run(t, g)
			g.idle = 1
			collected := s.run(t, g)
			if strings.Contains(collected.log, "stopped") {
				t.Fatal(collected.log)
			}
			fewer := false
			for i, frame := range collected.frames {
				if fewer = fewer || frame.LiveTextures < alone.frames[i].LiveTextures; len(frame.Drawn) != len(alone.frames[i].Drawn) {
					t.Fatalf("seed %d: frame %d draws %d sprites, and %d without the collector", g.seed, i, len(frame.Drawn), len(alone.frames[i].Drawn))
				}
			}
			if !fewer {
				t.Errorf("seed %d: nothing was evicted", g.seed)
			}
			finishFrame(t, play(t, collected.trace, runtime.Config{}), int64(g.frames-1))
		}
	})
}

// script is a game that starts with an empty scene and runs the given code in frame 1.
func script(t *testing.T, code string) game {
	return game{frames: 4, every: 1, script: standin.File(t, "game.lua", `
		local mark = ...
		local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
		return function(frame)
			if frame == 0 then director:runWithScene(cc.Scene:create()) end
			if frame == 1 then `+code+` end
		end`)}
}

func TestLuaKeepsTheOrderOfOneFramesCalls(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		o := s.run(t, script(t, `
			frames:addSpriteFrames("res/menu.plist")
			frames:removeSpriteFramesFromFile("res/menu.plist")
			frames:addSpriteFrames("res/level.plist")
			frames:addSpriteFrames("res/hero.plist")
			mark("again")
			frames:addSpriteFrames("res/hero.plist")`))
		var ops []string
		for _, ev := range sharedtest.Lines[event](t, o.trace) {
			if ev.Frame == 1 && ev.Op != "load_texture" {
				ops = append(ops, strings.TrimPrefix(ev.Op+ev.Plist, "load_plist"))
			}
		}
		want := []string{"res/menu.plist", "remove_texture_frames", "res/level.plist", "res/hero.plist", "mark", "res/hero.plist"}
		if !slices.Equal(ops, want) {
			t.Errorf("got %v, want %v", ops, want)
		}
	})
}

func TestLuaSeesAWidgetThatOnlyAPoolHolds(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		o := s.run(t, script(t, `
			frames:addSpriteFrames("res/menu.plist")
			ccui.Button:create("play_normal.png", "play_pressed.png"):retain()`))
		if trace := sharedtest.Value(os.ReadFile(o.trace)); !bytes.Contains(trace, []byte(`"sprite":"play_pressed.png"`)) {
			t.Errorf("the button's hidden sprite is not in the trace:\n%s", trace)
		}
	})
}

func TestLuaRecordsAMissBeforeTheGameCrashes(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		o := s.run(t, script(t, `
			frames:addSpriteFrames("res/menu.plist")
			frames:removeSpriteFrameByName("star.png")
			cc.Sprite:createWithSpriteFrameName("star.png")
			os.exit(0)`))
		var missed []string
		hooks := runtime.Hooks{Miss: func(m *runtime.MissError) { missed = append(missed, m.Name+" "+m.Removal.Call) }}
		finishFrame(t, play(t, o.trace, runtime.Config{Hooks: hooks}), 1)
		if want := []string{"star.png removeSpriteFrameByName"}; !slices.Equal(missed, want) {
			t.Errorf("got misses %q, want %q", missed, want)
		}
	})
}

func TestLuaKeepsTextAsText(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		labels := s.run(t, script(t, `mark('"}\n\\%s\0兔') mark(7) mark("")`)).labels(t)
		if want := []string{"\"}\n\\%s\x00兔", "7", "mark"}; !slices.Equal(labels, want) {
			t.Errorf("got %q, want %q", labels, want)
		}
	})
}

func TestLuaWritesUTF8WhateverTheName(t *testing.T) {
	// The first and last character of each length, those around the surrogates, and their ill-formed neighbours.
	valid := []string{"\u0080", "\u07ff", "\u0800", "\ud7ff", "\ue000", "\uffff", "\U00010000", "\U0010ffff"}
	stray := []string{"\x80", "\xc1\xbf", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xcd\xc3", "\xe5\x85", "\xff"}
	code := "mark('" + strings.Join(slices.Concat(valid, stray), "') mark('") + "')"
	want := slices.Clone(valid)
	for _, name := range stray {
		var latin1 []rune
		for _, b := range []byte(name) {
			latin1 = append(latin1, rune(b))
		}
		want = append(want, string(latin1))
	}
	eachLua(t, func(t *testing.T, s standIn) {
		o := s.run(t, script(t, code))
		if got := o.labels(t); !slices.Equal(got, want) {
			t.Errorf("got %+q, want %+q", got, want)
		}
		finishFrame(t, play(t, o.trace, runtime.Config{}), 2)
	})
}

// The panel dies when the autorelease pool drains, its sprite before its button.
func TestLuaTouchesNoNodeDuringADestructor(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		o := s.run(t, script(t, `
			frames:addSpriteFrames("res/menu.plist")
			local star, button = cc.Sprite:createWithSpriteFrameName("star.png"), ccui.Button:create("play_normal.png", "play_pressed.png")
			local panel = cc.Node:create()
			panel:addChild(star)
			panel:addChild(button)
			button:getRendererNormal():registerScriptHandler(function()
				frames:removeSpriteFramesFromFile("res/menu.plist")
				mark("closed")
			end)
			panel:retain()
			panel:release()`))
		if got := o.labels(t); !slices.Equal(got, []string{"closed"}) {
			t.Errorf("got marks %q; the log is %q", got, o.log)
		}
		checkReplay(t, o.trace, o.frames[2:])
	})
}

func TestLuaGoesOnWhenLoadedAgain(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		o := s.run(t, script(t, `dofile("AtlasRecorder.lua").mark("updated")`))
		if got := o.labels(t); !slices.Equal(got, []string{"updated"}) {
			t.Errorf("got marks %q", got)
		}
	})
}

func TestLuaFailureLeavesTheGameRunning(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		noFolder := script(t, "mark('nowhere')")
		noFolder.trace = filepath.Join(t.TempDir(), "absent", "trace.jsonl")
		for message, g := range map[string]game{
			"AtlasRecorder: cannot write " + noFolder.trace: noFolder,
			"AtlasRecorder: stopped:":                       script(t, "cc.FileUtils.getInstance = nil frames:addSpriteFrames('res/menu.plist')"),
		} {
			if o := s.run(t, g); strings.Count(o.log, message) != 1 || len(o.frames) != g.frames {
				t.Errorf("after %d frames, the log is %q; want %q once", len(o.frames), o.log, message)
			}
		}
	})
}
