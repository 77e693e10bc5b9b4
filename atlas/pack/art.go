package pack

import (
	"cmp"
	"image"
	"math"
	"path"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// ArtOptions say how images become frames. A repack has no use for them.
type ArtOptions struct {
	// Skip, if set, tells which of the images in folders and globs to pass over.
	Skip func(path string) bool `json:"-"`

	// FolderNames starts a frame's name with the name of the folder that was given.
	FolderNames bool
	// NoExtension drops the image's extension from a frame's name.
	NoExtension bool
	// Prefix goes before each frame's name.
	Prefix string

	// TrimThreshold is the least alpha that trimming keeps, from 1 to 255. Zero is 1.
	TrimThreshold int
	// TrimMargin is how many pixels trimming leaves on each side, where the image has them.
	TrimMargin int
	Crop       Crop

	// Anchor is for the frames that have none. It runs from 0 to 1, y up.
	Anchor *plistfmt.Point
	// Anchors has the anchors of single images, by absolute path.
	Anchors map[string]plistfmt.Point

	// Animations adds a plist for the engine's AnimationCache, made of the frames that are numbered.
	Animations bool
	// FrameRate is the animations' frames a second. Zero is [DefaultFrameRate].
	FrameRate float64
}

// Crop says whether a frame takes the size that trimming leaves of it.
type Crop string

// The kinds of crop. With the zero value, a frame keeps the size of its image.
const (
	NoCrop         Crop = "none"
	CropFlush      Crop = "flush"         // as if the image had been cut
	CropKeepOffset Crop = "keep-position" // the picture stays where it was, from the frame's centre
)

// frameName turns an image's path below its folder, or its name in a manifest, into the name of its frame.
func (j *job) frameName(name, folder string) string {
	if j.FolderNames && folder != "" {
		name = path.Base(files.Slash(files.Abs(folder))) + "/" + name
	}
	if j.NoExtension && texture.HasExtension(name) {
		name = game.TrimImageExt(name)
	}
	return j.Prefix + name
}

// describe gives a new sprite its name and its anchor. The folder is the one that it was found through, if any.
func (j *job) describe(s *sprite, folder string) {
	ninePatch := s.namedNinePatch() && raster.HasMarkers(s.Pixels)
	if s.Frame.Name = j.frameName(s.Frame.Name, folder); ninePatch && !s.namedNinePatch() {
		j.notes.add(warning("the engine knows a nine-patch by the ending .9.png, so it would draw the markers").WithFix("keep the extension"), s.Frame.Name)
	}
	if s.aliasOf != "" {
		s.aliasOf = j.frameName(s.aliasOf, folder)
	}
	if len(j.Anchors) > 0 {
		if anchor, ok := j.Anchors[files.Abs(s.source)]; ok {
			s.Frame.Anchor = &anchor
		}
	}
	if a := cmp.Or(s.Frame.Anchor, j.Anchor); a != nil {
		s.Frame.Anchor = anchorAt(a.X, a.Y)
	}
}

// anchorAt rounds an anchor, since the engine reads only seven decimals.
func anchorAt(x, y float32) *plistfmt.Point {
	round := func(share float32) float32 { return float32(math.Round(float64(share)*1e7) / 1e7) }
	return &plistfmt.Point{X: round(x), Y: round(y)}
}

// trimBox is the part of a sprite's pixels that trimming keeps.
func (j *job) trimBox(s *sprite) image.Rectangle {
	box := s.visible()
	if j.TrimThreshold > 1 {
		box = reaching(s.Pixels, box, uint8(j.TrimThreshold))
	}
	if j.TrimMargin == 0 || box.Empty() {
		return box
	}
	untrimmed := image.Rectangle{Max: s.Frame.SourceSize.Pixels()}.Sub(s.Frame.Trim().Min)
	return box.Inset(-j.TrimMargin).Intersect(untrimmed).Union(box)
}

// reaching is the box around the pixels of area that have at least that alpha.
func reaching(pixels *image.NRGBA, area image.Rectangle, alpha uint8) (box image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row, first, last := raster.Row(pixels, area, y), 0, area.Dx()-1
		for first <= last && row[4*first+3] < alpha {
			first++
		}
		for last > first && row[4*last+3] < alpha {
			last--
		}
		if first <= last {
			box = box.Union(image.Rect(area.Min.X+first, y, area.Min.X+last+1, y+1))
		}
	}
	return box
}

// cropped gives each frame its trimmed size. An anchor stays on its point of the picture.
func (j *job) cropped(sprites []sprite) []sprite {
	if cmp.Or(j.Crop, NoCrop) == NoCrop {
		return sprites
	}
	sprites = slices.Clone(sprites)
	for i := range sprites {
		f := &sprites[i].Frame
		if f.Polygon != nil || f.SourceSize == f.Size() { // a mesh is placed by its vertices
			continue
		}
		was := *f
		if f.SourceSize = f.Size(); j.Crop == CropFlush {
			f.Offset = plistfmt.Point{}
		}
		if a := was.Anchor; a != nil { // the conversions forbid a fused multiply-add, which only some machines have
			f.Anchor = anchorAt(
				0.5+(float32((a.X-0.5)*was.SourceSize.W)-was.Offset.X+f.Offset.X)/f.SourceSize.W,
				0.5+(float32((a.Y-0.5)*was.SourceSize.H)-was.Offset.Y+f.Offset.Y)/f.SourceSize.H,
			)
		}
	}
	return sprites
}
