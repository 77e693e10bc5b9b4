package game

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/internal/sharedtest"
)

// tree is the text of each file of a game, by path.
type tree map[string]string

// enter moves to a new folder that holds the tree.
func (files tree) enter(t testing.TB) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		sharedtest.Must(t, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666))
	}
}

func (files tree) scan(t testing.TB, paths ...string) *Index {
	files.enter(t)
	return new(Game).Scan(paths...)
}

// atlasOf is a plist of 4x4 frames.
func atlasOf(texture string, frames ...string) string {
	var entries strings.Builder
	for _, name := range frames {
		entries.WriteString("<key>" + name + "</key><dict><key>frame</key><string>{{0,0},{4,4}}</string></dict>")
	}
	return "<plist><dict><key>frames</key><dict>" + entries.String() + "</dict><key>metadata</key><dict><key>format</key><integer>2</integer>" +
		"<key>textureFileName</key><string>" + texture + "</string></dict></dict></plist>"
}

// describe gives a line for each use: "from:line kind name as role [with name] -> found".
func describe(uses Uses) string {
	var text strings.Builder
	for _, use := range uses {
		fmt.Fprintf(&text, "%s:%d %v %s as %v", use.From, use.Line, use.Kind, use.Name, use.As)
		if use.With != "" {
			text.WriteString(" with " + use.With)
		}
		if use.Certainty != Certain {
			fmt.Fprintf(&text, " (%v)", use.Certainty)
		}
		if use.Misspelt {
			text.WriteString(" misspelt")
		}
		text.WriteString(strings.TrimRight(" -> "+use.Found, " ") + "\n")
	}
	return text.String()
}

func wantUses(t *testing.T, got Uses, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimLeft(strings.ReplaceAll(want, "\t", ""), "\n"), describe(got)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func wantPaths(t *testing.T, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestEveryFileThatAddressesATexture(t *testing.T) {
	tree{
		"res/ui.png":          "",
		"res/ui.plist":        atlasOf("ui.png", "a"),
		"res/shop/shop.plist": atlasOf(`..\UI.png`, "b"),
		"res/link.plist":      atlasOf("link.png", "c"),
		"res/text.fnt":        "\uFEFFinfo face=\"x\"\r\npage id=0 file=\"ui.png\"\r\n",
		"res/binary.FNT":      "BMF\x03\x01\x01\x00\x00\x00?\x03\x07\x00\x00\x00ui.png\x00",
		"res/maps/a.tmx":      "<?xml version=\"1.0\" encoding=\"GBK\"?>\n<map><tileset source=\"a.tsx\"/></map>",
		"res/maps/a.tsx":      "<tileset>\n<image source=\"../ui.png\"/></tileset>",
		"res/hero.atlas":      "\nother.png\nsize: 4,4\nui.png\n  xy: 0, 0\n\nui.png\nsize: 4,4\n",
		"res/fire.plist":      "<plist><dict><key>maxParticles</key><integer>1</integer><key>textureFileName</key><string>art/ui.png</string></dict></plist>",
	}.enter(t)
	sharedtest.Must(t, os.Symlink("ui.png", "res/link.png"))
	x := new(Game).Scan("res/shop/shop.plist")
	wantUses(t, x.Of("res/maps/../ui.png"), `
		res/binary.FNT:0 texture ui.png as font -> res/ui.png
		res/fire.plist:1 texture ui.png as particles -> res/ui.png
		res/hero.atlas:7 texture ui.png as skeleton -> res/ui.png
		res/link.plist:1 texture link.png as atlas -> res/link.png
		res/maps/a.tsx:2 texture ../ui.png as tile-map -> res/ui.png
		res/shop/shop.plist:1 texture ..\UI.png as atlas misspelt -> res/ui.png
		res/text.fnt:2 texture ui.png as font -> res/ui.png
		res/ui.plist:1 texture ui.png as atlas -> res/ui.png
	`)
	wantPaths(t, x.Plists("res/ui.png"), "res/link.plist res/shop/shop.plist res/ui.plist")
	wantUses(t, x.Missing(), "res/hero.atlas:2 texture other.png as skeleton ->\n")
	wantUses(t, x.Loads("res/maps/a.tmx"), `
		res/maps/a.tmx:2 file a.tsx as tile-map -> res/maps/a.tsx
		res/maps/a.tsx:2 texture ../ui.png as tile-map -> res/ui.png
	`)
}

func TestTexturesOfAPlist(t *testing.T) {
	tree{
		"res/hero0.plist": atlasOf("page.pvr.ccz", "a"), "res/page.pvr.ccz": "", "res/hero0.png": "", "ios/page.pvr.ccz": "",
		"res/hero.ExportJson": `{"armature_data": [], "config_file_path": ["hero0.plist"]}`,
	}.enter(t)
	g := &Game{Options: Options{SearchPaths: []string{"ios"}}}
	x := g.Scan("res")
	wantPaths(t, x.Textures("res/hero0.plist"), "res/hero0.png res/page.pvr.ccz ios/page.pvr.ccz")
	wantPaths(t, x.Plists("res/hero0.png"), "res/hero0.plist")
}

func TestNamesakes(t *testing.T) {
	tree{"a.b.plist": atlasOf("gone.png"), "a.png": "", "a.b.pvr.ccz": "", "a.b.pkm@alpha": "", "a.b.PNG": "", "c.plist": atlasOf("a.png")}.enter(t)
	g := &Game{Options: Options{Namesakes: true}}
	wantPaths(t, g.NamesakesOf("a.b.plist"), "a.b.PNG a.b.pvr.ccz")
	for plist, want := range map[string]string{"a.b.plist": "a.b.PNG", "c.plist": "a.png"} {
		opened, err := g.Open(plist)
		sharedtest.Must(t, err)
		wantPaths(t, []string{opened.TexturePath}, want)
		wantPaths(t, g.Scan(".").Textures(plist), want)
	}
}

func TestAmongManyNamesakesAUseLeadsToTheNearest(t *testing.T) {
	files := tree{}
	for i := range 2 * manyThings {
		skin := fmt.Sprintf("res/skins/%d/", i)
		files[skin+"art/ui.plist"], files[skin+"art/page.png"] = atlasOf("page.png", "ok.png"), ""
		files[skin+"src/main.lua"] = `display.newSprite("#ok.png") display.newSprite("art/page.png")`
	}
	x := files.scan(t, "res")
	for i := range 2 * manyThings {
		skin := fmt.Sprintf("res/skins/%d/", i)
		uses := x.In(skin + "src/main.lua")
		if len(uses) != 2 || slices.ContainsFunc(uses, func(use Use) bool { return !strings.HasPrefix(use.Found, skin) }) {
			t.Fatalf("%s has %+v", skin, uses)
		}
	}
}
