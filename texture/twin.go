package texture

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ETC1 has no alpha, so games ship it as a second PKM. The engine loads
// a.pkm@alpha by itself (CCTextureCache.cpp); a_alpha.pkm is what Mali's tools
// write, and needs a shader of the game's own.
const (
	engineTwinSuffix = "@alpha"
	maliTwinSuffix   = "_alpha"
)

// findTwin looks beside a PKM without alpha of its own.
func findTwin(path string, info Info) string {
	if info.Container != PKM || info.Format.HasAlpha() {
		return ""
	}
	stem := path
	if ext := strings.ToLower(filepath.Ext(stem)); ext == ".gz" || ext == ".ccz" {
		stem = stem[:len(stem)-len(ext)]
	}
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	for _, twin := range []string{path + engineTwinSuffix, stem + maliTwinSuffix + path[len(stem):]} {
		if stat, err := os.Stat(twin); err == nil && stat.Mode().IsRegular() {
			return twin
		}
	}
	return ""
}

func (i Info) engineLoadsTwin() bool { return strings.HasSuffix(i.Twin, engineTwinSuffix) }

// MergeTwin makes the twin's red channel the image's alpha. Decode does this
// itself; it is for images from DecodeBytes.
func (m *Image) MergeTwin(twin *Image) error {
	if err := m.checkTwin(twin.Info); err != nil {
		return err
	}
	for i := 0; i < len(twin.Pixels.Pix); i += 4 {
		m.Pixels.Pix[i+3] = twin.Pixels.Pix[i]
	}
	return nil
}

func (i Info) checkTwin(twin Info) error {
	if twin.Width != i.Width || twin.Height != i.Height {
		return malformed(PKM, fmt.Errorf("the alpha twin is %dx%d and its texture %dx%d", twin.Width, twin.Height, i.Width, i.Height))
	}
	return nil
}
