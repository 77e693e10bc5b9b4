package ledger

import (
	"fmt"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/texture"
)

// Advice is a way to make one texture cheaper. Two for one texture do not add up.
type Advice struct {
	Kind       string `json:"kind"`
	Path       string `json:"path"`
	SavesBytes int64  `json:"savesBytes"`
	Message    string `json:"message"`
	Fix        string `json:"fix"`
}

// A saving is worth the reader's time from this many bytes, and this share of its texture.
const (
	leastSaving = 256 << 10
	leastShare  = 0.25
)

// An adviser saves nothing where it does not apply.
type adviser func(*Page, texture.Upload, texture.Engine) Advice

func advise(page *Page, upload texture.Upload, engine texture.Engine) (advice []Advice) {
	for _, consider := range []adviser{compressionLost, unusedChannels, emptySpace} {
		if a := consider(page, upload, engine); a.SavesBytes >= max(leastSaving, int64(leastShare*float64(upload.Bytes))) {
			a.Path = page.path
			advice = append(advice, a)
		}
	}
	return advice
}

func compressionLost(page *Page, upload texture.Upload, engine texture.Engine) Advice {
	if !upload.Fallback {
		return Advice{}
	}
	kept := page.upload(texture.Engine{Device: texture.AnyDevice, DefaultFormat: engine.DefaultFormat})
	return Advice{
		Kind: "compression-lost", SavesBytes: upload.Bytes - kept.Bytes,
		Message: fmt.Sprintf("%s lacks %s, so the engine unpacks %v into %v",
			engine.Device, page.info.Format, bytesize.Size(kept.Bytes), bytesize.Size(upload.Bytes)),
		Fix: "ship it in a format that this device has",
	}
}

// unusedChannels finds an image without alpha, or without colour, that is held with both.
func unusedChannels(page *Page, upload texture.Upload, engine texture.Engine) Advice {
	if upload.Format != texture.RGBA8888 || !upload.Convertible || upload.Fallback || page.info.Format == texture.RGBA8888 {
		return Advice{}
	}
	// A device may widen the narrower format again, so the engine is asked.
	saving := func(format texture.PixelFormat) int64 {
		return upload.Bytes - engine.Upload(page.info, format.String()).Bytes
	}
	what, narrower, note := "grey", page.info.Format, " (lossless)"
	if narrower == texture.RGB888 {
		what, narrower, note = "opaque", texture.RGB565, ""
		if saving(texture.RGB888) > 0 {
			note = " (RGB888 is lossless and saves half as much)"
		}
	}
	setting := "load it with the default format set"
	if len(page.plists) > 0 {
		setting = "set metadata.pixelFormat"
	}
	return Advice{
		Kind: "unused-channels", SavesBytes: saving(narrower),
		Message: fmt.Sprintf("this %s %s is held at 32 bits a pixel", what, page.info.Container),
		Fix:     fmt.Sprintf("%s to %s%s", setting, narrower, note),
	}
}

func emptySpace(page *Page, upload texture.Upload, _ texture.Engine) Advice {
	if page.covered == 0 {
		return Advice{}
	}
	empty := 1 - float64(page.covered)/float64(page.info.Width*page.info.Height)
	return Advice{
		Kind: "empty-space", SavesBytes: int64(empty * float64(upload.Bytes)),
		Message: fmt.Sprintf("%s of the page lies under no frame", report.Percent(empty)),
		Fix:     "pack it again with atlas repack, which wins back most of that",
	}
}
