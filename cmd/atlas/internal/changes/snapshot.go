package changes

import (
	"crypto/sha256"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Snapshot is what is remembered of one atlas. It holds no pixels, so that a
// whole game fits in memory.
type Snapshot struct {
	// Key is the atlas's place in its tree. Atlases with one key are versions of each other.
	Key string

	path    string
	texture Texture
	frames  []*frame // in natural order
}

// A frame is one name that the game can ask for: an alias counts as one too.
type frame struct {
	name string
	home *Snapshot
	fingerprint
}

type fingerprint struct {
	// Frames with equal exact sums draw the same. Equal looks say so only as
	// far as premultiplied colours show, but hold across kinds of texture.
	exact, look [16]byte
	size        plistfmt.Size
	meshed      bool
}

// Take decodes an atlas and fingerprints its frames.
func (c *Comparer) Take(a *atlas.Atlas, key string) (*Snapshot, error) {
	p, err := c.decode(a)
	if err != nil {
		return nil, err
	}
	prints := make([]fingerprint, len(a.Sheet.Frames))
	for i, f := range a.Sheet.Frames {
		drawing, err := p.drawing(f)
		if err != nil {
			return nil, err
		}
		prints[i] = newFingerprint(drawing)
	}
	upload := a.Upload(c.Game.Engine)
	s := &Snapshot{Key: key, path: a.Path, texture: Texture{
		Path: a.TexturePath, Width: a.Texture.Width, Height: a.Texture.Height, PixelFormat: upload.Format, Bytes: upload.Bytes,
	}}
	for _, name := range slices.SortedFunc(maps.Keys(p.names), pick.Compare) {
		s.frames = append(s.frames, &frame{name: name, home: s, fingerprint: prints[p.names[name]]})
	}
	return s, nil
}

// newFingerprint uses up the drawing's pixels.
func newFingerprint(d atlas.Drawing) fingerprint {
	d = d.Trimmed()
	f := fingerprint{size: d.Frame.SourceSize, meshed: d.Frame.Polygon != nil}
	geometry := fmt.Sprint(f.size, d.Frame.Anchor)
	if mesh := d.Frame.Polygon; mesh != nil {
		geometry += fmt.Sprint(mesh.Vertices, mesh.Triangles)
	}
	if !d.Pixels.Rect.Empty() {
		geometry += fmt.Sprint(d.Pixels.Rect.Size(), d.Frame.TrimOrigin())
	}
	if d.Premultiplied {
		f.look = sum(geometry, d.Pixels)
		f.exact = f.look
		return f
	}
	raster.ClearHidden(d.Pixels)
	f.exact = sum(geometry+"straight", d.Pixels)
	texture.Premultiply(d.Pixels)
	f.look = sum(geometry, d.Pixels)
	return f
}

func sum(geometry string, pixels *image.NRGBA) [16]byte {
	hash := sha256.New()
	fmt.Fprintln(hash, geometry)
	for y := pixels.Rect.Min.Y; y < pixels.Rect.Max.Y; y++ {
		hash.Write(raster.Row(pixels, pixels.Rect, y))
	}
	return [16]byte(hash.Sum(nil))
}
