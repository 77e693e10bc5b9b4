package texture

import (
	"image"
	"math"

	"github.com/atlas/atlas/internal/raster"
)

// Loss is how far an image is from its source, as it reaches the screen.
type Loss struct {
	// SquaredError is summed over colour times alpha, and alpha, of every pixel, so that haze round a sprite counts.
	SquaredError float64
	// Visible counts the pixels of the source that are not clear.
	Visible int64
}

// Add returns the loss of two areas together.
func (l Loss) Add(other Loss) Loss {
	return Loss{l.SquaredError + other.SquaredError, l.Visible + other.Visible}
}

// PSNR is the quality in decibels, or +Inf if nothing is lost. Empty space does not raise it.
func (l Loss) PSNR() float64 {
	return 10 * math.Log10(255*255*4*float64(max(l.Visible, 1))/l.SquaredError)
}

// FromPixels makes an Image of pixels with straight alpha, which it shares.
func FromPixels(pixels *image.NRGBA) *Image {
	size := pixels.Rect.Size()
	return &Image{Info: Info{Width: size.X, Height: size.Y, Format: RGBA8888, Levels: 1}, Pixels: pixels}
}

// Compare measures result against source within r. Either may be premultiplied.
func Compare(source, result *Image, r image.Rectangle) (loss Loss) {
	r = r.Intersect(source.Pixels.Rect).Intersect(result.Pixels.Rect)
	// A colour's factor is its alpha, or 255 if it has been multiplied already.
	var sourceFloor, resultFloor byte
	if source.Premultiplied {
		sourceFloor = 255
	}
	if result.Premultiplied {
		resultFloor = 255
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		var sum int64
		want, got := raster.Row(source.Pixels, r, y), raster.Row(result.Pixels, r, y)
		for ; len(want) >= 4 && len(got) >= 4; want, got = want[4:], got[4:] {
			a, b := int64(want[3]|sourceFloor), int64(got[3]|resultFloor)
			if a|b == 0 {
				continue
			}
			red, green, blue := int64(want[0])*a-int64(got[0])*b, int64(want[1])*a-int64(got[1])*b, int64(want[2])*a-int64(got[2])*b
			alpha := 255 * (int64(want[3]) - int64(got[3]))
			sum += red*red + green*green + blue*blue + alpha*alpha
			loss.Visible += int64(min(want[3], 1))
		}
		loss.SquaredError += float64(sum) / (255 * 255)
	}
	return loss
}
