package config

import (
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/shrink"
	"github.com/atlas/atlas/texture"
)

// shrinkTable has a field for each key of [shrink].
type shrinkTable struct {
	MinPSNR           float64 `toml:"min-psnr"`
	Lossless          bool    `toml:"lossless"`
	AlphaTwins        bool    `toml:"alpha-twins"`
	PremultipliedASTC bool    `toml:"premultiplied-astc"`
	LargerDownload    bool    `toml:"larger-download"`
	Budget            size    `toml:"budget"`
	FloorPSNR         float64 `toml:"floor-psnr"`

	Keep     []game.Pattern `toml:"keep"`
	Textures []struct {
		Paths       []game.Pattern `toml:"paths"`
		MinPSNR     float64        `toml:"min-psnr"`
		Lossless    bool           `toml:"lossless"`
		PixelFormat pixelFormat    `toml:"pixel-format"`
	} `toml:"textures"`
}

type pixelFormat struct{ value texture.PixelFormat }

func (f *pixelFormat) UnmarshalText(text []byte) error { return f.value.UnmarshalText(text) }

func (t shrinkTable) options() shrink.Options {
	opts := shrink.Options{
		MinPSNR: t.MinPSNR, Lossless: t.Lossless, AlphaTwins: t.AlphaTwins, PremultipliedASTC: t.PremultipliedASTC,
		LargerDownload: t.LargerDownload, FloorPSNR: t.FloorPSNR, Keep: t.Keep,
	}
	if t.Budget.value != nil {
		opts.Budget = int64(*t.Budget.value)
	}
	for _, o := range t.Textures {
		opts.Overrides = append(opts.Overrides, shrink.Override{Paths: o.Paths, MinPSNR: o.MinPSNR, Lossless: o.Lossless, Format: o.PixelFormat.value})
	}
	return opts
}
