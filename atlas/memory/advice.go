package memory

import (
	"fmt"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/texture"
)

// A saving is worth the reader's time from this many bytes, and this share of its texture.
const (
	leastSaving = 256 << 10
	leastShare  = 0.25
)

// advise asks each kind of advice, which saves nothing where it does not apply.
func advise(l *load, engine texture.Engine) (advice []diag.Diagnostic) {
	for _, d := range []diag.Diagnostic{compressionLost(l, engine), unusedChannels(l, engine), emptySpace(l)} {
		if d.Bytes >= max(leastSaving, int64(leastShare*float64(l.upload.Bytes))) {
			d.Severity, d.Path = diag.Note, l.path
			advice = append(advice, d)
		}
	}
	return advice
}

func compressionLost(l *load, engine texture.Engine) diag.Diagnostic {
	if !l.upload.Fallback {
		return diag.Diagnostic{}
	}
	anywhere := engine
	anywhere.Device = texture.AnyDevice
	kept := anywhere.Upload(l.info, "")
	return diag.Diagnostic{
		Rule: "compression-lost", Bytes: l.upload.Bytes - kept.Bytes,
		Message: fmt.Sprintf("%s lacks %s, so the engine unpacks %v into %v",
			engine.Device, l.info.Format, bytesize.Size(kept.Bytes), bytesize.Size(l.upload.Bytes)),
		Fix: "ship it in a format that this device has",
	}
}

// unusedChannels finds an image without alpha, or without colour, that is held with both.
func unusedChannels(l *load, engine texture.Engine) diag.Diagnostic {
	if l.upload.Format != texture.RGBA8888 || !l.upload.Convertible || l.upload.Fallback || l.info.Format == texture.RGBA8888 {
		return diag.Diagnostic{}
	}
	byPlist := len(l.plists) > 0 && engine.Version.RequestedFormat(texture.RGB565.String()) != 0
	// A device may widen the narrower format again, so the engine is asked.
	saving := func(format texture.PixelFormat) int64 {
		engine.DefaultFormat = format
		return l.upload.Bytes - engine.Upload(l.info, "").Bytes
	}
	what, narrower, note := "grey", l.info.Format, " (lossless)"
	if narrower == texture.RGB888 {
		what, narrower, note = "opaque", texture.RGB565, ""
		if saving(texture.RGB888) > 0 {
			note = " (RGB888 is lossless and saves half as much)"
		}
	}
	setting := "load it with the default format set"
	if byPlist {
		setting = "set metadata.pixelFormat"
	}
	return diag.Diagnostic{
		Rule: "unused-channels", Bytes: saving(narrower),
		Message: fmt.Sprintf("this %s %s is held at 32 bits a pixel", what, l.info.Container),
		Fix:     fmt.Sprintf("%s to %s%s", setting, narrower, note),
	}
}

func emptySpace(l *load) diag.Diagnostic {
	if l.covered == 0 {
		return diag.Diagnostic{}
	}
	empty := 1 - float64(l.covered)/float64(l.info.Width*l.info.Height)
	return diag.Diagnostic{
		Rule: "empty-space", Bytes: int64(empty * float64(l.upload.Bytes)),
		Message: fmt.Sprintf("%.1f%% of the page lies under no frame", 100*empty),
		Fix:     "pack it again with atlas repack, which wins back most of that",
	}
}

// Savings adds up the best piece of advice on each texture.
func (r *Report) Savings() (textures int, bytes int64) {
	counted := map[string]bool{}
	for _, d := range r.Advice { // largest first
		if !counted[d.Path] {
			counted[d.Path], bytes = true, bytes+d.Bytes
		}
	}
	return len(counted), bytes
}
