package shrink

import (
	"cmp"
	"image"
	"slices"

	"github.com/atlas/atlas/texture"
)

// A format is a pixel format, and the pictures that it suits.
type format struct {
	texture.PixelFormat
	twin  bool
	suits func(content) bool
	// steps is the distance between two levels of each channel, where dithering helps.
	steps [4]float64
}

func suitsAll(content) bool           { return true }
func suitsOpaque(c content) bool      { return c.opaque }
func suitsTransparent(c content) bool { return !c.opaque }

// formats has the better first, of those that take the same memory.
var formats = []format{
	{PixelFormat: texture.ASTC12x12, suits: suitsAll},
	{PixelFormat: texture.ASTC10x10, suits: suitsAll},
	{PixelFormat: texture.ASTC8x8, suits: suitsAll},
	{PixelFormat: texture.ASTC6x6, suits: suitsAll},
	{PixelFormat: texture.ETC2RGB, suits: suitsOpaque},
	{PixelFormat: texture.ETC1, suits: suitsOpaque},
	{PixelFormat: texture.ASTC5x5, suits: suitsAll},
	{PixelFormat: texture.I8, suits: func(c content) bool { return c.grey && c.opaque }},
	{PixelFormat: texture.ASTC4x4, suits: suitsAll},
	{PixelFormat: texture.ETC2RGBA, suits: suitsTransparent},
	{PixelFormat: texture.ETC1, twin: true, suits: suitsTransparent},
	{PixelFormat: texture.AI88, suits: func(c content) bool { return c.grey }},
	{PixelFormat: texture.RGB565, suits: suitsOpaque, steps: [4]float64{255.0 / 31, 255.0 / 63, 255.0 / 31}},
	{PixelFormat: texture.RGB5A1, suits: func(c content) bool { return c.cutOut }, steps: [4]float64{255.0 / 31, 255.0 / 31, 255.0 / 31}},
	{PixelFormat: texture.RGBA4444, suits: suitsAll, steps: [4]float64{17, 17, 17, 17}},
	{PixelFormat: texture.RGB888, suits: suitsOpaque},
}

func isASTC(f texture.PixelFormat) bool { return slices.Contains(texture.ASTC.Formats(), f) }

// A candidate is a file that the engine would draw rightly in place of a texture, if its quality holds.
type candidate struct {
	format
	encoding texture.Encoding
	bytes    int64
	request  bool // the plist must ask for the format, or the engine widens it
}

// candidates lists what would take less memory than a page does now, the least first.
func (j *job) candidates(size image.Point, c content) (list []candidate) {
	for _, f := range formats {
		if !f.suits(c) || !j.allows(f) {
			continue
		}
		offer := candidate{format: f, encoding: j.encodingFor(f)}
		up, ok := j.upload(offer.encoding, size, j.Requests)
		if ok && up.Format != f.PixelFormat && j.OwnPlist != "" && j.engine.Version.RequestedFormat(f.String()) == f.PixelFormat {
			offer.request = true
			up, ok = j.upload(offer.encoding, size, []string{f.String()})
		}
		hasETC2 := slices.ContainsFunc(list, func(c candidate) bool { return c.PixelFormat == texture.ETC2RGB || c.PixelFormat == texture.ETC2RGBA })
		if offer.bytes = up.Bytes; ok && up.Format == f.PixelFormat && up.Premultiplied == j.before.Premultiplied &&
			up.Bytes < min(j.before.Bytes, j.before.Format.Bytes(size.X, size.Y, 1)) && (!hasETC2 || f.PixelFormat != texture.ETC1) {
			list = append(list, offer)
		}
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(a.bytes, b.bytes) })
	return list
}

// allows reports whether the goal and the texture's uses admit a format.
func (j *job) allows(f format) bool {
	switch {
	case j.Markers != "", j.goal.format != 0 && j.goal.format != f.PixelFormat:
		return false
	case !f.Compressed():
		return true
	case j.Uncompressed, j.engine.Device == texture.AnyDevice, j.info.Container == texture.PVR2:
		return false
	case f.twin:
		return j.opts.AlphaTwins && !j.goal.lossless && !j.OwnAlpha
	case isASTC(f.PixelFormat):
		// A larger block would straddle tiles, and mix each with one that it is never drawn beside.
		return j.hasAstcenc && !j.goal.lossless && (!j.Tiles || f.PixelFormat == texture.ASTC4x4)
	}
	return true
}

// encodingFor picks the container that carries the original's premultiplied mark.
func (j *job) encodingFor(f format) texture.Encoding {
	e := texture.Encoding{
		Container: texture.PVR3, Wrapper: texture.CCZ, Key: j.game.Key,
		Format: f.PixelFormat, Twin: f.twin, Premultiplied: j.before.Premultiplied, Effort: j.opts.Effort,
	}
	switch {
	case j.info.Container == texture.PVR2: // the game sets the mark of all these at once, in code
		e.Container = texture.PVR2
	case isASTC(f.PixelFormat):
		e.Container = texture.ASTC
	case f.twin, f.PixelFormat == texture.ETC1 && !e.Premultiplied:
		e.Container = texture.PKM
	}
	if j.info.Wrapper == texture.EncryptedCCZ || j.engine.Version.GoesByName() {
		e.Wrapper = j.info.Wrapper
	}
	return e
}

// upload is the dearest load of a file that is yet to be written, and whether every load is drawn rightly.
func (j *job) upload(e texture.Encoding, size image.Point, requests []string) (texture.Upload, bool) {
	name := ""
	if j.engine.Version.GoesByName() { // otherwise a fault of the name, such as *.gz, is the original's too
		name = j.name
	}
	return j.dearest(e.Info(name, size), requests)
}

func (r *run) dearest(info texture.Info, requests []string) (dearest texture.Upload, right bool) {
	if right = true; len(requests) == 0 {
		requests = []string{""}
	}
	for _, request := range requests {
		up := r.engine.Upload(info, request)
		if right = right && up.Refusal == nil && up.Misdrawn == nil; up.Bytes > dearest.Bytes {
			dearest = up
		}
	}
	dearest.Premultiplied = dearest.Premultiplied || info.Container == texture.ASTC && r.opts.PremultipliedASTC
	return dearest, right
}

func (c candidate) String() string { return formatName(c.PixelFormat, c.twin) }
