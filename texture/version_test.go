package texture_test

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"strings"
	"testing"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

// The expected values were read in each version's source. They go from the oldest to the newest:
// 2.2, 3.3, 3.10, 3.17, 4.0 and axmol.

// outcome sums up a load: the format on the GPU, "+" for a twin, "*" for the premultiplied mark, "!" if it is drawn wrongly.
func outcome(up texture.Upload) string {
	if up.Refusal != nil {
		return "refused"
	}
	mark := func(set bool, mark string) string { return map[bool]string{true: mark}[set] }
	return up.Format.String() + mark(up.ShaderMultiplies, "+") + mark(up.Premultiplied, "*") + mark(up.Misdrawn != nil, "!")
}

func TestEachVersionLoads(t *testing.T) {
	named := func(name string, info texture.Info, wrapper texture.Wrapper) texture.Info {
		info.Path, info.Wrapper = "res/"+name, wrapper
		return info
	}
	flagged := func(info texture.Info) texture.Info { info.Premultiplied = true; return info }
	var (
		png     = page(texture.PNG, texture.RGBA8888)
		jpeg    = page(texture.JPEG, texture.RGB888)
		pkm     = page(texture.PKM, texture.ETC1)
		pvr     = page(texture.PVR2, texture.A8)
		cgbi    = decodeBytes(t, readFile(t, fixturePath("apple.png"))).Info
		npotMip = with(pvr, func(i *texture.Info) { i.Width, i.Levels = 1000, 12 })
	)
	const anyGPU = texture.AnyDevice
	for _, c := range []struct {
		name   string
		device texture.Device
		info   texture.Info
		plist  string
		want   string // one outcome a version, where "=" repeats the last
	}{
		{"PNG", anyGPU, png, "", "RGBA8888* = = = = ="},
		{"pixelFormat", anyGPU, png, "RGBA4444", "RGBA8888* = = RGBA4444* = ="},
		{"pixelFormat A8", anyGPU, png, "A8", "RGBA8888* = = A8* = RGBA8888*"},
		{"pixelFormat R8", anyGPU, png, "R8", "RGBA8888* = = = = I8*"},
		{"JPEG", anyGPU, jpeg, "", "RGB888 RGBA8888 = = = ="},
		{"grey PNG", anyGPU, page(texture.PNG, texture.I8), "", "RGB888 RGBA8888 = = = RGBA8888!"},
		{"grey PNG with alpha", anyGPU, page(texture.PNG, texture.AI88), "", "RGBA8888* RGBA8888 = = = RGBA8888!"},
		{"WebP with alpha", anyGPU, page(texture.WebP, texture.RGBA8888), "", "RGBA8888 = RGBA8888* = = ="},
		{"TIFF", anyGPU, page(texture.TIFF, texture.RGBA8888), "", "RGBA8888* = = = refused ="},
		{"BMP", anyGPU, page(texture.BMP, texture.RGBA8888), "", "refused = = = = RGBA8888"},
		{"CgBI on iOS", texture.IOS, cgbi, "", "RGBA8888* refused = = = ="},
		{"CgBI on Android", texture.AndroidETC2, cgbi, "", "refused = = = = ="},

		{"a JPEG named .png", anyGPU, named("a.png", jpeg, texture.Bare), "", "refused RGBA8888 = = = ="},
		{"the same on iOS", texture.IOS, named("a.png", jpeg, texture.Bare), "", "RGB888 RGBA8888 = = = ="},
		{"a PNG named .dat", anyGPU, named("a.dat", png, texture.Bare), "", "RGBA8888* = = = = ="},
		{"a PNG in gzip", anyGPU, named("a.png", png, texture.Gzip), "", "refused RGBA8888* = = = ="},
		{"a PVR named .png", anyGPU, named("a.png", pvr, texture.CCZ), "", "refused A8 = = = ="},
		{"a CCZ named .pvr", anyGPU, named("a.pvr", pvr, texture.CCZ), "", "refused A8 = = = ="},
		{"a CCZ by its name", anyGPU, named("A.PVR.CCZ", pvr, texture.CCZ), "", "A8 = = = = ="},
		{"*.gz on iOS", texture.IOS, named("a.pvr.gz", pvr, texture.Gzip), "", "A8 = = = = ="},
		{"*.gz on Android", texture.AndroidETC1, named("a.pvr.gz", pvr, texture.Gzip), "", "refused = = = = ="},

		{"24 bits in a PVR", anyGPU, page(texture.PVR2, texture.RGB888), "", "RGB888 RGBA8888 = = = ="},
		{"RGB565 in a PVR", anyGPU, page(texture.PVR2, texture.RGB565), "", "RGB565 = = = RGBA8888 ="},
		{"the same by its plist", anyGPU, page(texture.PVR2, texture.RGB565), "RGB565", "RGB565 = = = = ="},
		{"RGBA4444 in a PVR", texture.AndroidETC1, page(texture.PVR2, texture.RGBA4444), "", "RGBA4444 = = = = RGBA8888"},
		{"the same on iOS", texture.IOS, page(texture.PVR2, texture.RGBA4444), "", "RGBA4444 = = = RGBA8888 ="},
		{"straight PVR v3", anyGPU, page(texture.PVR3, texture.RGBA4444), "RGBA4444", "RGBA4444 RGBA4444*! RGBA4444 = = ="},
		{"premultiplied PVR v3", anyGPU, flagged(page(texture.PVR3, texture.RGBA4444)), "RGBA4444", "RGBA4444! RGBA4444* = = = ="},
		{"premultiplied PVRTC", anyGPU, flagged(page(texture.PVR3, texture.PVRTC4A)), "", "PVRTC4A! = PVRTC4A* = = ="},
		{"PVRTC on Android", texture.AndroidETC1, page(texture.PVR2, texture.PVRTC4A), "", "refused RGBA8888 = = = ="},
		{"BGRA8888", anyGPU, page(texture.PVR2, texture.BGRA8888), "", "refused = = = BGRA8888 ="},
		{"odd mip levels on ES 2", texture.AndroidETC1, npotMip, "", "refused = = = = ="},
		{"odd mip levels on ES 3", texture.AndroidETC2, npotMip, "", "A8 = = = = ="},
		{"DXT", texture.Desktop, page(texture.DDS, texture.DXT5), "", "refused S3TC_DXT5 = = = ="},
		{"ATC", anyGPU, page(texture.KTX, texture.ATCRGB), "", "refused ATC_RGB = = = ="},

		{"ETC1", texture.AndroidETC1, pkm, "", "ETC* ETC = = = ="},
		{"ETC1 on iOS", texture.IOS, pkm, "", "refused RGBA8888 = = ETC ETC2_RGB"},
		{"ETC1 with a twin", texture.AndroidETC1, with(pkm, func(i *texture.Info) { i.Twin = "a.pkm@alpha" }), "", "ETC*! ETC! = ETC+* = ="},
		{"ETC1 in a PVR", anyGPU, page(texture.PVR3, texture.ETC1), "", "refused ETC = = = ="},
		{"ETC1 in a KTX", anyGPU, page(texture.KTX, texture.ETC1), "", "refused = = = = ETC"},
		{"ETC2", texture.AndroidETC2, page(texture.PKM, texture.ETC2RGBA), "", "refused = = = = ETC2_RGBA"},
		{"ETC2 on an older GPU", texture.AndroidETC1, page(texture.PKM, texture.ETC2RGBA), "", "refused = = = = RGBA8888"},
		{"the same in a PVR", texture.AndroidETC1, page(texture.PVR3, texture.ETC2RGBA), "", "refused = = = = ="},
		{"ASTC", anyGPU, page(texture.ASTC, texture.ASTC6x6), "", "refused = = = = ASTC6x6"},
		{"ASTC in a PVR", anyGPU, page(texture.PVR3, texture.ASTC6x6), "", "refused = = = = ="},
	} {
		want := strings.Fields(c.want)
		for i, version := range texture.Versions() {
			if want[i] == "=" {
				want[i] = want[i-1]
			}
			up := texture.Engine{Version: version, Device: c.device}.Upload(c.info, c.plist)
			if got := outcome(up); got != want[i] {
				t.Errorf("%s on %v: got %s, want %s", c.name, version, got, want[i])
			}
			if fault := cmp.Or(up.Refusal, up.Misdrawn); fault != nil && (!strings.Contains(fault.Message, version.Title()) || fault.Fix == "") {
				t.Errorf("%s on %v: %q lacks the engine or a fix", c.name, version, fault)
			}
		}
	}
}

func TestEachVersionReadsPlists(t *testing.T) {
	for want, rule := range map[string]func(texture.PlistRules) bool{
		"polygons: cocos2d-x 3.10, 3.17, 4.0 or axmol":     func(r texture.PlistRules) bool { return r.Polygons },
		"nine-patch: cocos2d-x 3.10, 3.17, 4.0 or axmol":   func(r texture.PlistRules) bool { return r.NinePatch },
		"anchor: cocos2d-x 3.17, 4.0 or axmol":             func(r texture.PlistRules) bool { return r.Anchor },
		"mesh: cocos2d-x 3.17, 4.0 or axmol":               func(r texture.PlistRules) bool { return r.KeepsMesh },
		"aliases: cocos2d-x 3.3, 3.10, 3.17, 4.0 or axmol": func(r texture.PlistRules) bool { return r.NeedsAliases },
		"misdirected: axmol":                               func(r texture.PlistRules) bool { return r.MisdirectsAliases },
		"binary: cocos2d-x 2.2, 3.3, 3.10, 3.17 or 4.0":    func(r texture.PlistRules) bool { return r.BinaryOnApple },
	} {
		if got := texture.Titles(texture.VersionsWhere(func(v texture.Version) bool { return rule(v.Plists()) })); !strings.HasSuffix(want, ": "+got) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestAFaultNamesTheSettingThatClearsIt(t *testing.T) {
	wide := with(page(texture.PNG, texture.RGBA8888), func(i *texture.Info) { i.Width = 5000 })
	for _, c := range []struct {
		engine texture.Engine
		info   texture.Info
		option string
	}{
		{texture.Engine{}, page(texture.PKM, texture.ETC2RGBA), "engine axmol"},
		{texture.Engine{Version: texture.Cocos33}, page(texture.PVR3, texture.RGBA4444), "engine 3.17"},
		{texture.Engine{Device: texture.AndroidETC1}, wide, "device android-etc2"},
		{texture.Engine{}, page(texture.PVR3, texture.ASTC4x4), ""},
	} {
		if fault, ok := errors.AsType[diag.Diagnostic](c.engine.Check(c.info)); !ok || fault.Option != c.option {
			t.Errorf("%+v on %+v: got %q with %q, want %q", c.info, c.engine, fault, fault.Option, c.option)
		}
	}
}

func TestVersionsWithoutTwinsOrPremultipliedWebPSampleSo(t *testing.T) {
	for file, check := range map[string]func(*image.RGBA, *texture.Image) bool{
		"engine_pair.pkm":     func(got *image.RGBA, _ *texture.Image) bool { return got.Opaque() },
		"lossless_alpha.webp": func(got *image.RGBA, img *texture.Image) bool { return bytes.Equal(got.Pix, img.Pixels.Pix) },
	} {
		img := sharedtest.Value(texture.Decode(fixturePath(file), texture.Key{}))
		for version, want := range map[texture.Version]bool{texture.Cocos33: true, texture.Cocos317: false} {
			if check(img.Sampled(texture.Engine{Version: version}.Upload(img.Info, "")), img) != want {
				t.Errorf("%s is sampled wrongly on %v", file, version)
			}
		}
	}
}
