package texture

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/files"
)

// ETC1 has no alpha, so games ship it as a second PKM. The engine loads
// a.pkm@alpha by itself (CCTextureCache.cpp); a_alpha.pkm is what Mali's tools
// write, and needs a shader of the game's own.
const (
	TwinSuffix     = "@alpha"
	maliTwinSuffix = "_alpha"
)

// twinHeader is what a twin need not share with its texture: the engine loads
// any image as one, and games halve its size to save memory.
type twinHeader struct {
	width, height int
	container     Container
	format        PixelFormat
}

// withTwin looks beside a PKM that has no alpha of its own.
func (i Info) withTwin(path string, key Key) (Info, error) {
	if i.Container != PKM || i.Format.HasAlpha() {
		return i, nil
	}
	for _, candidate := range []string{path + TwinSuffix, maliTwinPath(path)} {
		if stat, err := os.Stat(candidate); err != nil || !stat.Mode().IsRegular() {
			continue
		}
		twin, err := probeFile(candidate, key)
		if err != nil {
			return Info{}, err
		}
		i.setTwin(candidate, twin)
		break
	}
	return i, nil
}

func (i *Info) setTwin(path string, twin Info) {
	i.Twin, i.TwinFileBytes = path, twin.FileBytes
	i.twin = twinHeader{twin.Width, twin.Height, twin.Container, twin.Format}
}

func maliTwinPath(path string) string {
	stem := path
	if ext := strings.ToLower(filepath.Ext(stem)); ext == ".gz" || ext == ".ccz" {
		stem = stem[:len(stem)-len(ext)]
	}
	stem = files.TrimExt(stem)
	return stem + maliTwinSuffix + path[len(stem):]
}

// twinInfo is the twin as a texture of its own. One that was not probed is taken to be like its texture.
func (i Info) twinInfo() Info {
	if t := i.twin; t != (twinHeader{}) {
		i.Width, i.Height, i.Container, i.Format, i.FileBytes = t.width, t.height, t.container, t.format, i.TwinFileBytes
	}
	i.Twin = ""
	return i
}

func (i Info) engineLoadsTwin() bool { return strings.HasSuffix(i.Twin, TwinSuffix) }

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
