package pack

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Each fault stands for a mistake that packing might make.
func TestBuildCatchesFaults(t *testing.T) {
	for about, c := range map[string]struct {
		opts  Options
		fault func(p *page)
		want  string
	}{
		"none":              {Options{}, func(*page) {}, ""},
		"a moved frame":     {Options{}, func(p *page) { p.entries[0].frame.Rect.X-- }, "differs from its source"},
		"also in a JPEG":    {Options{TextureFormat: JPEG}, func(p *page) { p.entries[0].frame.Rect.X-- }, "differs from its source"},
		"half a pixel":      {Options{}, func(p *page) { p.entries[0].frame.Offset.Y += 0.5 }, "differs from its source"},
		"a lost anchor":     {Options{}, func(p *page) { p.entries[0].frame.Anchor = nil }, "differs from its source"},
		"another name":      {Options{}, func(p *page) { p.entries[0].frame.Name = "b" }, "differs from its source"},
		"another texture":   {Options{}, func(p *page) { p.encoded.File = blankFile(t, p.size) }, "other pixels"},
		"a damaged texture": {Options{}, func(p *page) { p.encoded.File = blankFile(t, p.size)[:40] }, "reading it back failed"},
	} {
		art := image.NewNRGBA(image.Rect(0, 0, 2, 2))
		art.SetNRGBA(1, 0, color.NRGBA{200, 0, 0, 255})
		art.SetNRGBA(0, 1, color.NRGBA{0, 200, 0, 255})
		plan := sharedtest.Value(PlanSprites(t.Context(), []Sprite{{Name: "a", Image: art, Anchor: &plistfmt.Point{}}}, "out.plist", c.opts))
		c.fault(&plan.layouts[0])
		_, err := plan.Build(t.Context())
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", about, err, c.want)
		}
	}
}

func blankFile(t *testing.T, size image.Point) []byte {
	return sharedtest.Value(texture.Encoding{}.Encode(t.Context(), image.NewNRGBA(image.Rectangle{Max: size}))).File
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(`{"version":1,"frames":[{"file":"a.png","name":{"base64":"suI="},"aliasOf":"b","sourceSize":[3,4],"offset":[0.5,0],` +
		`"anchor":[0,1],"mesh":{"vertices":[[0,0],[2,0],[0,2]],"uvs":[[0,0],[2,0],[0,2]],"triangles":[0,1,2]}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseManifest("m.json", data)
		if err != nil {
			return
		}
		for _, r := range m.Frames {
			s := newSprite("a", image.NewNRGBA(image.Rect(0, 0, 2, 2)))
			r.apply(&s)
			s.widenMeshThatClips()
		}
		written, err := m.encode()
		if err == nil {
			_, err = parseManifest("m.json", written)
		}
		if err != nil {
			t.Fatalf("what was read cannot be written and read again: %v", err)
		}
	})
}
