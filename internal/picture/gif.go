package picture

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"time"

	"github.com/atlas/atlas/internal/palette"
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
	fresh := image.NewNRGBA(area)
	eachPixel(frame, area, func(pixel []byte, x, y int) {
		if c := get(pixel); c.A >= 0x80 && (kept == nil || kept.NRGBAAt(x, y) != c) {
			fresh.SetNRGBA(x, y, color.NRGBA{R: c.R, G: c.G, B: c.B, A: 0xff})
		}
	})
	return palette.Reduce(fresh, palette.Options{Colors: palette.MaxColors, Quick: true}) // dithering would crawl from frame to frame
}
