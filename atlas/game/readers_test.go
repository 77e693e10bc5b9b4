package game

import (
	"errors"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
)

func csd(nodes string) string {
	return `<GameFile><Content><Content><ObjectData ctype="GameNodeObjectData">` + nodes + `</ObjectData></Content></Content></GameFile>`
}

// flat is a table of FlatBuffers, by the offsets into its vtable that CSParseBinary_generated.h gives.
type flat map[int]any

func (table flat) build(b *flatbuffers.Builder) flatbuffers.UOffsetT {
	offsets, fields := map[int]flatbuffers.UOffsetT{}, slices.Sorted(maps.Keys(table))
	var write func(value any) flatbuffers.UOffsetT
	write = func(value any) flatbuffers.UOffsetT {
		switch value := value.(type) {
		case string:
			return b.CreateString(value)
		case flat:
			return value.build(b)
		case []any:
			var items []flatbuffers.UOffsetT
			for _, item := range value {
				items = append(items, write(item))
			}
			return b.CreateVectorOfTables(items)
		}
		return 0
	}
	for _, field := range slices.Backward(fields) {
		offsets[field] = write(table[field])
	}
	b.StartObject(20)
	for _, field := range fields {
		if n, ok := table[field].(int); ok {
			b.PrependInt32Slot((field-4)/2, int32(n), 0)
		} else {
			b.PrependUOffsetTSlot((field-4)/2, offsets[field], 0)
		}
	}
	return b.EndObject()
}

func shopCSB(version string) string {
	frame := func(name string) flat { return flat{4: name, 6: "ui.plist", 8: 1} }
	node := func(class string, options flat) any { return flat{4: class, 8: flat{4: options}} }
	b := flatbuffers.NewBuilder(0)
	b.Finish(flat{
		4: version, 6: []any{"ui.plist"},
		10: flat{4: "Node", 6: []any{
			node("ImageView", flat{6: frame("box.png"), 12: 1}),
			node("Slider", flat{14: frame("bar.png")}),
			node("Button", flat{8: flat{4: "sky/day.jpg"}}),
			node("ProjectNode", flat{6: "Row.csd"}),
		}},
		12: flat{8: []any{flat{8: []any{flat{10: flat{8: frame("run_01.png")}}}}}},
	}.build(b))
	return string(b.FinishedBytes())
}

var shopCSD = csd(`<N ctype="ImageViewObjectData" Scale9Enable="True"><FileData Type="PlistSubImage" Path="box.png" Plist="ui.plist"/></N>
<N ctype="SliderObjectData"><ProgressBarData Type="PlistSubImage" Path="bar.png" Plist="ui.plist"/></N>
<N ctype="ButtonObjectData"><PressedFileData Type="Normal" Path="sky/day.jpg" Plist=""/></N>
<N ctype="ProjectNodeObjectData"><FileData Type="Normal" Path="Row.csd"/></N>
<TextureFrame><TextureFile Type="PlistSubImage" Path="run_01.png" Plist="ui.plist"/></TextureFrame>`)

const shopJSON = `{"Content": {"Content": {"Animation": {"Frames": [{"TextureFile": {"Type": "PlistSubImage", "Path": "run_01.png", "Plist": "ui.plist"}}]},
"ObjectData": {"Children": [
{"Scale9Enable": true, "FileData": {"Type": "PlistSubImage", "Path": "box.png", "Plist": "ui.plist"}, "ctype": "ImageViewObjectData"},
{"ProgressBarData": {"Type": "PlistSubImage", "Path": "bar.png", "Plist": "ui.plist"}, "ctype": "SliderObjectData"},
{"PressedFileData": {"Type": "Normal", "Path": "sky\/day.jpg"}, "ctype": "ButtonObjectData"},
{"FileData": {"Type": "Normal", "Path": "Row.csd"}, "ctype": "ProjectNodeObjectData"}]}}}}`

func TestStudioFormsAgree(t *testing.T) {
	x := art().with(tree{
		"res/Shop.csb": shopCSB("2.1.0.0"), "res/Shop.csd": shopCSD, "res/Shop.json": shopJSON,
		"res/Row.csd": csd(`<N ctype="SpriteObjectData"><FileData Type="Normal" Path="ui.png"/></N>`),
	}).scan(t, "res")
	place := regexp.MustCompile(`(?m)^\S+ `)
	for _, file := range []string{"res/Shop.csb", "res/Shop.csd", "res/Shop.json"} {
		got := slices.Compact(slices.Sorted(strings.Lines(place.ReplaceAllString(describe(x.Loads(file)), ""))))
		if want := `file Row.csd as ui -> res/Row.csd
frame bar.png as bar with ui.plist -> res/ui.plist
frame box.png as nine-slice with ui.plist -> res/ui.plist
frame run_01.png as animation with ui.plist -> res/ui.plist
plist ui.plist as atlas -> res/ui.plist
texture page.png as atlas -> res/page.png
texture sky/day.jpg as button -> res/sky/day.jpg
texture ui.png as sprite -> res/ui.png
`; strings.Join(got, "") != want {
			t.Errorf("%s loads\n%s", file, strings.Join(got, ""))
		}
	}
}

const (
	studio1UI = `{"textures": ["../ui.plist"], "widgetTree": {"classname": "Panel", "children": [
{"classname": "LoadingBar", "options": {"textureData": {"path": "bar.png", "plistFile": "", "resourceType": 1}}}],
"options": {"backGroundScale9Enable": true, "backGroundImageData": {"path": "day.jpg", "plistFile": null, "resourceType": 0}}}}`
	armatureJSON = `{"armature_data": [{"bone_data": [{"display_data": [{"name": "ok.psd", "displayType": 0}, {"name": "arm", "displayType": 1}]}]}],
"config_file_path": ["ui.plist"]}`
)

func TestStudio1(t *testing.T) {
	x := art().with(tree{"res/sky/Menu.json": studio1UI, "res/hero.ExportJson": armatureJSON}).scan(t, "res")
	wantUses(t, append(x.In("res/sky/Menu.json"), x.In("res/hero.ExportJson")...), `
		res/sky/Menu.json:1 plist ../ui.plist as atlas -> res/ui.plist
		res/sky/Menu.json:2 frame bar.png as bar -> res/ui.plist
		res/sky/Menu.json:3 texture day.jpg as nine-slice -> res/sky/day.jpg
		res/hero.ExportJson:1 frame ok.png as armature -> res/ui.plist
		res/hero.ExportJson:2 texture ui.png as atlas with ui.plist -> res/ui.png
		res/hero.ExportJson:2 plist ui.plist as armature with ui.png -> res/ui.plist
	`)
}

// ccbi writes ints in Elias gamma code, bytes as they are, and strings as indices into the file's list.
func ccbi(version int, values ...any) string {
	gamma := func(n int) []byte {
		length := bits.Len(uint(n+1)) - 1
		code := make([]byte, (2*length+8)/8)
		for i := range length + 1 {
			code[(length+i)/8] |= byte((n+1)>>(length-i)&1) << ((length + i) % 8)
		}
		return code
	}
	var list, body []byte
	count := 0
	for _, value := range values {
		switch value := value.(type) {
		case int:
			body = append(body, gamma(value)...)
		case byte:
			body = append(body, value)
		case string:
			list, body = append(append(list, 0, byte(len(value))), value...), append(body, gamma(count)...)
			count++
		}
	}
	return "ibcc" + string(slices.Concat(gamma(version), []byte{0}, gamma(count), list, body))
}

func shopCCBI(version int) string {
	const zero, all = byte(0), byte(0)
	return ccbi(version,
		1, zero, "Default", 0, 0, 0, 0, 0, // a sequence, and which plays
		"CCSprite", 1, "gauge",
		1, 0, 1, "displayFrame", 10, 1, zero, 2, zero, "ui.plist", "run_01.png", // a keyframe, with a cubic easing
		2, 0, 0, "position", all, byte(4), 300, zero, 0, 10, "displayFrame", all, "", "sky/day.jpg",
		2, "CCScale9Sprite", 0, 0, 1, 0, 10, "spriteFrame", all, "ui.plist", "box.png", 0,
		"CCBFile", 0, 0, 1, 0, 23, "ccbFile", all, "Row.ccb", 0)
}

func TestCocosBuilder(t *testing.T) {
	wantUses(t, art().with(tree{"res/a.ccbi": shopCCBI(5)}).scan(t, "res").In("res/a.ccbi"), `
		res/a.ccbi:0 plist ui.plist as atlas -> res/ui.plist
		res/a.ccbi:0 frame run_01.png as animation with ui.plist -> res/ui.plist
		res/a.ccbi:0 texture sky/day.jpg as sprite -> res/sky/day.jpg
		res/a.ccbi:0 frame box.png as nine-slice with ui.plist -> res/ui.plist
		res/a.ccbi:0 file Row.ccbi as ui ->
	`)
}

// The first layer is the tiles 0 and 3, flipped, as Python's zlib and base64 write them.
const tileMap = `<map><tileset firstgid="1"><image source="guide.png"/></tileset>
<tileset firstgid="3"><image source="grass.png"/></tileset>
<tileset firstgid="9"><image source="hidden.png"/></tileset>
<layer><data encoding="base64" compression="zlib"> eJxjYGBgYGZgaAAAAJQAhA== </data></layer><layer visible="0"><data encoding="csv">9,9</data></layer></map>`

func TestOnlyDrawnTileSetsCanBeMissing(t *testing.T) {
	wantUses(t, tree{"a.tmx": tileMap}.scan(t, ".").Missing(), "a.tmx:2 texture grass.png as tile-map ->\n")
}

func TestUnreadFiles(t *testing.T) {
	half := func(text string) string { return text[:len(text)/2] }
	for file, c := range map[string]struct {
		text, says string
		damaged    bool
	}{
		"cut.csb": {half(shopCSB("2.1.0.0")), "cut off", true}, "new.csb": {shopCSB("99.0"), "build 99.0", false},
		"early.csb": {shopCSB(""), "no build id", false},
		"cut.ccbi":  {half(shopCCBI(5)), "cut off", true}, "old.ccbi": {shopCCBI(4), "version 4", false},
		"cut.csd": {half(shopCSD), "cut off", true}, "cut.ExportJson": {half(armatureJSON), "cut off", true},
		"cut.json": {half(shopJSON), "cut off", false}, "cut.xml": {"<a><b>", "cut off", false},
		"empty.csb": {"", "cut off", true}, "empty.fnt": {"", "no page", true},
		"main.luac": {"\x1bLJ\x02", "compiled", false}, "game.zip": {"PK", "archive", false},
		"deep.lua": {strings.Repeat("(", 1e5), "nests", false}, "deep.json": {strings.Repeat("[", 1e5), "nests", false},
	} {
		t.Run(file, func(t *testing.T) {
			x := tree{file: c.text}.scan(t, ".")
			if len(x.Unread) != 1 || x.Unread[0].Path != file || !strings.Contains(x.Unread[0].Message, c.says) || errors.Is(x.Unread[0], ErrDamaged) != c.damaged {
				t.Fatalf("got %v", x.Unread)
			}
			if doubts := x.Doubts(); doubts[0].Path != file {
				t.Errorf("the doubts are %v", doubts)
			}
		})
	}
}

func fuzzReader(f *testing.F, seeds map[string]string) {
	names := slices.Sorted(maps.Keys(seeds))
	for i, name := range names {
		f.Add(uint8(i), []byte(seeds[name]))
	}
	x := &Index{Game: new(Game), Files: []string{"sky/day.jpg"}, Sheets: []*Sheet{{Path: "ui.plist", Frames: []Frame{{Name: "ok.png"}}}}}
	x.listNames()
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		r := &reading{path: names[int(which)%len(names)]}
		r.read(data)
		for _, use := range r.uses {
			if use.Name == "" || use.From != r.path || use.Line < 0 || use.Line > len(data)+1 {
				t.Errorf("got %+v", use)
			}
			if use.Certainty == Built && !isVague(use) {
				x.names.matching(use.Name, nil)
			}
		}
	})
}

func FuzzCSB(f *testing.F)  { fuzzReader(f, tree{"a.csb": shopCSB("2.1.0.0")}) }
func FuzzCCBI(f *testing.F) { fuzzReader(f, tree{"a.ccbi": shopCCBI(5)}) }

func FuzzDocuments(f *testing.F) {
	fuzzReader(f, tree{
		"a.csd": shopCSD, "a.json": shopJSON, "b.json": studio1UI, "a.ExportJson": armatureJSON, "a.tmx": tileMap, "a.xml": "<a b='c.png'/>",
		"a.fnt": "BMF\x03\x03\x07\x00\x00\x00ui.png\x00", "b.fnt": `page id=0 file="a.png"`, "a.atlas": "a.png\nsize: 1,1\n", "a.csv": "a,b.png",
	})
}

func FuzzScripts(f *testing.F) {
	fuzzReader(f, tree{
		"a.lua": "local s = display.newSprite(c and '#a' .. i .. '.png' or [[b.png]], {scale9 = true}) --[[x]] s:setTextureRect(t['n'])",
		"a.js":  "const A = `a${b}.png`; new ccui.Button(x ? A : 'b.png', /'/, 1); f({a: 'a.plist', b: 'a.png'}, function (c) {})",
		"a.cpp": `#define A "a.png"` + "\n" + `sprintf(b, R"x(%d.png)x", 1'0); addArmatureFileInfo(A, "a.plist", b); s += to_string(i);`,
	})
}
