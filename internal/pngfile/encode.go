package pngfile

import (
	"encoding/binary"
	"sync"

	"github.com/atlas/atlas/internal/deflate"
	"github.com/atlas/atlas/internal/parallel"
)

// Picture is rows of 8-bit samples without gaps: grey, grey and alpha, RGB or
// RGBA, by the number of channels.
type Picture struct {
	Pix                     []byte
	Width, Height, Channels int
}

// Options trades time for size.
type Options struct {
	Level int // flate's
	// Thorough tries every choice of filters on all rows, and not the likely ones
	// on a sample.
	Thorough bool
}

const (
	bandRows   = 64 // share a choice of filters
	sampleRows = 8  // from the middle of a band, make that choice
)

// Encode returns p as a PNG file.
//
// The usual guess, the filter with the smallest differences, misses what
// repeats, as in pixel art and sheets of similar frames. So each band of rows
// takes the filter under which a sample of it compresses best.
func Encode(p Picture, opts Options) []byte {
	line := 1 + p.Width*p.Channels
	filtered := make([]byte, line*p.Height)
	choosers := sync.Pool{New: func() any { return newChooser(p, opts.Thorough) }}
	parallel.Each((p.Height+bandRows-1)/bandRows, func(band int) {
		c := choosers.Get().(*chooser)
		defer choosers.Put(c)
		top := band * bandRows
		c.filterBand(filtered[top*line:min(top+bandRows, p.Height)*line], top)
	})

	ihdr := binary.BigEndian.AppendUint32(nil, uint32(p.Width))
	ihdr = binary.BigEndian.AppendUint32(ihdr, uint32(p.Height))
	colourType := [...]byte{1: 0, 2: 4, 3: 2, 4: 6}[p.Channels]
	file := AppendChunk([]byte(Magic), "IHDR", append(ihdr, 8, colourType, 0, 0, 0))
	file = AppendChunk(file, "IDAT", deflate.Zlib(filtered, opts.Level))
	return append(file, End...)
}

// chooser holds one core's scratch space.
type chooser struct {
	Picture
	thorough     bool
	blank, trial []byte
}

func newChooser(p Picture, thorough bool) *chooser {
	stride := p.Width * p.Channels
	return &chooser{Picture: p, thorough: thorough, blank: make([]byte, stride), trial: make([]byte, stride)}
}

// filterBand fills dst with the filtered rows from top on.
func (c *chooser) filterBand(dst []byte, top int) {
	line := 1 + len(c.blank)
	choices, sample, sampleTop := []filter{none, sub, up, paeth, adaptive}, dst, top
	if !c.thorough {
		rows := len(dst) / line
		sampled := min(rows, sampleRows)
		choices, sample, sampleTop = []filter{none, sub, up, paeth}, dst[:sampled*line], top+(rows-sampled)/2
	}
	best, least := none, 0
	for i, choice := range choices {
		c.filterRows(sample, sampleTop, choice)
		if size := deflate.Estimate(sample); i == 0 || size < least {
			best, least = choice, size
		}
	}
	c.filterRows(dst, top, best)
}

func (c *chooser) filterRows(dst []byte, y int, choice filter) {
	stride := len(c.blank)
	for ; len(dst) > 0; dst, y = dst[1+stride:], y+1 {
		row, above := c.Pix[y*stride:][:stride], c.blank
		if y > 0 {
			above = c.Pix[(y-1)*stride:][:stride]
		}
		f := choice
		if f == adaptive {
			f = smoothest(c.trial, row, above, c.Channels)
		}
		dst[0] = byte(f)
		f.apply(dst[1:1+stride], row, above, c.Channels)
	}
}
