package etc

import (
	"context"
	"encoding/binary"
	"image"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture/internal/blocks"
)

// Format is what Encode writes.
type Format uint8

// The formats.
const (
	ETC1     Format = iota
	ETC1Twin        // with alpha as a second, grey ETC1 image
	ETC2RGB
	ETC2RGBA
)

// An Effort says how widely the encoder searches.
type Effort struct {
	// below and above are how many tables are tried on each side of the one that fits a half's range.
	below, above int
	// starts is how many brightnesses each table's base colour starts from.
	starts int
	// rounds is how often a base colour may be moved to the middle of its texels.
	rounds int
	// margin is how far, in 16ths, an estimate may exceed the best so far and still be followed up.
	margin int
	// thorough tries both precisions of every half, and each colour's neighbours.
	thorough bool
	// goodEnough is the squared error of a texel under which ETC2's T and H modes are not tried.
	goodEnough int
	// reach is how far the distance of T and H, and EAC's multiplier and base, stray from those that fit the range.
	reach int
}

// The efforts.
var (
	Fast   = Effort{below: 0, above: 2, starts: 1, rounds: 1, margin: 14, goodEnough: 100, reach: 0}
	Normal = Effort{below: 0, above: 4, starts: 3, rounds: 2, margin: 26, goodEnough: 30, reach: 1}
	Best   = Effort{below: 2, above: 7, starts: 7, rounds: 6, margin: 64, thorough: true, goodEnough: 0, reach: 3}
)

// Options say what Encode makes.
type Options struct {
	Format Format
	Effort Effort
	// Premultiplied says that the colours are multiplied by alpha already, and are drawn as they are.
	Premultiplied bool
}

// Encode returns the blocks of img, which starts at (0, 0), and those of its twin
// for ETC1Twin. Clear pixels stay clear, and opaque ones opaque. It stops early if ctx ends.
func Encode(ctx context.Context, img *image.NRGBA, o Options) (texels, twin []byte) {
	columns, rows := (img.Rect.Dx()+3)/4, (img.Rect.Dy()+3)/4
	blockBytes := 8
	if o.Format == ETC2RGBA {
		blockBytes = 16
	}
	texels = make([]byte, columns*rows*blockBytes)
	if o.Format == ETC1Twin {
		twin = make([]byte, len(texels))
	}
	parallel.Each(rows, func(row int) {
		if ctx.Err() != nil {
			return
		}
		var (
			e             = encoder{Options: o, img: img}
			previous      source
			colour, alpha word
		)
		for column := range columns {
			if e.read(4*column, 4*row); column == 0 || e.source != previous {
				colour, alpha = e.block()
				previous = e.source
			}
			at := (row*columns + column) * blockBytes
			binary.BigEndian.PutUint64(texels[at+blockBytes-8:], uint64(colour))
			switch o.Format {
			case ETC2RGBA:
				binary.BigEndian.PutUint64(texels[at:], uint64(alpha))
			case ETC1Twin:
				binary.BigEndian.PutUint64(twin[at:], uint64(alpha))
			default:
			}
		}
	})
	return texels, twin
}

// An encoder works on one block at a time. Its arrays go column by column, as a block's indices do.
type encoder struct {
	Options
	img *image.NRGBA
	source
	texels [16]texel
}

func (e *encoder) hasAlpha() bool { return e.Format == ETC1Twin || e.Format == ETC2RGBA }

func (e *encoder) block() (colour, alpha word) {
	var (
		levels  alphaCode
		decoded = e.alpha
	)
	switch e.Format {
	case ETC1Twin:
		levels = encodeGrey(&e.alpha)
	case ETC2RGBA:
		levels = encodeEAC(&e.alpha, e.Effort.reach)
	default:
		e.aim(&decoded)
		return e.colour(), 0
	}
	indices := levels.nearest(&e.alpha)
	for i, index := range indices {
		decoded[i] = levels.of(i)[index]
	}
	e.aim(&decoded)
	colour = e.colour()
	if !e.Premultiplied && e.translucent() {
		e.matchAlpha(&indices, &levels, colour)
	}
	return colour, levels.pack(&indices)
}

// colour encodes the texels in the mode that suits them best.
func (e *encoder) colour() word {
	var whole group
	whole.gather(&e.texels, everyTexel, e.black)
	if whole.count == 0 {
		return blackBlock
	}
	best := e.halves(&whole)
	if e.Format == ETC1 || e.Format == ETC1Twin || best.err == 0 {
		return best.word
	}
	if e.black == 0 {
		best.keep(planar(&e.texels))
	}
	if best.err > e.Effort.goodEnough*whole.weight {
		e.twoColours(&whole, &best)
	}
	return best.word
}

// blackBlock has black base colours, and every index at the darkest shade.
const blackBlock word = 0xffffffff

// A candidate is a block and its weighted squared error.
type candidate struct {
	word word
	err  int
}

// worst is more than any block's error, and twice it fits 32 bits.
const worst = 1<<30 - 1

func (c *candidate) keep(other candidate) {
	if other.err < c.err {
		*c = other
	}
}

// matchAlpha chooses the alpha of each translucent texel again, now that its
// colour is known: another level may bring their product nearer.
func (e *encoder) matchAlpha(indices *[16]uint8, levels *alphaCode, colour word) {
	var decoded [16]blocks.Colour
	colour.decode(decoded[:])
	for i, a := range e.alpha {
		if a == 0 || a == 255 {
			continue
		}
		want, got := rgbOf(e.colours[i]), rgbOf(decoded[i&3<<2|i>>2])
		// The error is a parabola in the level, with its lowest point here.
		const opaque = 255 * 255
		ideal := int(a) * (want.dot(got) + opaque) / (got.dot(got) + opaque)
		indices[i] = nearestLevel(levels.of(i), ideal)
	}
}
