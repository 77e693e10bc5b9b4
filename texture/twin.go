package texture

import (
	"fmt"
	"image"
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

func findTwin(path string) string {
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

// addTwin makes the twin's red channel the image's alpha.
func (m *Image) addTwin(path string, key Key) error {
	twin, err := decodeFile(path, key)
	if err != nil {
		return err
	}
	alpha := twin.Pixels
	if alpha.Rect != m.Pixels.Rect {
		return errorAt(path, malformed(PKM, fmt.Errorf("the alpha twin is %s and its texture %s", sizeText(alpha), sizeText(m.Pixels))))
	}
	for i := 0; i < len(alpha.Pix); i += 4 {
		m.Pixels.Pix[i+3] = alpha.Pix[i]
	}
	m.Twin = path
	return nil
}

func sizeText(img *image.NRGBA) string { return fmt.Sprintf("%dx%d", img.Rect.Dx(), img.Rect.Dy()) }
