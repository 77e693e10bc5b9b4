package lint_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// usesTrials holds the cases that depend on a game's UI files, fonts, maps and code.
var usesTrials = map[string][]trial{
	"missing-frame": {
		{"in a script", `no atlas has the frame "a1.png"`, func(g *project) { g.lua(`cc.Sprite:createWithSpriteFrameName("a1.png")`) }},
		{"in a UI file", `"c.png"`, func(g *project) { g.studio("SpriteObjectData", "FileData", "c.png") }},
		{"in another case", `"A.png"`, func(g *project) { g.lua(`display.newSprite("#A.png")`) }},
		{"a comment, a pattern and a plain string", passes, func(g *project) {
			g.lua(`-- display.newSprite("#c.png")
display.newSprite("#c" .. n .. ".png")
print("c.png")
display.newSprite("#a.png")`)
		}},
	},
	"missing-file": {
		{"a font's page", `no file "digits.png"`, func(g *project) { g.font("digits.png") }},
		{"a map's tiles", `"tiles.png"`, func(g *project) {
			g.extra["level.tmx"] = []byte(`<map><tileset firstgid="1"><image source="tiles.png"/></tileset><layer><data><tile gid="1"/></data></layer></map>`)
		}},
		{"a skeleton's page", `"boy.png"`, func(g *project) { g.extra["boy.atlas"] = []byte("\nboy.png\nsize: 64,32\nformat: RGBA8888\n") }},
		{"particles", `"fire.png"`, func(g *project) { g.particles("fire.png") }},
		{"a plist in a script", `"uo.plist"`, func(g *project) { g.lua(`cc.SpriteFrameCache:getInstance():addSpriteFrames("uo.plist")`) }},
		{"a font on an atlas's page", passes, func(g *project) { g.font("ui.png") }},
	},
	"file-case": {
		{"a font's page", `asks for "UI.png"`, func(g *project) { g.font("UI.png") }},
		{"in a script", `asks for "Ui.png"`, func(g *project) { g.lua(`cc.Sprite:create("Ui.png")`) }},
		{"as the file is spelled", passes, func(g *project) { g.lua(`cc.Sprite:create("ui.png")`) }},
	},
	"wrong-plist": {
		{"moved", `"c.png" is not in ui.plist but in`, func(g *project) {
			g.add("menu.plist", "c.png", green, "d.png", yellow)
			g.studio("SpriteObjectData", "FileData", "c.png")
		}},
		{"in its plist", passes, func(g *project) { g.studio("SpriteObjectData", "FileData", "a.png") }},
	},
	"trimmed-bar": {
		{"a loading bar", "trimmed from 40x24 to 24x24", func(g *project) {
			g.a.SourceSize.W = 40
			g.studio("LoadingBarObjectData", "ImageFileData", "a.png")
		}},
		{"a trimmed sprite", passes, func(g *project) { g.a.SourceSize.W = 40; g.studio("SpriteObjectData", "FileData", "a.png") }},
		{"a whole bar", passes, func(g *project) { g.studio("LoadingBarObjectData", "ImageFileData", "a.png") }},
	},
	"twin-ignored": {
		{"a button", "cocos2d-x 3.17 does not read the twin", func(g *project) {
			g.asETC1(true)
			g.studio("ButtonObjectData", "NormalFileData", "a.png")
		}},
		{"particles on axmol", "axmol does not read the twin", func(g *project) { g.on(texture.Axmol).asETC1(true); g.particles("ui.pkm") }},
		{"a sprite made from its frame", passes, func(g *project) { g.asETC1(true); g.lua(`cc.Sprite:createWithSpriteFrameName("a.png")`) }},
		{"a button on a patched engine", passes, func(g *project) {
			g.checker.AlphaTwins = true
			g.asETC1(true)
			g.studio("ButtonObjectData", "NormalFileData", "a.png")
		}},
		{"a stencil on a patched engine", "as stencil", func(g *project) {
			g.checker.AlphaTwins = true
			g.asETC1(true)
			g.lua(`cc.ClippingNode:create(cc.Sprite:createWithSpriteFrameName("a.png"))`)
		}},
		{"a button on 4.0", passes, func(g *project) {
			g.on(texture.Cocos40).asETC1(true)
			g.studio("ButtonObjectData", "NormalFileData", "a.png")
		}},
	},
	"texture-missing": {
		{"also loaded alone", "old.png is missing", func(g *project) {
			g.sheet.Metadata.TextureFileName = "old.png"
			g.lua("cache:addSpriteFrames('ui.plist', 'ui.png')\ncache:addSpriteFrames('ui.plist')")
		}},
		{"code passes another", passes, func(g *project) {
			g.sheet.Metadata.TextureFileName = "old.png"
			g.lua(`cache:addSpriteFrames("ui.plist", "ui.png")`)
		}},
	},
	"frame-outside": {
		{"of the texture that code passes", "of the 32x32 old.png", func(g *project) {
			g.nameASmallerTexture()
			g.sheet.Metadata = plistfmt.Metadata{TextureFileName: "ui.png"}
			g.lua(`cache:addSpriteFrames("ui.plist", "old.png")`)
		}},
	},
	"unreadable": {
		{"a UI file", "XML is cut off", func(g *project) { g.extra["Shop.csd"] = []byte("<GameFile>\n<Content") }},
		{"a font's page", "digits.png: this is a Git LFS pointer", func(g *project) { g.font("digits.png"); g.extra["digits.png"] = []byte(lfsPointer) }},
	},
	"unchecked": {
		{"a UI file of another version", "version", func(g *project) { g.extra["Shop.ccbi"] = []byte("ibcc\x10\x00") }},
		{"compiled scripts", "this script and 1 more", func(g *project) {
			g.extra["a.luac"], g.extra["b.luac"] = []byte("\x1bLJ\x01\x00"), []byte("\x1bLJ\x01\x00")
		}},
	},
}

func (g *project) lua(script string) { g.extra["main.lua"] = []byte(script + "\n") }

func (g *project) font(page string) {
	g.extra["digits.fnt"] = fmt.Appendf(nil, "info face=\"digits\" size=24\ncommon lineHeight=24 pages=1\npage id=0 file=%q\n", page)
}

func (g *project) particles(image string) {
	g.extra["fire.plist"] = fmt.Appendf(nil, "<plist><dict><key>maxParticles</key><real>9</real><key>textureFileName</key><string>%s</string></dict></plist>\n", image)
}

// studio adds a Cocos Studio file with one node, which shows a frame.
func (g *project) studio(node, property, frame string) {
	g.extra["Shop.csd"] = fmt.Appendf(nil, `<GameFile><Content><Content><ObjectData><Children>
<AbstractNodeData ctype=%q>
<%s Type="PlistSubImage" Path=%q Plist="ui.plist"/>
</AbstractNodeData>
</Children></ObjectData></Content></Content></GameFile>
`, node, property, frame)
}

func TestCodeIsCheckedWithTheWholeResourceFolder(t *testing.T) {
	g := newProject(t)
	g.path = "res/ui/ui.plist"
	g.extra["src/main.lua"] = []byte(`display.newSprite("#a1.png")`)
	t.Chdir(write(t, t.TempDir(), g.files()))
	for paths, missing := range map[string]int{".": 1, "res": 1, "res src": 1, "res/ui": 0, "res/ui/ui.plist": 0} {
		result := lint.Checker{}.Check(strings.Fields(paths))
		if len(result.Findings) != missing || result.Atlases != 1 || missing > 0 && !strings.HasSuffix(result.Findings[0].Fix, `did you mean "a.png"?`) {
			t.Errorf("%s: got %+v", paths, result)
		}
	}
	if alone := (lint.Checker{}).Check([]string{"src"}); len(alone.Findings) > 0 || len(alone.Problems) != 1 {
		t.Errorf("code without its resources: got %+v", alone)
	}
}

func TestAMissingFileGetsTheLikeliestFix(t *testing.T) {
	for name, want := range map[string]string{
		"art/ui.png": `/ui.png"?`, "ui.pvr.ccz": `/ui.png"?`, "uo.png": `did you mean "ui.png"?`, "a.png": "load it as a frame", "zebra.png": "search paths",
	} {
		g := newProject(t)
		g.lua(`cc.Sprite:create("` + name + `")`)
		if found := g.checker.Check([]string{write(t, t.TempDir(), g.files())}).Findings; len(found) != 1 || !strings.HasSuffix(found[0].Fix, want) {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestACommitHookReadsCodeOnlyToClearAnAtlas(t *testing.T) {
	for texture, want := range map[string]bool{"ui.png": false, "old.png": true} {
		g := newProject(t)
		g.sheet.Metadata.TextureFileName = texture
		g.lua(`cache:addSpriteFrames("ui.plist", "ui.png")`)
		steps := 0
		g.checker.NoPixels, g.checker.Game.Progress = true, func(step string, total int) game.Progress {
			steps++
			return new(game.Game).Start(step, total)
		}
		expect(t, g.checker.Check([]string{filepath.Join(write(t, t.TempDir(), g.files()), "ui.plist")}).Findings, "", passes)
		if scanned := steps > 1; scanned != want {
			t.Errorf("%s: scanned is %v", texture, scanned)
		}
	}
}
