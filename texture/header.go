package texture

import (
	"fmt"

	"github.com/atlas/atlas/internal/limit"
)

// header is what a container says of itself.
type header struct {
	Info
	offset int64 // of the base level's texels
	// rowAlign is the multiple that rows are padded to, if any.
	rowAlign int
	// opaque says that the alpha channel is mere padding.
	opaque bool
	// leastSize is the smallest that a whole file with this header can be,
	// where that does not follow from offset.
	leastSize int64
}

// baseEnd is where the base level's texels end.
func (h header) baseEnd() int64 {
	if h.Format.Compressed() {
		return h.offset + h.Format.Bytes(h.Width, h.Height, 1)
	}
	return h.offset + int64(h.stride())*int64(h.Height)
}

// stride is the distance between the rows of an uncompressed base level.
func (h header) stride() int {
	align := max(h.rowAlign, 1)
	return ceilDiv(h.Width*h.Format.row().block.bytes, align) * align
}

// likelySize is more than an exporter writes for such a header, with 16-bit
// channels, mip levels and metadata.
func (h header) likelySize() int64 { return 3*h.Format.Bytes(h.Width, h.Height, 1) + 1<<20 }

// maxLevels is the size of the engine's array of mip levels (CCImage.h).
const maxLevels = 16

func (h header) check(size int64) error {
	if err := checkSize(h.Width, h.Height); err != nil {
		return err
	}
	if h.Levels > maxLevels {
		return fmt.Errorf("it claims %d mip levels, and the engine holds at most %d", h.Levels, maxLevels)
	}
	need := h.leastSize
	if h.Container.row().decode == nil {
		need = max(need, h.baseEnd(), h.offset+h.Format.Bytes(h.Width, h.Height, h.Levels))
	}
	if size < need {
		return fmt.Errorf("%w: %dx%d %s needs at least %d bytes, and there are %d", errTruncated, h.Width, h.Height, h.Format, need, size)
	}
	return nil
}

func checkSize(width, height int) error {
	switch {
	case width <= 0 || height <= 0:
		return fmt.Errorf("its size is %dx%d", width, height)
	case width > limit.ImageSide || height > limit.ImageSide:
		return fmt.Errorf("%w: %dx%d, where the limit is %d on a side", ErrTooLarge, width, height, limit.ImageSide)
	}
	return nil
}

// checkFlat refuses what holds more than one picture.
func checkFlat(depth, layers, faces uint32) error {
	switch {
	case depth > 1:
		return unsupported("3D texture")
	case layers > 1:
		return unsupported("texture array")
	case faces > 1:
		return unsupported("cube map")
	}
	return nil
}
