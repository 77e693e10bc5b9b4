package pack_test

import (
	"context"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// wedge fills the half of a square that lies below its diagonal.
func wedge(side int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range y + 1 {
			img.SetNRGBA(x, y, color.NRGBA{R: 200, G: uint8(x), B: uint8(y), A: 255})
		}
	}
	return img
}

func polygonNames(sheet *plistfmt.Sheet) string {
	var names []string
	for _, f := range sheet.Frames {
		if f.Polygon != nil {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, " ")
}

// meshArea adds up the triangles, and counts the vertices. A quad has four.
func meshArea(frames []plistfmt.Frame) (area float64, vertices int) {
	for _, f := range frames {
		mesh := atlas.Mesh(f)
		if mesh == nil {
			area, vertices = area+float64(f.Rect.W*f.Rect.H), vertices+4
			continue
		}
		vertices += len(mesh.Vertices)
		for t := range slices.Chunk(mesh.Triangles, 3) {
			u, v := mesh.Vertices[t[1]].Sub(mesh.Vertices[t[0]]), mesh.Vertices[t[2]].Sub(mesh.Vertices[t[0]])
			area += float64(max(u.X*v.Y-u.Y*v.X, u.Y*v.X-u.X*v.Y)) / 2
		}
	}
	return area, vertices
}

func TestWhichFramesBecomePolygons(t *testing.T) {
	const animation = `<plist><dict><key>animations</key><dict><key>a</key><dict><key>delay</key><real>1</real><key>frames</key>
<array><string>open.png</string><string>shut.png</string></array></dict></dict></dict></plist>`
	otherAtlas := func(mesh bool, names ...string) func(*fixture) {
		return func(g *fixture) {
			var sprites []pack.Sprite
			for _, name := range names {
				sprites = append(sprites, pack.Sprite{Name: name, Image: wedge(50)})
			}
			save(g, sharedtest.Value(pack.Pack(g.Context(), sprites, "res/other.plist", pack.Options{Polygons: mesh})))
		}
	}
	file := func(path, text string) func(*fixture) { return func(g *fixture) { g.text(path, text) } }
	for name, c := range map[string]struct {
		wedges, boxes, want string
		game                func(*fixture)
	}{
		"only where it pays":      {"a.png", "b.png", "a.png", nil},
		"a series is of one kind": {"run_1.png", "run_02.png jump_1.png", "run_02.png run_1.png", nil},
		"@2x is no number":        {"a1@2x.png", "a2@2x.png b1@2x.png", "a1@2x.png a2@2x.png", nil},
		"so is an animation":      {"open.png", "shut.png b.png", "open.png shut.png", file("res/a.plist", animation)},
		"a nine-patch":            {"a.9.png b.png", "", "b.png", nil},
		"a frame without trim":    {"a_1.png a_2.png b.png", "", "b.png", func(g *fixture) { g.opts.NoTrim = []string{"a_1*"} }},
		"a timer, and its series": {"t_1.png t_2.png b.png", "", "b.png", file("res/main.lua", `cc.ProgressTimer:create(cc.Sprite:createWithSpriteFrameName("t_1.png"))`)},
		"a name that is built":    {"t_1.png b.png", "", "b.png", file("res/main.lua", `ccui.Scale9Sprite:createWithSpriteFrameName("t_" .. n .. ".png")`)},
		"a button":                {"ok.png b.png", "", "b.png", file("res/main.lua", `ccui.Button:create("ok.png", "", "", 1)`)},
		"a widget's picture": {"a.png b.png", "", "b.png", file("res/a.csd", `<GameFile><Content><Content>
<N ctype="ImageViewObjectData"><FileData Type="PlistSubImage" Path="a.png" Plist="new.plist"/></N>
<N ctype="SpriteObjectData"><FileData Type="PlistSubImage" Path="b.png" Plist="new.plist"/></N></Content></Content></GameFile>`)},
		"a sprite that is resized": {"a.png b.png", "", "b.png", file("res/main.lua", `local a = cc.Sprite:createWithSpriteFrameName("a.png")
a:setContentSize(cc.size(200, 20))
a:addChild(cc.Sprite:createWithSpriteFrameName("b.png"))`)},
		"a UI file's sprite that is resized": {"a.png b.png", "", "b.png", func(g *fixture) {
			g.text("res/a.csd", `<GameFile><Content><Content>
<N Name="rope" ctype="SpriteObjectData"><FileData Type="PlistSubImage" Path="a.png" Plist="new.plist"/></N></Content></Content></GameFile>`)
			g.text("res/main.cpp", `root->getChildByName("rope")->setContentSize(Size(200, 20));`)
		}},
		"a frame that is set later": {"open.png", "shut.png b.png", "open.png shut.png", file("res/main.lua", `door:setSpriteFrame("shut.png")`)},
		"a timer in an animation": {"open.png shut.png b.png", "", "b.png", func(g *fixture) {
			g.text("res/a.plist", animation)
			g.text("res/main.lua", `cc.ProgressTimer:create(cc.Sprite:createWithSpriteFrameName("shut.png"))`)
		}},
		"its own animations":      {"", "run_1.png run_2.png b.png", "run_1.png run_2.png", func(g *fixture) { g.opts.Animations = true }},
		"quads in another atlas":  {"run_1.png b.png", "", "b.png", otherAtlas(false, "run_2.png")},
		"meshes in another atlas": {"", "run_1.png b.png", "run_1.png", otherAtlas(true, "run_2.png")},
		"a variant with quads":    {"run_1.png", "", "run_1.png", otherAtlas(false, "run_1.png", "run_2.png")},
		"a format without alpha":  {"a.png", "", "", func(g *fixture) { g.opts.PixelFormat = texture.RGB565 }},
	} {
		t.Run(name, func(t *testing.T) {
			g := newFixture(t)
			if c.game != nil {
				c.game(g)
			}
			var sprites []pack.Sprite
			for name := range strings.FieldsSeq(c.wedges) {
				sprites = append(sprites, pack.Sprite{Name: name, Image: wedge(60)})
			}
			for name := range strings.FieldsSeq(c.boxes) {
				sprites = append(sprites, pack.Sprite{Name: name, Image: solid(30, 30, palette['R'])})
			}
			g.opts.Polygons = true
			for range 2 { // the second run finds the first one's output in the game
				r := sharedtest.Value(pack.Pack(t.Context(), sprites, "res/new.plist", g.opts))
				if got := polygonNames(save(t, r).Sheet); got != c.want {
					t.Errorf("the polygons are %q, want %q", got, c.want)
				}
			}
		})
	}
}

func TestPolygonsLookLikeTheirImages(t *testing.T) {
	t.Chdir(t.TempDir())
	sharedtest.Property(t, func(t *rapid.T) {
		side := rapid.IntRange(30, 50).Draw(t, "side")
		art := image.NewNRGBA(image.Rect(0, 0, side+rapid.IntRange(0, 30).Draw(t, "right"), side+rapid.IntRange(0, 9).Draw(t, "below")))
		copyTo := image.Pt(rapid.IntRange(0, 9).Draw(t, "x"), rapid.IntRange(0, 9).Draw(t, "y"))
		raster.Paste(art, copyTo, wedge(side))
		sprites := []pack.Sprite{{Name: "a_1.png", Image: art}, {Name: "a_2.png", Image: wedge(70)}, {Name: "a_3.png", Image: image.NewNRGBA(art.Rect)}}
		opts := pack.Options{Effort: pack.Fast, Scales: []float64{rapid.SampledFrom([]float64{1, 0.7}).Draw(t, "scale")}}
		quads := sharedtest.Value(pack.Pack(context.Background(), sprites, "a.plist", opts))
		opts.Polygons, opts.MaxVertices = true, rapid.IntRange(5, 12).Draw(t, "vertices")
		polygons := sharedtest.Value(pack.Pack(context.Background(), sprites, "a.plist", opts))

		sheet, _ := readPage(t, polygons, 0)
		plain, _ := readPage(t, quads, 0)
		if got := polygonNames(sheet); got != "a_1.png a_2.png a_3.png" {
			t.Fatalf("the polygons are %q", got)
		}
		looksOfResult(t, polygons).expect(t, looksOfResult(t, quads))
		before, _ := meshArea(plain.Frames)
		after, vertices := meshArea(sheet.Frames)
		if said := polygons.Pages[0].Polygons; said.Frames != 3 || said.VerticesAdded != vertices-12 || math.Abs(float64(said.PixelsSaved)-(before-after)) > 1.5 {
			t.Fatalf("the report says %+v of %d vertices and %g pixels less", said, vertices, before-after)
		}
	})
}

func TestRepackTracesPolygons(t *testing.T) {
	for _, side := range []int{60, 256} { // the larger fills its page, which keeps its layout
		g := newFixture(t)
		g.page = raster.Crop(wedge(side), g.page.Rect)
		size := plistfmt.Size{W: float32(side), H: float32(side)}
		g.sheet.Format, g.sheet.Frames = 2, []plistfmt.Frame{{Name: "a.png", Rect: plistfmt.Rect{W: size.W, H: size.H}, SourceSize: size}}
		g.plist("res/ui.plist", "ui.png")
		g.image("res/ui.png")
		g.opts.Polygons = true
		for range 2 {
			s := g.repack("")
			if got := polygonNames(open(t, "res/ui.plist").Sheet); got != "a.png" || s.Polygons.PixelsSaved < int64(side*side*4/10) {
				t.Errorf("the polygons are %q, and the report says %+v", got, s.Polygons)
			}
		}
	}
}

func TestOptionsThatRuleOutPolygonsOrAPalette(t *testing.T) {
	for want, opts := range map[string]pack.Options{
		"does not read polygon meshes": {Polygons: true, Engine: texture.Engine{Version: texture.Versions()[0]}},
		"format 2 holds no polygon":    {Polygons: true, PlistFormat: new(2)},
		"cannot be 3":                  {Polygons: true, MaxVertices: 3},
		"no frame may be trimmed":      {Polygons: true, NoTrim: []string{"*"}},
		"applies only to polygons":     {MaxVertices: 8},
		"colours cannot be 257":        {Colors: 257},
		"has no palette":               {Colors: 16, TextureFormat: pack.PVR},
		"rounded again":                {Colors: 16, PixelFormat: texture.RGBA4444},
	} {
		_, err := pack.Pack(t.Context(), nil, "a.plist", opts)
		expectError(t, err, want)
	}
}
