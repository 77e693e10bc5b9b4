package game

import (
	"fmt"
	"strings"
	"testing"
)

func TestUnused(t *testing.T) {
	x := tree{
		"res/ui.plist": atlasOf("page.png", "ok.png", "old.png", "bat01.png", "bat02.png", "red_gem.png", "red_hat.png", "Close.png"),
		"res/page.png": "", "res/ui.png": "", "res/gone.plist": atlasOf("gone.png", "ghost.png"), "res/gone.png": "",
		"res/cards/any.png": "", "res/1001.png": "", "res/hd/logo.png": "", "res/logo-hd.png": "", "res/menu/resources-ipad/go.png": "", "res/Icon.png": "", "res/spare.jpg": "",
		"res/monsters.csv": "bat,red,gem",
		"src/main.lua": `-- "#old.png"
			f("#ok.png", "#close.png", "cards/" .. name .. ".png", "logo.png", "menu/go.png")
			display.newSprite(id .. ".png") display.newSprite("#" .. colour .. "_" .. thing .. ".png")`,
	}.scan(t, "res")
	var got []string
	for _, u := range x.Unused(x.Files) {
		got = append(got, fmt.Sprintf("%v:%s", u.Kind, u.Name))
	}
	wantPaths(t, got, "plist:gone.plist texture:spare.jpg frame:old.png frame:red_hat.png")
	if doubts := x.Doubts(); doubts != nil {
		t.Error(doubts)
	}
}

func TestDoubts(t *testing.T) {
	const script = "f('#ok.png')"
	for name, c := range map[string]struct {
		files tree
		want  int
	}{
		"no code":                   {tree{}, 1},
		"only the engine's code":    {tree{"cocos2d/cocos/cocos2d.h": `Sprite::create("ui.png");`}, 1},
		"compiled beside source":    {tree{"src/a.lua": script, "out/a.luac": "\x1bLJ"}, 0},
		"compiled without source":   {tree{"src/a.lua": script, "src/b.luac": "\x1bLJ"}, 1},
		"damaged but ignored":       {tree{"src/a.lua": script, "res/old/a.csb": ""}, 0},
		"damaged only at the start": {tree{"src/a.lua": script, "res/a.csb": shopCSB("2.1.0.0")[5:]}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			art().with(c.files).enter(t)
			x := (&Game{Options: Options{Ignore: patterns("old")}}).Scan(".")
			if doubts := x.Doubts(); len(doubts) != c.want {
				t.Errorf("got %v", doubts)
			}
			if c.files["res/a.csb"] != "" && len(x.OfFrame("bar.png")) == 0 {
				t.Error("the names in the damaged file are lost")
			}
		})
	}
}

// BenchmarkUses reads a game at two sizes. Its parts repeat each other's names, which is the harder case.
func BenchmarkUses(b *testing.B) {
	for _, parts := range []int{100, 1000} {
		b.Run(fmt.Sprint(parts, "parts"), func(b *testing.B) {
			files := art()
			for i := range parts {
				dir, frames, script := fmt.Sprintf("res/part%d/", i), []string{}, &strings.Builder{}
				for j := range 40 {
					frames = append(frames, fmt.Sprintf("p%d_%c%d.png", i, 'a'+j%20, j))
					fmt.Fprintf(script, "local s = display.newSprite('#p%d_%c' .. n .. '.png') s:setTexture('sky/day.jpg') t = {name = 'word%d'}\n", i, 'a'+j%10, j)
				}
				files.with(tree{
					dir + "a.plist": atlasOf("a.png", frames...), dir + "a.png": "", dir + "Shop.csb": shopCSB("2.1.0.0"),
					dir + "Shop.json": shopJSON, fmt.Sprintf("src/%d.lua", i): script.String(),
				})
			}
			files.enter(b)
			for b.Loop() {
				x := new(Game).Scan("res")
				x.Unused(x.Files)
			}
		})
	}
}
