package game

import (
	"maps"
	"strings"
	"testing"
)

// art is a game with no code yet.
func art() tree {
	return tree{
		"res/ui.plist": atlasOf("page.png", "ok.png", "bar.png", "box.png", "run_01.png", "run_02.png", "icon_gold.png"),
		"res/page.png": "", "res/ui.png": "", "res/sky/day.jpg": "",
	}
}

func (files tree) with(more tree) tree {
	maps.Copy(files, more)
	return files
}

func TestScripts(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"comments":     {"src/a.lua", "-- '#ok.png'\n--[==[\n'#ok.png' ]] ]==]\nf([[#box.png]]) -- \"", "4 frame box.png as sprite -> res/ui.plist"},
		"BOM and CRLF": {"src/a.lua", "\uFEFF-- 按钮\r\n\r\nf('#ok.png')", "3 frame ok.png as sprite -> res/ui.plist"},
		"missing":      {"src/a.lua", `cc.Sprite:createWithSpriteFrameName("OK.png")`, "1 frame OK.png as sprite ->"},
		"not art":      {"src/a.lua", `f("#ff0000", "gone.png", "Level " .. n) Sprite:create(dir .. "gone.png") Sprite:create("http://a/b.png")`, ""},
		"format":       {"src/a.lua", `display.newSpriteFrame(string.format("run_%02d.png", i))`, "1 frame run_#.png as sprite (pattern) -> res/ui.plist"},
		"joined":       {"src/a.lua", `local name = "icon_" .. id`, "1 frame icon_* as code (pattern) -> res/ui.plist"},
		"choice": {"src/a.lua", `display.newSprite(kind == "x" and "#ok.png" or "#box.png", 0, 0, {scale9 = true})`,
			"1 frame ok.png as nine-slice -> res/ui.plist\n1 frame box.png as nine-slice -> res/ui.plist"},
		"widget types": {"src/a.lua", "v:loadTexture('ok.png', 1)\nv:loadTexture('ok.png')",
			"1 frame ok.png as sprite -> res/ui.plist\n2 texture ok.png as sprite ->"},
		"cropped later": {"src/a.lua", "local s = display.newSprite('#bar.png')\ns:setTextureRect(r)\nlocal s = display.newSprite('#ok.png')",
			"1 frame bar.png as bar -> res/ui.plist\n3 frame ok.png as sprite -> res/ui.plist"},
		"pair": {"src/a.lua", `display.loadSpriteFrames("ui.plist", "ui.png")`,
			"1 texture ui.png as atlas with ui.plist -> res/ui.png\n1 plist ui.plist as atlas with ui.png -> res/ui.plist"},
		"timer": {"Classes/a.cpp", "/* \"ok.png\" */ auto s = Sprite::createWithSpriteFrameName(\"bar\" \".png\");\nProgressTimer::create(s); char c = '\"';",
			"1 frame bar.png as bar -> res/ui.plist"},
		"stencil": {"Classes/a.cpp", "auto s = Sprite::create(\"ui.png\");\nauto c = ClippingNode::create(s);\nc->addChild(Sprite::create(\"page.png\"));",
			"1 texture ui.png as stencil -> res/ui.png\n3 texture page.png as sprite -> res/page.png"},
		"stencil's child": {"src/a.lua", "local n = cc.Node:create()\ndisplay.newSprite('#ok.png'):addTo(n)\nclip:setStencil(n)", "2 frame ok.png as stencil -> res/ui.plist"},
		"emitter": {"Classes/a.cpp", "auto sun = ParticleSun::create();\nsun->setDisplayFrame(cache->getSpriteFrameByName(\"ok.png\"));",
			"2 frame ok.png as particles -> res/ui.plist"},
		"emitter's frame": {"src/a.lua", "local f = cache:getSpriteFrame('ok.png')\ne:setTextureWithRect(f:getTexture(), f:getRect())", "1 frame ok.png as particles -> res/ui.plist"},
		"constant":        {"Classes/a.cpp", "const std::string DIR = \"sky/\";\nSprite::create(DIR + \"Day.jpg\");", "2 texture sky/Day.jpg as sprite misspelt -> res/sky/day.jpg"},
		"sprintf":         {"Classes/a.cpp", "sprintf(name, \"run_%d.png\", i);\nf(name);", "1 frame run_#.png as code (pattern) -> res/ui.plist"},
		"enum":            {"Classes/a.cpp", `ui::LoadingBar::create("bar.png", ui::Widget::TextureResType::PLIST);`, "1 frame bar.png as bar -> res/ui.plist"},
		"template":        {"src/a.js", "var r = /[\"']/; // '#ok.png'\nnew cc.Sprite(`#run_${i}.png`);", "2 frame run_*.png as sprite (pattern) -> res/ui.plist"},
		"table":           {"res/items.csv", "id,icon\r\n1,icon_gold\r\n2,icon_gold\r\n", "2 frame icon_gold as code (possible) -> res/ui.plist"},
		"manifest":        {"res/list.json", `{"ui.png": "` + strings.Repeat("a1", 16) + `", "page.png": "` + strings.Repeat("b2", 16) + `"}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var want strings.Builder
			for line := range strings.Lines(c.want) {
				want.WriteString(c.file + ":" + strings.TrimSpace(line) + "\n")
			}
			wantUses(t, art().with(tree{c.file: c.text}).scan(t, "res").In(c.file), want.String())
		})
	}
}

func TestNeeds(t *testing.T) {
	x := art().with(tree{
		"res/Shop.csd": csd(`<N Name="gauge" ctype="SpriteObjectData"><FileData Type="PlistSubImage" Path="bar.png" Plist="ui.plist"/></N>`),
		"src/shop.lua": "local root = cc.CSLoader:createNode('Shop.csd')\nlocal g = root:getChildByName('gauge')\ng:setTextureRect(r)",
		"Classes/a.h":  `static const char* BOX = "box.png";`,
		"Classes/a.cpp": `Scale9Sprite::createWithSpriteFrameName(BOX); _arrow = Sprite::create(); _arrow->setSpriteFrame("run_01.png");
			Sprite::createWithSpriteFrameName("ok.png"); auto t = cache->addImage("ui.png"); t->generateMipmap(); image->initWithImageFile("sky/day.jpg");`,
		"res/Icon-72.png": "",
	}).scan(t, "res")
	for name, want := range map[string]Need{
		"bar.png": NeedsShape | NeedsNewShader, "box.png": NeedsShape, "run_01.png": NeedsNewShader | NeedsOwnMesh, "ok.png": 0,
		"res/ui.png": NeedsUncompressed, "res/sky/day.jpg": NeedsPixels | NeedsLayout, "res/Icon-72.png": NeedsFile, "res/page.png": 0,
	} {
		var got Need
		for _, use := range append(x.OfFrame(name), x.Of(name)...) {
			got |= use.Needs
		}
		if got != want {
			t.Errorf("%s needs %06b, want %06b", name, got, want)
		}
	}
	if use, _ := x.OfFrame("bar.png").Needing(NeedsShape); use.From != "src/shop.lua" || use.Line != 3 {
		t.Errorf("the crop is placed at %s:%d", use.From, use.Line)
	}
}
