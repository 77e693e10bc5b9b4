package shrink

import (
	"cmp"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
)

// The default qualities, in decibels.
const (
	DefaultMinPSNR   = 32
	DefaultFloorPSNR = 26
)

// Options say how far to go. The engine, the device and the key are the game's.
type Options struct {
	// MinPSNR is the least quality of a texture, as [texture.Loss.PSNR] measures it. Zero is the default.
	MinPSNR float64
	// Lossless changes no pixel.
	Lossless bool
	// AlphaTwins says that the game's sprites choose their shader anew with each texture, so that they read a twin.
	AlphaTwins bool
	// PremultipliedASTC says that the game has axmol mark every ASTC file premultiplied.
	PremultipliedASTC bool
	// LargerDownload lets the files grow in sum. So do twins, a budget, and an engine and a device with ETC2.
	LargerDownload bool

	// Budget is the bytes of memory that the game must fit in, or zero. To get
	// there, quality may fall as far as FloorPSNR, whose zero is the default.
	Budget    int64
	FloorPSNR float64

	// Keep lists the textures to leave alone, by their own paths or their plists'.
	Keep []game.Pattern
	// Overrides are matched likewise, and the last that matches counts.
	Overrides []Override

	Effort texture.Effort
	// Force writes into a folder that holds other files, and replaces those in the way.
	Force bool
}

// An Override sets the quality or the format of some textures. A budget does not lower it.
type Override struct {
	Paths    []game.Pattern
	MinPSNR  float64
	Lossless bool
	// Format is the only one to try. Without MinPSNR, it is taken at any quality.
	Format texture.PixelFormat
}

// Check reports what would be refused in o whatever the game.
func (o Options) Check() error {
	qualities := []float64{o.MinPSNR, o.FloorPSNR}
	for i, override := range o.Overrides {
		qualities = append(qualities, override.MinPSNR)
		switch {
		case len(override.Paths) == 0 || override.MinPSNR == 0 && !override.Lossless && override.Format == 0:
			return diag.Errorf("", 0, "[[shrink.textures]] entry %d needs paths, and one of min-psnr, lossless and pixel-format", i+1)
		case override.Format != 0 && !slices.ContainsFunc(formats, func(f format) bool { return f.PixelFormat == override.Format }):
			return diag.Errorf("", 0, "shrink does not write %s", override.Format).
				WithFix("choose RGBA4444, RGB5A1, RGB565, RGB888, AI88, I8, ETC1, ETC2_RGB, ETC2_RGBA or a square block of ASTC")
		}
	}
	for _, dB := range qualities {
		if !(dB >= 0 && dB <= 100) {
			return diag.Errorf("", 0, "a quality cannot be %g dB", dB).WithFix("choose up to 100, such as %d", DefaultMinPSNR)
		}
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.MinPSNR = cmp.Or(o.MinPSNR, DefaultMinPSNR)
	o.FloorPSNR = min(cmp.Or(o.FloorPSNR, DefaultFloorPSNR), o.MinPSNR)
	return o
}

// A goal is what one texture is to meet.
type goal struct {
	minPSNR  float64 // zero takes any quality
	lossless bool
	format   texture.PixelFormat // if only one will do
	fixed    bool                // a budget may not lower it
	compact  bool                // spend time, and quality above minPSNR, on a smaller file
	noGrowth bool                // of its files
}

// goalFor takes the paths of a texture and of its plists.
func (o Options) goalFor(g *game.Game, paths []string) goal {
	for _, override := range slices.Backward(o.Overrides) {
		if matchesAny(g, override.Paths, paths) {
			return goal{minPSNR: override.MinPSNR, lossless: override.Lossless || o.Lossless, format: override.Format, fixed: true}
		}
	}
	return goal{minPSNR: o.MinPSNR, lossless: o.Lossless, fixed: o.Lossless}
}

func matchesAny(g *game.Game, patterns []game.Pattern, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return g.Matches(patterns, path) })
}
