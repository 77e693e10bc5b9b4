package raster

import (
	"image"
	"image/color"
)

// Index returns the same pixels as indices into a palette, or nil if they have more than 256 colours.
// The palette starts with first, whether or not a pixel has that colour.
func Index(img *image.NRGBA, first color.NRGBA) *image.Paletted {
	out := image.NewPaletted(img.Rect, color.Palette{first})
	known := map[color.NRGBA]uint8{first: 0}
	last, index := first, uint8(0)
	for y := range img.Rect.Dy() {
		from, to := Row(img, img.Rect, img.Rect.Min.Y+y), out.Pix[y*out.Stride:][:img.Rect.Dx()]
		for x := range to {
			if c := (color.NRGBA{from[4*x], from[4*x+1], from[4*x+2], from[4*x+3]}); c != last {
				var ok bool
				if index, ok = known[c]; !ok {
					if len(out.Palette) == 256 {
						return nil
					}
					index, out.Palette = uint8(len(out.Palette)), append(out.Palette, c)
					known[c] = index
				}
				last = c
			}
			to[x] = index
		}
	}
	return out
}
