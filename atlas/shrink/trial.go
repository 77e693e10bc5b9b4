package shrink

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// A trial is how a candidate turned out.
type trial struct {
	quality
	dithered bool
	encoded  texture.Encoded // only if it meets the goal

	cause  Cause // empty if it does
	reason string
}

// A judge tries candidates on one page.
type judge struct {
	*page
	goal
	cells func() *cells
	astc  *trial // of [firstASTC]
}

func newJudge(p *page, g goal) *judge {
	return &judge{page: p, goal: g, cells: sync.OnceValue(func() *cells { return cellsOf(p.Image, nil) })}
}

func (j *judge) try(ctx context.Context, c candidate) (trial, error) {
	switch {
	case c.encoding.Container == texture.ASTC && j.format == 0:
		return j.tryASTC(ctx, c)
	case c.Compressed():
		return j.compress(ctx, c)
	}
	return j.reduce(ctx, c)
}

// firstASTC is the block that most art ends with, or near.
const firstASTC = texture.ASTC6x6

// tryASTC tries a middling block first, and from its grade rules out the others
// that have no hope. Each call of astcenc costs much, however small the image.
func (j *judge) tryASTC(ctx context.Context, c candidate) (trial, error) {
	const leastLoss, mostGain = 4, 10 // decibels, as the bits are halved or doubled
	if j.astc == nil {
		first := c
		first.PixelFormat, first.encoding.Format = firstASTC, firstASTC
		t, err := j.compress(ctx, first)
		if err != nil {
			return t, err
		}
		j.astc = &t
	}
	if c.PixelFormat == firstASTC {
		return *j.astc, nil
	}
	doublings := math.Log2(float64(raster.Area(firstASTC.Block())) / float64(raster.Area(c.Block())))
	if hope := j.astc.grade() + max(leastLoss*doublings, mostGain*doublings); hope < j.least() {
		return j.lacking(estimated(hope)), nil
	}
	return j.compress(ctx, c)
}

// least is the grade to reach.
func (j *judge) least() float64 {
	if j.lossless {
		return Exact
	}
	return j.minPSNR
}

func (j *judge) lacking(q quality) trial {
	if j.lossless {
		return trial{quality: q, cause: Quality, reason: "would change pixels"}
	}
	return trial{quality: q, cause: Quality, reason: q.shortfall(j.minPSNR)}
}

func (j *judge) assess(result *texture.Image) trial {
	q := j.measure(result)
	if q.grade() < j.least() {
		return j.lacking(q)
	}
	if q.psnr == Exact || j.minPSNR == 0 {
		return trial{quality: q}
	}
	if banded := j.banded(result, plainBand); len(banded) > 0 {
		return trial{quality: q, cause: Banding, reason: banded[0].reason()}
	}
	return trial{quality: q}
}

// reason continues a sentence about a format.
func (p bandedPart) reason() string {
	if p.name == "" {
		return "would band a gradient"
	}
	return fmt.Sprintf("would band frame %q", p.name)
}

func (j *judge) banded(result *texture.Image, b band) (parts []bandedPart) {
	source := j.cells()
	got := cellsOf(result, source)
	for _, p := range j.parts {
		if cells := bandedCells(source, got, p.area, b); len(cells) > 0 {
			parts = append(parts, bandedPart{p, cells})
		}
	}
	return parts
}

// ditherStrengths are tried in turn. A full dither would cost 3 dB, and these cost 2 and 1.
var ditherStrengths = []float64{0.8, 0.55}

// reduce rounds to an uncompressed format, and dithers the parts that this would band.
func (j *judge) reduce(ctx context.Context, c candidate) (t trial, err error) {
	result := marked(raster.Crop(j.Pixels, j.Pixels.Rect), j.Premultiplied)
	texture.Quantize(result.Pixels, c.PixelFormat, false)
	var banded []bandedPart
	if !j.lossless && c.steps[0] > 0 {
		banded = j.banded(result, faintBand(c.steps[0]))
	}
	stretched := func(p bandedPart) bool { return p.stretched }
	if i := slices.IndexFunc(banded, stretched); i >= 0 && j.minPSNR > 0 { // even a faint band is drawn large
		return trial{cause: Banding, reason: banded[i].reason()}, nil
	}
	if banded = slices.DeleteFunc(banded, stretched); len(banded) == 0 {
		t = j.assess(result)
	} else {
		for _, strength := range ditherStrengths {
			for _, p := range banded {
				p.dither(result.Pixels, j.Pixels, c.steps, strength)
			}
			texture.Quantize(result.Pixels, c.PixelFormat, false)
			if t = j.assess(result); t.cause != Quality {
				break
			}
		}
	}
	if t.dithered = len(banded) > 0; t.cause != "" {
		return t, nil
	}
	if j.compact {
		c.encoding.Effort = texture.Best
	}
	if j.compact && !j.lossless && c.steps[0] > 0 {
		result, t.quality = j.withRepeats(result, t.quality)
	}
	if t.encoded, err = c.encoding.Encode(ctx, result.Pixels); err != nil {
		return t, err
	}
	decoded, err := t.encoded.Decode(c.encoding.Key)
	if err == nil && !bytes.Equal(decoded.Pixels.Pix, result.Pixels.Pix) {
		err = errors.New("the new texture reads back with other pixels")
	}
	return t, err
}

// repeatSlacks are tried in turn. On painted art they cost from 3 dB down to 1.
var repeatSlacks = []int{900, 600, 300}

// withRepeats trades as much quality for a smaller file as the goal leaves room for.
func (j *judge) withRepeats(rounded *texture.Image, q quality) (*texture.Image, quality) {
	for _, slack := range repeatSlacks {
		result := marked(raster.Crop(rounded.Pixels, rounded.Pixels.Rect), j.Premultiplied)
		favourRepeats(j.cells(), result.Pixels, j.Pixels, slack)
		if lower := j.measure(result); lower.grade() >= j.least() {
			return result, lower
		}
	}
	return rounded, q
}

const (
	// sampleError is how far a sample may fall short, in decibels, of a page that meets its goal.
	sampleError = 0.8
	// effortGain is about what the normal effort gains over the fast one, in decibels.
	effortGain = 0.6
)

// compress encodes a sample first, since most candidates that fail do so by far. At the
// normal effort it works fast, and harder only for a page that falls just short.
func (j *judge) compress(ctx context.Context, c candidate) (trial, error) {
	quick := c.encoding
	quick.Effort = texture.Fast
	if sample := j.sample(c.Block().X); sample != nil {
		bare := quick
		bare.Wrapper = texture.Bare
		_, result, err := j.encode(ctx, bare, sample)
		if err != nil {
			return trial{}, err
		}
		estimate := decibels(texture.Compare(marked(sample, j.Premultiplied), result, sample.Rect))
		if estimate < j.least()-sampleError {
			return j.lacking(estimated(estimate)), nil
		}
	}
	if c.encoding.Effort == texture.Normal {
		if t, err := j.compressWhole(ctx, quick); err != nil || t.cause != Quality || t.grade() < j.least()-effortGain {
			return t, err
		}
	}
	return j.compressWhole(ctx, c.encoding)
}

func (j *judge) compressWhole(ctx context.Context, e texture.Encoding) (trial, error) {
	encoded, result, err := j.encode(ctx, e, j.Pixels)
	if err != nil {
		return trial{}, err
	}
	t := j.assess(result)
	if t.cause == "" && e.Container == texture.ASTC && j.minPSNR > 0 && j.spoilsAlpha(result.Pixels) {
		t.cause, t.reason = Quality, "would put a haze round its edges"
	}
	if t.cause == "" {
		t.encoded = encoded
	}
	return t, nil
}

// encode also returns what the files decode to.
func (j *judge) encode(ctx context.Context, e texture.Encoding, pixels *image.NRGBA) (texture.Encoded, *texture.Image, error) {
	if e.Twin { // its shader multiplies
		pixels = marked(pixels, j.Premultiplied).Straight()
	}
	encoded, err := e.Encode(ctx, pixels)
	if err != nil {
		return encoded, nil, err
	}
	decoded, err := encoded.Decode(e.Key)
	if err != nil {
		return encoded, nil, err
	}
	return encoded, marked(decoded.Pixels, j.Premultiplied && !e.Twin), nil
}
