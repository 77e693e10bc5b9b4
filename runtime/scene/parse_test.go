package scene

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/runtime"
)

const everyKey = `{
  "version": 1, "size": [320, 240], "background": "#30405080",
  "plists": ["../res/英雄.plist",
             "ui\\menu.plist"],
  "nodes": [
    {"name": "hero", "frame": "idle.png", "position": [1, 2.5], "anchor": [0, 1], "scale": [2, -1],
     "rotation": 30, "flipX": true, "flipY": false, "color": "#ff8000", "opacity": 128.0, "visible": true,
     "z": -1, "globalZ": 0.5, "blend": "additive", "blur": {"radius": 4, "samples": 7},
     "children": [
       {"image": "sky.png", "blur": {"radius": 2}, "repeat": {"count": 6, "columns": 3, "step": [10, -20]}},
       {"animate": {"frames": "run_*"}, "color": null},
       {"animate": {"frames": ["a", "b"], "delay": 0.5, "loops": 2}}]}]
}`

func TestParseReadsEveryKey(t *testing.T) {
	want := &Scene{
		Path: "game/scenes/a.json", Size: image.Pt(320, 240), Background: color.RGBA{0x30, 0x40, 0x50, 0x80},
		Plists: []Plist{{"game/res/英雄.plist", 3}, {"game/scenes/ui/menu.plist", 4}},
		Nodes: []*Node{{
			Line: 6, Name: "hero", Frame: "idle.png",
			Props: runtime.Props{
				Position: &runtime.Vec{1, 2.5}, Anchor: &runtime.Vec{0, 1}, Scale: &runtime.Vec{2, -1}, Rotation: new(float32(30)),
				FlipX: new(true), FlipY: new(false), Color: &runtime.Color{R: 255, G: 128}, Opacity: new(uint8(128)), Visible: new(true),
				Z: new(-1), GlobalZ: new(float32(0.5)), Blend: new(runtime.ModeAdditive), Blur: &runtime.Blur{Radius: 4, Samples: 7},
			},
			Children: []*Node{
				{Line: 10, Image: "game/scenes/sky.png", Props: runtime.Props{Blur: &runtime.Blur{Radius: 2}}, Repeat: &Repeat{6, 3, runtime.Vec{10, -20}}},
				{Line: 11, Animation: &Animation{Frames: []string{"run_*"}, Delay: 0.12}},
				{Line: 12, Animation: &Animation{Frames: []string{"a", "b"}, Delay: 0.5, Loops: 2}},
			},
		}},
	}
	for name, text := range map[string]string{
		"plain":        everyKey,
		"from Notepad": "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n") + "\r\n\r\n",
	} {
		got, err := Parse(want.Path, []byte(text))
		if err != nil {
			t.Fatal(name, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func withNode(node string) string { return "{\"size\": [8, 8],\n\"nodes\": [\n" + node + "]}" }

var faults = []struct{ text, want string }{
	{"", "s.json: the file is empty"},
	{"[]", "s.json:1: a scene must be an object"},
	{"{}", "s.json:1: the scene has no size"},
	{"{\n\"size\": [8,", "s.json:2: unexpected end of JSON input"},
	{"{\"size\": [8, 8],\n}", "s.json:2: invalid character '}' looking for beginning of object key string; remove the comma"},
	{"{\n// sky\n}", "s.json:2: invalid character '/' looking for beginning of object key string; JSON has no comments"},
	{"{\"frame\": 0}\n{\"frame\": 1}", "s.json:2: invalid character '{' after top-level value; a scene is one JSON object"},
	{`{"plists": ["res\ui.plist"]}`, "write paths with forward slashes"},
	{`{"plists": ["res\hero.plist"]}`, "write paths with forward slashes"},
	{"{\n\"plists\": [\"\xd3\xa2\xd0\xdb\"]}", "s.json:2: the text is not UTF-8"},
	{`{"lights": [], "version": 2}`, "s.json: this program reads version 1 of the scene format, not 2"},
	{`{"size": [0, 8]}`, `s.json:1: "size": 0 is not a side of a picture`},
	{`{"size": [8, 16385]}`, "use a whole number from 1 to 16384"},
	{`{"background": "blue"}`, `"blue" is not a colour`},
	{`{"plists": "a.plist"}`, `"plists" must be a list`},
	{`{"plists": ["res\boss.plist"]}`, "write paths with forward slashes"},
	{`{"size": [8，8]}`, `s.json:1: '\uff0c' (，) stands outside quotes`},
	{`{"plists": [""]}`, `"plists": the path is empty`},
	{withNode(`{"pozition": [1, 2]}`), `s.json:3: a node has no key "pozition"; did you mean "position"?`},
	{withNode(`{"z": 1,` + "\n" + `"z": 2}`), `s.json:4: a node has "z" twice`},
	{withNode(`{"position": [1]}`), `s.json:3: "position": [1] is not a pair of numbers`},
	{withNode(`{"scale": [null, 1]}`), `s.json:3: "scale": [null, 1] is not a pair of numbers`},
	{withNode(`{"opacity": 0.5}`), `s.json:3: "opacity" must be a whole number from 0 to 255`},
	{withNode(`{"visible": "no"}`), `"visible" must be true or false`},
	{withNode(`{"blend": "screen"}`), `s.json:3: "blend": "screen" is not a blend mode`},
	{withNode(`{"blur": {"radius": 257}}`), "the blur radius is 257; use 0 to 256"},
	{withNode(`{"frame": "a", "image": "b"}`), `both "frame" and "image"`},
	{withNode(`{"earlier": [{"frame": "a", "image": "b"}]}`), `s.json:3: a picture has both "frame" and "image"`},
	{withNode(`{"earlier": ["a"]}`), "a picture must be an object"},
	{withNode(`{"earlier": [{}, {}], "repeat": {"count": 100000}}`), "past the limit of 250,000 nodes"},
	{withNode(`{"nineSlice": {}}`), `"nineSlice" needs a size above zero`},
	{withNode(`{"nineSlice": {"capInsets": [1, 2]}}`), `"capInsets": it has 2 numbers; give x, y, width and height`},
	{withNode(`{"nineSlice": {"size": [9, 9]}, "earlier": [{}]}`), "a nine-slice has one picture"},
	{withNode(`{"animate": {}}`), `"animate" has no frames`},
	{withNode(`{"animate": {"frames": "a", "delay": 120}}`), "a frame cannot last 120 seconds"},
	{withNode(`{"repeat": {"count": 1000}, "children": [{"repeat": {"count": 1000}}]}`), "s.json:3: the scene is past the limit of 250,000 nodes, repeats included"},
	{withNode(strings.Repeat(`{"children": [`, limit.SceneDepth+1) + strings.Repeat("]}", limit.SceneDepth+1)), "nest past the limit of 1000 levels"},
	{withNode(strings.Repeat(`{"children": [`, 100_000)), "s.json:3: nodes nest past the limit of 1000 levels"},
	{withNode(`{"position": [` + strings.Repeat("1,", limit.SceneNodes) + "and no end"), "s.json:3: a list is past the limit of 250,000 items"},
	{withNode(strings.Repeat("{},\n", limit.SceneNodes) + "{} and no end"), "s.json:250003: the scene is past the limit of 250,000 nodes"},
}

func TestParseNamesThePlaceAndTheCause(t *testing.T) {
	for _, fault := range faults {
		if _, err := Parse("s.json", []byte(fault.text)); !strings.Contains(fmt.Sprint(err), fault.want) {
			t.Errorf("%.60q:\n got %v\nwant %s", fault.text, err, fault.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	for _, fault := range faults {
		if len(fault.text) < 1000 {
			f.Add([]byte(fault.text))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("s.json", data)
		if err != nil {
			if fault, ok := errors.AsType[diag.Diagnostic](err); !ok || fault.Line < 0 || fault.Line > len(data)+1 {
				t.Fatalf("the error has no sound place: %#v", err)
			}
			return
		}
		// What parses must build, once it names no files.
		s.Plists = nil
		dropPictures(s.Nodes)
		e := runtime.New(runtime.Config{})
		if _, err := s.Build(e); err != nil {
			t.Fatal(err)
		}
		if _, err := e.Step(s.Target()); err != nil {
			t.Fatal(err)
		}
	})
}

func dropPictures(nodes []*Node) {
	for _, n := range nodes {
		n.Frame, n.Image, n.Animation = "", "", nil
		dropPictures(n.Children)
	}
}
