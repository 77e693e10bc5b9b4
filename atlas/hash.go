package atlas

import (
	"image"

	"github.com/cespare/xxhash/v2"

	"github.com/atlas/atlas/internal/raster"
)

// Hash is the same for drawings whose pixels have the same size and look the same: the
// straight colour of a wholly transparent pixel does not count. Nor does the frame. Hash
// the [Drawing.Trimmed] drawing to find the same art however far it is trimmed.
func (d Drawing) Hash() uint64 {
	r := d.Pixels.Rect
	hash := xxhash.NewWithSeed(uint64(r.Dx()))
	row := image.NewNRGBA(image.Rect(0, 0, r.Dx(), 1))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(row.Pix, raster.Row(d.Pixels, r, y))
		if !d.Premultiplied {
			raster.ClearHidden(row)
		}
		_, _ = hash.Write(row.Pix) // it cannot fail
	}
	return hash.Sum64()
}
