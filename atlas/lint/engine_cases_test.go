package lint_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"image"
	"image/color"

	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// engineTrials holds the cases that depend on the engine's version or on the device.
var engineTrials = map[string][]trial{
	"missing-key": {
		{"aliases on 3.3", "cocos2d-x 3.3 crashes", func(g *project) { g.on(texture.Cocos33).edit("<key>aliases</key><array/>", "") }},
		{"aliases on 2.2", passes, func(g *project) { g.on(texture.Cocos22).edit("<key>aliases</key><array/>", "") }},
	},
	"alias-conflict": {
		{"any alias on axmol", `axmol sends the alias "c"`, func(g *project) { g.on(texture.Axmol).a.Aliases = []string{"c"} }},
		{"one picture on axmol", passes, func(g *project) { g.on(texture.Axmol).a.Aliases, g.b.Rect = []string{"c"}, g.a.Rect }},
	},
	"key-ignored": {
		{"polygon on 3.3", "cocos2d-x 3.3 ignores the polygon", func(g *project) {
			mesh(g.on(texture.Cocos33).a, upperLeft...)
			g.edit("0 1 2<", "0 1 3<")
		}},
		{"anchor on 3.10", "cocos2d-x 3.10 ignores the anchor", func(g *project) { g.on(texture.Cocos310).a.Anchor = &plistfmt.Point{} }},
		{"polygon on 3.10", passes, func(g *project) { mesh(g.on(texture.Cocos310).a, upperLeft...) }},
		{"central anchor on 2.2", passes, func(g *project) { g.on(texture.Cocos22).a.Anchor = &plistfmt.Point{X: 0.5, Y: 0.5} }},
	},
	"pixel-format-ignored": {
		{"on 3.10", "cocos2d-x 3.10 ignores", func(g *project) { g.on(texture.Cocos310).sheet.Metadata.PixelFormat = "RGBA4444" }},
		{"AI88 on axmol", "axmol ignores", func(g *project) { g.on(texture.Axmol).sheet.Metadata.PixelFormat = "AI88" }},
	},
	"platform": {
		{"a fraction in an integer", "<integer>3.0</integer>, so on iOS", func(g *project) { g.edit("<integer>3<", "<integer>3.0<") }},
		{"gzip", "*.gz", func(g *project) { g.gzip() }},
		{"binary on axmol", "the plist is binary, which axmol loads on no platform", func(g *project) { g.on(texture.Axmol).sheet.Encoding = plistfmt.Binary }},
		{"binary on Android", "the plist is binary", func(g *project) { g.device(texture.AndroidETC1).sheet.Encoding = plistfmt.Binary }},
		{"binary on iOS", passes, func(g *project) { g.device(texture.IOS).sheet.Encoding = plistfmt.Binary }},
		{"gzip on iOS", passes, func(g *project) { g.device(texture.IOS).gzip() }},
		{"a fraction on Android", passes, func(g *project) { g.device(texture.AndroidETC2).edit("<integer>3<", "<integer>3.0<") }},
		{"a fraction on axmol", passes, func(g *project) { g.on(texture.Axmol).edit("<integer>3<", "<integer>3.0<") }},
	},
	"texture-unsupported": {
		{"CgBI on iOS", "CgBI", func(g *project) { g.device(texture.IOS).textureBytes = markCgBI }},
		{"ETC2", "cocos2d-x 3.17 does not read ETC2", func(g *project) { g.asETC(texture.ETC2RGBA) }},
		{"gzip on Android", "*.gz", func(g *project) { g.device(texture.AndroidETC1).gzip() }},
		{"BGRA8888", "BGRA8888", func(g *project) { g.asPlainPVR("bgra", 1) }},
		{"mip levels of 96x64 on OpenGL ES 2", "powers of two", func(g *project) {
			g.device(texture.AndroidETC1).resizePage(96, 64)
			g.asPlainPVR("rgba", 7)
		}},
		{"ETC2 on axmol", passes, func(g *project) { g.on(texture.Axmol).asETC(texture.ETC2RGBA) }},
		{"mip levels of 64x64 on OpenGL ES 2", passes, func(g *project) {
			g.device(texture.AndroidETC1).resizePage(64, 64)
			g.asPlainPVR("rgba", 7)
		}},
	},
	"texture-misdrawn": {
		{"Mali's name for a twin", "does not read alpha from ui_alpha.pkm", func(g *project) {
			g.asETC1(true)
			g.extra["ui_alpha.pkm"] = g.extra["ui.pkm@alpha"]
			delete(g.extra, "ui.pkm@alpha")
		}},
		{"a twin on 3.10", "cocos2d-x 3.10 reads no alpha twin", func(g *project) { g.on(texture.Cocos310).asETC1(true) }},
		{"straight PVR v3 on 3.3", "halos", func(g *project) { g.on(texture.Cocos33).asPVR(texture.RGBA8888); g.bleedColours() }},
		{"marked PVR v3 on 2.2", "cocos2d-x 2.2 ignores", func(g *project) {
			g.on(texture.Cocos22).asPVR(texture.RGBA8888)
			g.fade(g.a, yellow)
			g.encoding.Premultiplied = true
			texture.Premultiply(g.page)
		}},
		{"a twin", passes, func(g *project) { g.asETC1(true) }},
		{"straight PVR v3 on 3.10", passes, func(g *project) { g.on(texture.Cocos310).asPVR(texture.RGBA8888); g.bleedColours() }},
		{"premultiplied without its flag on 3.3", passes, func(g *project) {
			g.on(texture.Cocos33).asPVR(texture.RGBA8888)
			g.fade(g.a, yellow)
			texture.Premultiply(g.page)
		}},
	},
	"not-premultiplied": {
		{"hidden colour", `halo round "a.png" and 1 more frame`, func(g *project) { g.asMarkedPVR(); g.bleedColours() }},
		{"a straight glow", `halo round "a.png"`, func(g *project) { g.asMarkedPVR(); g.fade(g.a, yellow) }},
		{"a premultiplied glow", passes, func(g *project) { g.asMarkedPVR(); g.fade(g.a, yellow); texture.Premultiply(g.page) }},
	},
	"double-premultiply": {
		{"ETC1 with a twin", "already multiplied", func(g *project) { g.asETC(texture.ETC1); g.fade(g.a, yellow); texture.Premultiply(g.page) }},
		{"straight ETC1 with a twin", passes, func(g *project) { g.asETC(texture.ETC1); g.fade(g.a, yellow) }},
		{"dull straight ETC1 with a twin", passes, func(g *project) { g.asETC(texture.ETC1); g.fade(g.a, color.NRGBA{R: 90}) }},
	},
	"nine-patch": {
		{"16 bits", "reads its markers as RGBA8888", func(g *project) { g.ninePatch(true, true); g.asMarkedPVR(); g.encoding.Format = texture.RGBA4444 }},
		{"a playing card in a JPEG", `takes "clubs.9.png" for a nine-patch and reads`, func(g *project) {
			g.a.Name, g.b.Name, g.encoding.Container = "clubs.9.png", "clubs.10.png", texture.JPEG
		}},
		{"on 3.3", "cocos2d-x 3.3 does not read the markers", func(g *project) { g.on(texture.Cocos33).ninePatch(true, true) }},
		{"rotated", "is rotated", func(g *project) {
			g.ninePatch(true, false)
			g.fill(image.Rect(25, 10, 26, 18), black)
			g.a.Rotated = true
		}},
		{"16 bits only on the GPU", passes, func(g *project) { g.ninePatch(true, true); g.sheet.Metadata.PixelFormat = "RGBA4444" }},
	},
	"uv-outside": {
		{"far", `UVs of "a.png" cover (2,2)-(31,26)`, func(g *project) { mesh(g.a, upperLeft...); g.a.Polygon.UVs[1].X += 5 }},
		{"rounded", passes, func(g *project) { mesh(g.a, upperLeft...); g.a.Polygon.UVs[1].X++ }},
	},
	"mesh-and-quad": {
		{"a series", `has shown "run_1.png" goes on drawing its mesh when given "run_02.png"`, func(g *project) { g.mixed("run_1.png", "run_02.png") }},
		{"an animation", `the animation "blink"`, func(g *project) { g.mixed("a.png", "b.png"); g.animate("", "b.png", "a.png") }},
		{"a series over two pages", "a series", func(g *project) {
			g.mixed("run_1.png", "b.png")
			g.add("ui-2.plist", "run_2.png", green, "c.png", yellow)
		}},
		{"two series", passes, func(g *project) { g.mixed("run_1.png", "jump_2.png") }},
		{"the same names in another atlas", passes, func(g *project) {
			g.mixed("run_1.png", "run_2.png")
			mesh(g.b, upperLeft...)
			g.add("quads.plist", "run_1.png", red, "run_2.png", blue)
			g.only("mesh-and-quad")
		}},
		{"two resolutions", passes, func(g *project) {
			g.mixed("run_1.png", "b.png")
			g.add("ui-hd.plist", "run_2.png", green, "c.png", yellow)
		}},
		{"on 3.10", passes, func(g *project) { g.on(texture.Cocos310).mixed("run_1.png", "run_2.png") }},
	},
}

func (g *project) on(version texture.Version) *project {
	g.checker.Game.Engine.Version = version
	return g
}

func (g *project) device(device texture.Device) *project {
	g.checker.Game.Engine.Device = device
	return g
}

// mixed names the frames, and makes the first a polygon.
func (f *fixture) mixed(polygon, quad string) {
	f.a.Name, f.b.Name = polygon, quad
	mesh(f.a, upperLeft...)
}

func (f *fixture) gzip() {
	f.nameTexture(".png.gz")
	f.textureBytes = func(png []byte) []byte {
		var file bytes.Buffer
		w := gzip.NewWriter(&file)
		_, _ = w.Write(png) // a buffer takes all
		_ = w.Close()
		return file.Bytes()
	}
}

// asETC compresses the page. ETC1 gets an alpha twin.
func (f *fixture) asETC(format texture.PixelFormat) {
	f.nameTexture(".pkm")
	f.encoding = texture.Encoding{Container: texture.PKM, Format: format, Twin: format == texture.ETC1}
}

// asMarkedPVR stores the pixels as they are, under the flag that calls them premultiplied.
func (f *fixture) asMarkedPVR() {
	f.nameTexture(".pvr")
	f.encoding = texture.Encoding{Container: texture.PVR3, Format: texture.RGBA8888}
	f.textureBytes = func(pvr []byte) []byte { pvr[4] |= 2; return pvr }
}

// asPlainPVR replaces the texture by a transparent PVR v3 with 8 bits for each of four channels.
func (f *fixture) asPlainPVR(channels string, levels int) {
	f.nameTexture(".pvr")
	size := f.page.Rect.Size()
	f.b.Rect = f.a.Rect
	f.textureBytes = func([]byte) []byte {
		file := []byte("PVR\x03\x00\x00\x00\x00" + channels + "\x08\x08\x08\x08")
		for _, field := range []int{0, 0, size.Y, size.X, 1, 1, 1, levels, 0} {
			file = binary.LittleEndian.AppendUint32(file, uint32(field))
		}
		return append(file, make([]byte, texture.RGBA8888.Bytes(size.X, size.Y, levels))...)
	}
}
