package gallery

import (
	"bytes"
	"compress/flate"
	"image"
	"image/draw"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

const (
	thumbnailSide = 192
	// Frames' thumbnails share pictures of this size: few files, and little to load for one frame.
	stripWidth, stripHeight = 1024, 400
	// Smaller pictures are often alike by chance. The rule duplicate-art passes them too.
	leastCopiedPixels = 64
)

// drawTexture saves a file's picture and thumbnail, and returns the picture, or nil
// if there is none. It decodes the texture unless it is given its pixels.
func (b *builder) drawTexture(f *File, decoded *texture.Image) *image.NRGBA {
	t := &f.Texture
	if decoded == nil {
		if decoded, f.fault = texture.Decode(t.source, b.game.Key); f.fault != nil {
			return nil
		}
	}
	if decoded.LacksLevels() {
		f.fault = diag.Errorf("", 0, "its mip levels stop short of 1x1, so the GPU draws it black").WithFix("export it with every mip level, or with none")
	}
	page := decoded.Pixels
	if !drawnAsStored(decoded.Info, t.upload) {
		page = asDrawn(decoded, t.upload)
	} else if data, ext := forBrowser(decoded.Info); data != nil {
		t.Picture = b.out.save(data, ext)
	}
	if t.Picture == "" {
		t.Picture = b.savePNG(page)
	}
	small := shrink(page)
	if f.Thumbnail = (&Thumbnail{t.Picture, boxOf(small.Rect)}); small != page {
		f.Thumbnail.Picture = b.savePNG(small)
	}
	return page
}

// drawnAsStored reports whether the engine shows a file as an image viewer would.
func drawnAsStored(info texture.Info, up texture.Upload) bool {
	return (info.Container == texture.PNG || info.Container == texture.JPEG) && !info.Premultiplied && !info.CgBI &&
		(up.Format == info.Format || up.Format == texture.RGBA8888)
}

// asDrawn returns, with straight alpha, what a sprite of the whole texture puts on the screen.
func asDrawn(decoded *texture.Image, up texture.Upload) *image.NRGBA {
	page := (*image.NRGBA)(decoded.Sampled(up))
	switch {
	case decoded.LacksLevels():
		draw.Draw(page, page.Rect, image.Black, image.Point{}, draw.Src)
	case up.Premultiplied || up.ShaderMultiplies:
		texture.Unpremultiply(page)
	}
	return page
}

// forBrowser returns a PNG's or a JPEG's own bytes, which spares encoding it again. A browser obeys
// colour profiles and EXIF, and the engine does not, so a PNG loses those, and such a JPEG gives nil.
func forBrowser(info texture.Info) (data []byte, ext string) {
	file, err := files.Read(info.Path, limit.TextureBytes)
	switch {
	case err != nil || info.Wrapper != texture.Bare:
		return nil, ""
	case info.Container == texture.JPEG && (info.Orientation != 0 || bytes.Contains(file, []byte("ICC_PROFILE\x00"))):
		return nil, ""
	case info.Container == texture.JPEG:
		return file, ".jpg"
	}
	data = []byte(pngfile.Magic)
	for name, chunk := range pngfile.Chunks(file) {
		if name == "IHDR" || name == "PLTE" || name == "tRNS" || name == "IDAT" {
			data = append(data, chunk...)
		}
	}
	return append(data, pngfile.End...), ".png"
}

func (b *builder) savePNG(img *image.NRGBA) string {
	picture := pngfile.Picture{Pix: img.Pix, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: 4}
	return b.out.save(pngfile.Encode(picture, pngfile.Options{Level: flate.BestSpeed}), ".png")
}

// shrink returns img itself if it is no larger than a thumbnail.
func shrink(img *image.NRGBA) *image.NRGBA {
	size := img.Rect.Size()
	longest := max(size.X, size.Y)
	if longest <= thumbnailSide {
		return img
	}
	return raster.Scale(img, size, image.Pt(max(1, size.X*thumbnailSide/longest), max(1, size.Y*thumbnailSide/longest)), false)
}

func hashVisible(img *image.NRGBA) uint64 {
	d := atlas.Drawing{Pixels: img}.Trimmed()
	if raster.Area(d.Pixels.Rect.Size()) < leastCopiedPixels {
		return 0
	}
	return d.Hash()
}

// drawFrames lays the frames' thumbnails in rows, on as many pictures as they need.
func (b *builder) drawFrames(frames []Frame, sources []plistfmt.Frame, page *image.NRGBA) {
	const gap = 2 // so that a browser's filtering does not reach a neighbour
	var (
		strip   = image.NewNRGBA(image.Rect(0, 0, stripWidth, stripHeight))
		at      image.Point
		used    image.Rectangle
		waiting []*Thumbnail
	)
	flush := func() {
		if len(waiting) > 0 {
			picture := b.savePNG(raster.Crop(strip, used))
			for _, thumbnail := range waiting {
				thumbnail.Picture = picture
			}
		}
		clear(strip.Pix)
		at, used, waiting = image.Point{}, image.Rectangle{}, nil
	}
	defer flush()

	type region struct {
		rect    Box
		rotated bool
	}
	quads := map[region]*Art{}
	// Sound frames cover their page about once. A damaged plist may cover it thousands of times.
	budget := 8*raster.Area(page.Rect.Size()) + 1<<24
	for i := range frames {
		f := &frames[i]
		if same := quads[region{f.Rect, f.Rotated}]; same != nil && f.Triangles == nil {
			f.Thumbnail, f.hash = same.Thumbnail, same.hash
			continue
		}
		area := raster.Area(image.Pt(f.Rect[2], f.Rect[3]))
		if area <= 0 || area > budget {
			continue
		}
		cut, err := atlas.Cut(page, sources[i])
		if err != nil || cut.Rect.Empty() {
			continue // it has a finding
		}
		budget -= area
		small := shrink(cut)
		if at.X+small.Rect.Dx() > stripWidth {
			at = image.Pt(0, used.Max.Y+gap)
		}
		if at.Y+small.Rect.Dy() > stripHeight {
			flush()
		}
		raster.Paste(strip, at, small)
		placed := small.Rect.Add(at)
		f.Thumbnail, f.hash = &Thumbnail{Box: boxOf(placed)}, hashVisible(cut)
		at.X, used, waiting = placed.Max.X+gap, used.Union(placed), append(waiting, f.Thumbnail)
		if f.Triangles == nil {
			quads[region{f.Rect, f.Rotated}] = &f.Art
		}
	}
}
