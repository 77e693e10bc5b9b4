package pack

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Verify returns the page's plist file, once it has read that back and found that
// each frame cuts its sprite exactly out of Pixels. This comes before the texture
// is encoded, so that a lossy format cannot hide a misplaced frame.
func (r *Rendering) Verify() (plist []byte, err error) {
	if plist, err = r.Sheet.Encode(); err != nil {
		return nil, diag.At(r.path, 0, err)
	}
	sheet, err := plistfmt.Parse("the plist", plist)
	if err != nil {
		return nil, notReadBack(r.path, err)
	}
	if len(sheet.Frames) != len(r.entries) {
		return nil, notReadBack(r.path, fmt.Errorf("it has %d frames of %d", len(sheet.Frames), len(r.entries)))
	}
	err = parallel.Try(len(r.entries), func(i int) error {
		want, frame := r.entries[i].sprite, sheet.Frames[i]
		got, err := cut(r.page(), frame)
		if err == nil && (atlas.Compare(want.Drawing, got) != atlas.Difference{} ||
			frame.Name != want.Frame.Name || !slices.Equal(frame.Aliases, want.Frame.Aliases)) {
			return fmt.Errorf("frame %q differs from its source in %s", want.Frame.Name, want.source)
		}
		return err
	})
	if err != nil {
		return nil, notReadBack(r.path, err)
	}
	return plist, nil
}

func (r *Rendering) page() atlas.Drawing {
	return atlas.Drawing{Pixels: r.Pixels, Premultiplied: r.Premultiplied}
}

func notReadBack(path string, err error) error {
	return diag.Errorf(path, 0, "reading it back failed, so nothing is written: %w", err)
}

// readBack checks that a texture file holds the reduced page, and measures how far
// the frames, as the game gets them, are from those that were rendered.
func (t target) readBack(r *Rendering, reduced *image.NRGBA, file texture.Encoded) (info texture.Info, largestError int, err error) {
	decoded, err := file.Decode(t.Key)
	switch {
	case err != nil:
		return info, 0, err
	case decoded.Pixels.Rect != reduced.Rect || decoded.Premultiplied != t.Premultiplied:
		return info, 0, errors.New("the texture has another size or another kind of alpha")
	case t.exact() && !bytes.Equal(decoded.Pixels.Pix, reduced.Pix):
		return info, 0, errors.New("the texture has other pixels")
	}
	loaded := atlas.Drawing{Pixels: decoded.Pixels, Premultiplied: decoded.Premultiplied}
	// A PNG or a JPEG takes on a smaller pixel format only as the engine loads it.
	if upload := (texture.Engine{}).Upload(decoded.Info, t.uploadAs); upload.Format == t.Format && upload.Format != decoded.Format {
		loaded = atlas.Drawing{Pixels: (*image.NRGBA)(decoded.Sampled(upload)), Premultiplied: upload.Premultiplied}
	} else if t.exact() && reduced == r.Pixels {
		return decoded.Info, 0, nil
	}
	errs := make([]int, len(r.Sheet.Frames)+1)
	err = parallel.Try(len(r.Sheet.Frames), func(i int) error {
		want, err := cut(r.page(), r.Sheet.Frames[i])
		if err != nil {
			return err
		}
		got, err := cut(loaded, r.Sheet.Frames[i])
		if err == nil {
			errs[i] = atlas.Compare(want, got).Largest
		}
		return err
	})
	return decoded.Info, slices.Max(errs), err
}

func cut(page atlas.Drawing, frame plistfmt.Frame) (atlas.Drawing, error) {
	pixels, err := atlas.Cut(page.Pixels, frame)
	return atlas.Drawing{Frame: frame, Pixels: pixels, Premultiplied: page.Premultiplied}, err
}
