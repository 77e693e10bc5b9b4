package game

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

// enter moves to a new folder with those files, all empty.
func enter(t *testing.T, names ...string) {
	t.Chdir(t.TempDir())
	for _, name := range names {
		sharedtest.Must(t, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, nil, 0o666))
	}
}

func patterns(texts ...string) []Pattern {
	list := make([]Pattern, len(texts))
	for i, text := range texts {
		if err := list[i].UnmarshalText([]byte(text)); err != nil {
			panic(err)
		}
	}
	return list
}

func TestIgnore(t *testing.T) {
	enter(t, "game/res/old/deep/a.plist", "game/res/old/a.plist", "game/res/older/a.plist", "game/x/res/old/a.plist",
		"game/x/ui_test.plist", "game/top.plist", "game/x/top.plist", "game/资源/旧/a.plist")
	g := Game{Options: Options{Dir: "game", Ignore: patterns("res/OLD/", "*_test.plist", "/Top.plist", "资源/旧")}}
	for arg, want := range map[string]string{
		".":                    "game/res/older/a.plist game/x/res/old/a.plist game/x/top.plist",
		"game/res/old":         "game/res/old/a.plist game/res/old/deep/a.plist",
		"game/x/ui_test.plist": "game/x/ui_test.plist",
	} {
		if got := strings.Join(g.Select([]string{arg}, IsPlist).Paths(), " "); got != want {
			t.Errorf("%s gives %s", arg, got)
		}
	}
}

func TestAHotUpdateReplacesItsBase(t *testing.T) {
	enter(t, "res/ui/a.plist", "res/ui/b.plist", "res/ui/sd/c.plist", "res/ui/hd/c.plist", "update/ui/a.plist")
	g := Game{Options: Options{SearchOrder: []string{"update", "res"}, Resolutions: []string{"hd", "sd"}}}
	got := g.Select([]string{"."}, IsPlist).Paths()
	if want := []string{"res/ui/b.plist", "res/ui/hd/c.plist", "update/ui/a.plist"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestChoices(t *testing.T) {
	g := Game{Options: Options{Dir: "game", Choices: []Choice{{OneOf: patterns("res/day", "*_night.plist")}, {Each: patterns("res/levels/*")[0]}}}}
	for pair, together := range map[[2]string]bool{
		{"res/day/a.plist", "res/a_night.plist"}:            false,
		{"res/day/a.plist", "res/day/b.plist"}:              true,
		{"res/day/a.plist", "res/b.plist"}:                  true,
		{"res/levels/1/ui/a.plist", "res/levels/2.plist"}:   false,
		{"res/levels/1/ui/a.plist", "res/levels/1/b.plist"}: true,
	} {
		if v := g.Variants([]string{"game/" + pair[0], "game/" + pair[1]}); v[0].Meets(v[1]) != together {
			t.Errorf("%q have the variants %q", pair, v)
		}
	}
}

func TestRoot(t *testing.T) {
	enter(t, "a/atlas.toml", "a/res/ui/x", "b/Resources/res/ui/x", "c/art/ui/x", "d/res/games/dice/res/ui/x")
	for dir, want := range map[string]string{
		"a/res/ui": "a", "b/Resources/res/ui": "b/Resources", "c/art/ui": "c/art/ui", "d/res/games/dice/res/ui": "d/res/games/dice/res",
	} {
		if got := new(Game).Root(dir); got != want {
			t.Errorf("the root of %s is %s, want %s", dir, got, want)
		}
	}
	if got := (&Game{Options: Options{Dir: "c"}}).Root("c/art/ui"); got != "c" {
		t.Errorf("with a config in c, the root is %s", got)
	}
}

func TestAnEmptySelectionGivesItsProblems(t *testing.T) {
	enter(t)
	if err := new(Game).Select([]string{"nowhere"}, IsPlist).Empty("atlas"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
