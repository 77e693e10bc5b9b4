package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A snapshot is what is remembered of one atlas. It holds no pixels, so that a
// whole game fits in memory.
type snapshot struct {
	// key is the atlas's place in its tree. Atlases with one key are versions of each other.
	key string

	path    string
	err     error // why it could not be read
	texture Texture
	upload  texture.Upload
	frames  []*frame // in natural order
}

// A frame is one name that the game can ask for: an alias counts as one too.
type frame struct {
	name  string
	plist *snapshot
	fingerprint
}

type fingerprint struct {
	// Frames with equal exact sums draw the same. Equal looks say so only as
	// far as premultiplied colours show, but hold across kinds of texture.
	exact, look     uint64
	size            plistfmt.Size
	trim            [4]float32
	meshed, rotated bool
}

// snapshot decodes an atlas and fingerprints its frames.
func (c *comparer) snapshot(a *atlas.Atlas, key string) *snapshot {
	p, err := c.decode(a)
	if err != nil {
		return &snapshot{key: key, path: a.Path, err: err}
	}
	prints := make([]fingerprint, len(a.Sheet.Frames))
	for i, f := range a.Sheet.Frames {
		drawing, err := p.drawing(f)
		if err != nil {
			return &snapshot{key: key, path: a.Path, err: err}
		}
		prints[i] = newFingerprint(drawing)
	}
	upload := a.Upload(c.game.Engine)
	s := &snapshot{key: key, path: a.Path, upload: upload, texture: Texture{
		Path: a.TexturePath, Width: a.Texture.Width, Height: a.Texture.Height, PixelFormat: upload.Format, Bytes: upload.Bytes,
	}}
	for _, name := range slices.SortedFunc(maps.Keys(p.names), pick.Compare) {
		s.frames = append(s.frames, &frame{name: name, plist: s, fingerprint: prints[p.names[name]]})
	}
	return s
}

// newFingerprint uses up the drawing's pixels.
func newFingerprint(d atlas.Drawing) fingerprint {
	drawn := atlas.AsDrawn(d.Frame)
	origin := drawn.TrimOrigin()
	f := fingerprint{
		size: drawn.SourceSize, trim: [4]float32{origin.X + 0, origin.Y + 0, drawn.Rect.W, drawn.Rect.H},
		meshed: drawn.Polygon != nil, rotated: drawn.Rotated,
	}
	d = d.Trimmed()
	geometry := fmt.Sprint(f.size, d.Frame.Anchor)
	if mesh := d.Frame.Polygon; mesh != nil {
		geometry += fmt.Sprint(mesh.Vertices, mesh.Triangles)
	}
	if !d.Pixels.Rect.Empty() {
		geometry += fmt.Sprint(d.Pixels.Rect.Size(), d.Frame.TrimOrigin())
	}
	sum := func() uint64 { return xxhash.Sum64(fmt.Append(nil, geometry, d.Premultiplied, d.Hash())) }
	f.exact = sum()
	if f.look = f.exact; !d.Premultiplied {
		texture.Premultiply(d.Pixels)
		d.Premultiplied = true
		f.look = sum()
	}
	return f
}
