package texture_test

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/atlas/atlas/texture"
)

const mib = 1 << 20

func page(container texture.Container, format texture.PixelFormat) texture.Info {
	return texture.Info{Width: 2048, Height: 2048, Levels: 1, Container: container, Format: format}
}

func with(info texture.Info, change func(*texture.Info)) texture.Info {
	change(&info)
	return info
}

func TestUpload(t *testing.T) {
	var (
		png      = page(texture.PNG, texture.RGBA8888)
		jpeg     = page(texture.JPEG, texture.RGB888)
		pair     = with(page(texture.PKM, texture.ETC1), func(i *texture.Info) { i.Twin = "a.pkm@alpha" })
		mipped   = with(page(texture.PVR3, texture.RGB888), func(i *texture.Info) { i.Width, i.Height, i.Levels = 4, 2, 3 })
		oddASTC  = with(page(texture.ASTC, texture.ASTC6x6), func(i *texture.Info) { i.Width, i.Height = 13, 6 })
		tiny     = with(page(texture.PVR2, texture.PVRTC2A), func(i *texture.Info) { i.Width, i.Height = 4, 4 })
		anything = texture.Engine{}
	)
	for _, c := range []struct {
		name          string
		engine        texture.Engine
		info          texture.Info
		plist         string
		format        texture.PixelFormat
		bytes, report int64
	}{
		{"PNG", anything, png, "", texture.RGBA8888, 16 * mib, 16 * mib},
		{"JPEG is widened", anything, jpeg, "", texture.RGBA8888, 16 * mib, 16 * mib},
		{"AUTO keeps it", texture.Engine{DefaultFormat: texture.Auto}, jpeg, "", texture.RGB888, 12 * mib, 12 * mib},
		{"the game's default", texture.Engine{DefaultFormat: texture.RGBA4444}, png, "", texture.RGBA4444, 8 * mib, 8 * mib},
		{"the plist wins", texture.Engine{DefaultFormat: texture.RGBA4444}, png, "ALPHA", texture.A8, 4 * mib, 4 * mib},
		{"a plist's name is exact", anything, png, "rgba4444", texture.RGBA8888, 16 * mib, 16 * mib},
		{"I8 cannot become A8", anything, page(texture.PNG, texture.I8), "A8", texture.I8, 4 * mib, 4 * mib},
		{"16 bits stay", anything, page(texture.PVR2, texture.RGB565), "RGBA8888", texture.RGB565, 8 * mib, 8 * mib},
		{"mip levels stay", anything, mipped, "RGB565", texture.RGB888, 3 * (8 + 2 + 1), 24},
		{"a twin doubles it", anything, pair, "", texture.ETC1, 4 * mib, 2 * mib},
		{"ETC1 is lost", texture.Engine{Device: texture.Desktop}, pair, "", texture.RGBA8888, 32 * mib, 16 * mib},
		{"a fallback is converted", texture.Engine{Device: texture.AndroidETC1}, page(texture.PVR2, texture.PVRTC4A), "RGBA4444", texture.RGBA4444, 8 * mib, 8 * mib},
		{"ASTC is kept", texture.Engine{Version: texture.Axmol, Device: texture.AndroidETC2}, page(texture.ASTC, texture.ASTC8x8), "", texture.ASTC8x8, mib, mib},
		{"Metal has no grey", texture.Engine{Device: texture.IOSMetal}, png, "I8", texture.RGBA8888, 16 * mib, 16 * mib},
		{"nor 24 bits", texture.Engine{Device: texture.IOSMetal, DefaultFormat: texture.Auto}, jpeg, "", texture.RGBA8888, 16 * mib, 16 * mib},
		{"but 16", texture.Engine{Device: texture.IOSMetal}, jpeg, "RGB565", texture.RGB565, 8 * mib, 8 * mib},
		{"and ETC1", texture.Engine{Device: texture.IOSMetal}, pair, "", texture.ETC1, 4 * mib, 2 * mib},
		{"whole blocks", texture.Engine{Version: texture.Axmol}, oddASTC, "", texture.ASTC6x6, 3 * 16, 13 * 6 * 4 / 8},
		{"PVRTC has 2x2 blocks", anything, tiny, "", texture.PVRTC2A, 32, 4},
	} {
		if up := c.engine.Upload(c.info, c.plist); up.Format != c.format || up.Bytes != c.bytes || up.EngineBytes != c.report || up.Refusal != nil {
			t.Errorf("%s: got %+v, want %v with %d bytes, reported as %d", c.name, up, c.format, c.bytes, c.report)
		}
	}
}

func TestPeakWhileLoading(t *testing.T) {
	stored := with(page(texture.PVR2, texture.RGBA4444), func(i *texture.Info) { i.FileBytes, i.UnwrappedBytes = mib, 8*mib })
	inGzip := with(stored, func(i *texture.Info) { i.Wrapper, i.UnwrappedBytes = texture.Gzip, 8*mib+52 })
	for info, want := range map[texture.Info]int64{
		inGzip:                              25 * mib, // its header doubles the buffer once more
		page(texture.PNG, texture.RGBA8888): 32 * mib, // decoded, and on the GPU
		page(texture.JPEG, texture.RGB888):  44 * mib, // decoded, converted, and on the GPU
		stored:                              17 * mib, // the file, inflated, and decoded
	} {
		if got := (texture.Engine{}).Upload(info, "").PeakBytes; got != want {
			t.Errorf("%+v peaks at %d, want %d", info, got, want)
		}
	}
}

func TestWhatWillNotLoad(t *testing.T) {
	for _, c := range []struct {
		device texture.Device
		info   texture.Info
		words  string
	}{
		{texture.AndroidETC1, with(page(texture.PNG, texture.RGBA8888), func(i *texture.Info) { i.Width = 4097 }), "limit of 4096"},
		{texture.AnyDevice, page(texture.PVR3, texture.BGRA8888), "almost no GPU"},
		{texture.AndroidETC2, with(page(texture.PVR2, texture.RGB565), func(i *texture.Info) { i.Path, i.Wrapper = "a.PVR.GZ", texture.Gzip }), "*.gz"},
		{texture.AndroidETC1, with(page(texture.PVR3, texture.RGB565), func(i *texture.Info) { i.Width, i.Levels = 1000, 12 }), "OpenGL ES 2"},
		{texture.IOS, decodeBytes(t, readFile(t, fixturePath("apple.png"))).Info, "CgBI"},
		{texture.Desktop, page(texture.PVR2, texture.BGRA8888), "no fallback"},
		{texture.IOS, page(texture.PVR2, texture.BGRA8888), "no fallback"},
		{texture.AndroidETC2, decodeBytes(t, readFile(t, fixturePath("apple.png"))).Info, "CgBI"},
		{texture.AnyDevice, decodeBytes(t, readFile(t, fixturePath("cmyk.jpg"))).Info, "CMYK"},
		{texture.AndroidETC1, with(page(texture.PVR3, texture.ETC1), func(i *texture.Info) { i.Levels = 12 }), "mip levels"},
		{texture.Desktop, page(texture.PVR3, texture.DXT5), "does not read S3TC_DXT5 from a PVR v3"},
		{texture.Desktop, decodeBytes(t, readFile(t, fixturePath("dxt5_dx10.dds"))).Info, "DX10"},
		{texture.IOS, with(page(texture.PVR2, texture.PVRTC4A), func(i *texture.Info) { i.Width = 1024 }), "square"},
		{texture.AnyDevice, with(page(texture.PVR2, texture.PVRTC4A), func(i *texture.Info) { i.Width = 1000 }), "powers of two"},
	} {
		if got := (texture.Engine{Device: c.device}).Upload(c.info, "").RefusalMessage(); !strings.Contains(got, c.words) {
			t.Errorf("%+v on %v: got %q, want %q", c.info, c.device, got, c.words)
		}
	}
}

func TestSampled(t *testing.T) {
	pixel := &image.NRGBA{Pix: []byte{200, 100, 50, 127}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	for _, c := range []struct {
		info  texture.Info
		plist string
		want  color.RGBA
	}{
		{page(texture.PNG, texture.RGBA8888), "", color.RGBA{100, 50, 25, 127}},
		{page(texture.PNG, texture.RGBA8888), "RGBA4444", color.RGBA{0x66, 0x33, 0x11, 0x77}},
		{page(texture.PNG, texture.RGBA8888), "A8", color.RGBA{0, 0, 0, 127}},
		{page(texture.PVR2, texture.RGBA8888), "", color.RGBA{200, 100, 50, 127}},
	} {
		img := &texture.Image{Info: c.info, Pixels: pixel}
		if got := img.Sampled(texture.Engine{}.Upload(c.info, c.plist)).RGBAAt(0, 0); got != c.want {
			t.Errorf("%v as %q: got %v, want %v", c.info.Container, c.plist, got, c.want)
		}
	}
}
