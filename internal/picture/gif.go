package picture

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"time"
)

// WriteGIF writes an animated GIF. Each frame has a palette of its own, and an
// opaque one holds only the pixels that changed, so that what stands still does
// not shimmer. GIF has no partial transparency: alpha is cut at one half.
func WriteGIF(w io.Writer, film Film) error {
	// Browsers play a delay below two hundredths of a second as a tenth.
	out := gif.GIF{Delay: film.ticks(10*time.Millisecond, 2)}
	var previous *image.NRGBA
	for i := range film.Delays {
		frame, err := film.Frame(i)
		if err != nil {
			return err
		}
		var kept *image.NRGBA
		switch {
		case previous == nil || !previous.Opaque():
		case frame.Opaque():
			kept, out.Disposal[i-1] = previous, gif.DisposalNone
		default:
			// Disposal clears only a frame's own rectangle, so that must be all.
			out.Image[i-1] = indexed(previous, nil)
		}
		out.Image = append(out.Image, indexed(frame, kept))
		out.Disposal = append(out.Disposal, gif.DisposalBackground)
		previous = frame
	}
	return gif.EncodeAll(w, &out)
}

// indexed reduces a frame to a palette. It leaves transparent the pixels that
// kept, the frame below it if there is one, already shows.
func indexed(frame, kept *image.NRGBA) *image.Paletted {
	area := frame.Rect
	if kept != nil {
		area = changed(kept, frame)
	}
	eachNew := func(visit func(c rgb, x, y int)) {
		eachPixel(frame, area, func(pixel []byte, x, y int) {
			if c := get(pixel); c.A >= 0x80 && (kept == nil || kept.NRGBAAt(x, y) != c) {
				visit(rgb{c.R, c.G, c.B}, x, y)
			}
		})
	}
	counts := map[rgb]int{}
	eachNew(func(c rgb, _, _ int) { counts[c]++ })
	colours, index := quantize(counts, 255)

	dst := image.NewPaletted(area, color.Palette{color.RGBA{}})
	for _, c := range colours {
		dst.Palette = append(dst.Palette, color.RGBA{R: c[0], G: c[1], B: c[2], A: 0xff})
	}
	eachNew(func(c rgb, x, y int) { dst.SetColorIndex(x, y, 1+index[c]) })
	return dst
}
