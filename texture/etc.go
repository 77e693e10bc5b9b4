package texture

import (
	"context"
	"image"

	"github.com/atlas/atlas/texture/internal/etc"
)

var etcEfforts = [...]etc.Effort{Fast: etc.Fast, Normal: etc.Normal, Best: etc.Best}

func etcEncoder(format etc.Format) encoder {
	return func(ctx context.Context, img *image.NRGBA, e Encoding, _ image.Point) (texels, twin []byte, err error) {
		o := etc.Options{Format: format, Effort: etcEfforts[e.Effort], Premultiplied: e.writesPremultiplied()}
		if e.writesTwin() {
			o.Format = etc.ETC1Twin
		}
		texels, twin = etc.Encode(ctx, img, o)
		return texels, twin, ctx.Err()
	}
}
