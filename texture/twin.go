package texture

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/files"
)

// TwinSuffix makes the name of the file that holds the alpha of an ETC1 texture:
// the engine loads a.pkm@alpha with a.pkm (CCTextureCache.cpp).
const TwinSuffix = "@alpha"

// twinHeader is what a twin need not share with its texture: the engine loads
// any image as one, and games halve its size to save memory.
type twinHeader struct {
	width, height int
	container     Container
	format        PixelFormat
}

// withTwin looks for the alpha of ETC1 beside its file.
func (i Info) withTwin(path string, key Key) (Info, error) {
	if i.Format != ETC1 || i.Container != PKM && i.Container != KTX {
		return i, nil
	}
	if !isFile(path + TwinSuffix) {
		if mali := maliAlphaPath(path); isFile(mali) {
			i.MaliAlpha = mali
		}
		return i, nil
	}
	twin, err := probeFile(path+TwinSuffix, key)
	if err != nil {
		return Info{}, err
	}
	i.setTwin(twin.Path, twin)
	return i, nil
}

func isFile(path string) bool {
	stat, err := os.Stat(path)
	return err == nil && stat.Mode().IsRegular()
}

func (i *Info) setTwin(path string, twin Info) {
	i.Twin, i.TwinFileBytes = path, twin.FileBytes
	i.twin = twinHeader{twin.Width, twin.Height, twin.Container, twin.Format}
}

func maliAlphaPath(path string) string {
	stem := path
	if ext := strings.ToLower(filepath.Ext(stem)); ext == ".gz" || ext == ".ccz" {
		stem = stem[:len(stem)-len(ext)]
	}
	stem = files.TrimExt(stem)
	return stem + "_alpha" + path[len(stem):]
}

// twinInfo is the twin as a texture of its own. One that was not probed is taken to be like its texture.
func (i Info) twinInfo() Info {
	if t := i.twin; t != (twinHeader{}) {
		i.Width, i.Height, i.Container, i.Format, i.FileBytes = t.width, t.height, t.container, t.format, i.TwinFileBytes
	}
	i.Twin = ""
	return i
}

func (i Info) hasAlphaFile() bool { return i.Twin != "" || i.MaliAlpha != "" }

// mergeTwin makes the twin's red channel the image's alpha, stretched to its
// size as a sampler would.
func (m *Image) mergeTwin(twin *Image) {
	alpha := twin.Pixels
	if alpha.Rect != m.Pixels.Rect {
		alpha = imaging.Resize(alpha, m.Width, m.Height, imaging.Linear)
	}
	for i := 0; i < len(alpha.Pix); i += 4 {
		m.Pixels.Pix[i+3] = alpha.Pix[i]
	}
}
