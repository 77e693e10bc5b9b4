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
func unusedChannels(page *Page, upload texture.Upload, _ texture.Engine) Advice {
	if upload.Format != texture.RGBA8888 || !upload.Convertible || upload.Fallback || page.info.Format == texture.RGBA8888 {
		return Advice{}
	}
	what, narrower, how := "grey", page.info.Format, "(lossless)"
	if narrower == texture.RGB888 {
		what, narrower, how = "opaque", texture.RGB565, "(RGB888 is lossless and saves half as much)"
	}
	fix := fmt.Sprintf("load it with the default format set to %s %s", narrower, how)
	if len(page.plists) > 0 {
		fix = fmt.Sprintf("set metadata.pixelFormat to %s %s", narrower, how)
	}
	return Advice{
		Kind: "unused-channels", SavesBytes: upload.Bytes - narrower.Bytes(page.info.Width, page.info.Height, 1),
		Message: fmt.Sprintf("this %s %s is held at 32 bits a pixel", what, page.info.Container), Fix: fix,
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
