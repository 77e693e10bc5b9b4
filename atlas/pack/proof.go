package pack

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A proof holds what a page's files must say when they are read as any others are.
type proof struct {
	target  target
	entries []entry
	painted *image.NRGBA
	reduced *image.NRGBA // painted, in the target's pixel format
}

// check has two steps, so that a lossy format cannot hide a misplaced frame.
// The plist must cut each sprite exactly from the painted page. The texture
// must then be that page, or have its distance from it measured.
func (p proof) check(plist []byte, file *texture.Encoded) (info texture.Info, largestError int, err error) {
	var (
		sheet   *plistfmt.Sheet
		decoded *texture.Image
	)
	steps := []func() error{ // side by side, since neither reader can use a second core
		func() (err error) { sheet, err = p.checkPlist(plist); return err },
		func() (err error) { decoded, err = p.checkTexture(file); return err },
	}
	if err := parallel.Try(len(steps), func(i int) error { return steps[i]() }); err != nil {
		return info, 0, err
	}
	drawn := p.drawn(decoded, sheet)
	if drawn.Pixels == p.painted {
		return decoded.Info, 0, nil
	}
	losses := make([]int, len(p.entries)+1)
	err = parallel.Try(len(p.entries), func(i int) error {
		d, err := compareCut(p.entries[i].sprite, sheet.Frames[i], drawn)
		losses[i] = d.Largest
		return err
	})
	return decoded.Info, slices.Max(losses), err
}

func (p proof) checkPlist(plist []byte) (*plistfmt.Sheet, error) {
	sheet, err := plistfmt.Parse("the plist", plist)
	if err != nil {
		return nil, err
	}
	if len(sheet.Frames) != len(p.entries) {
		return nil, fmt.Errorf("it has %d frames of %d", len(sheet.Frames), len(p.entries))
	}
	return sheet, parallel.Try(len(p.entries), func(i int) error {
		want, frame := p.entries[i].sprite, sheet.Frames[i]
		d, err := compareCut(want, frame, atlas.Drawing{Pixels: p.painted, Premultiplied: p.target.Premultiplied})
		if err == nil && (d != atlas.Difference{} || frame.Name != want.Frame.Name || !slices.Equal(frame.Aliases, want.Frame.Aliases)) {
			return fmt.Errorf("frame %q differs from its source in %s", want.Frame.Name, want.source)
		}
		return err
	})
}

func (p proof) checkTexture(file *texture.Encoded) (*texture.Image, error) {
	decoded, err := file.Decode(p.target.Key)
	switch {
	case err != nil:
		return nil, err
	case decoded.Pixels.Rect != p.painted.Rect || decoded.Premultiplied != p.target.Premultiplied:
		return nil, errors.New("the texture has another size or another kind of alpha")
	case p.target.exact() && !bytes.Equal(decoded.Pixels.Pix, p.reduced.Pix):
		return nil, errors.New("the texture has other pixels")
	}
	return decoded, nil
}

// drawn is the page as the game gets it. A PNG or a JPEG takes on a smaller
// pixel format only as the engine loads it.
func (p proof) drawn(decoded *texture.Image, sheet *plistfmt.Sheet) atlas.Drawing {
	upload := texture.Engine{}.Upload(decoded.Info, sheet.Metadata.PixelFormat)
	switch {
	case upload.Format == p.target.Format && upload.Format != decoded.Format:
		return atlas.Drawing{Pixels: (*image.NRGBA)(decoded.Sampled(upload)), Premultiplied: upload.Premultiplied}
	case p.target.exact():
		return atlas.Drawing{Pixels: p.reduced, Premultiplied: decoded.Premultiplied}
	}
	return atlas.Drawing{Pixels: decoded.Pixels, Premultiplied: decoded.Premultiplied}
}

func compareCut(want *sprite, frame plistfmt.Frame, page atlas.Drawing) (atlas.Difference, error) {
	cut, err := atlas.Cut(page.Pixels, frame)
	if err != nil {
		return atlas.Difference{}, err
	}
	return atlas.Compare(want.Drawing, atlas.Drawing{Frame: frame, Pixels: cut, Premultiplied: page.Premultiplied}), nil
}
