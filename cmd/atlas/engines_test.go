package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/texture"
)

// TestGeneratedEngines asks the table of versions what the manual says of it.
func TestGeneratedEngines(t *testing.T) {
	type row struct {
		title string
		cell  func(texture.Version) string
	}
	var page strings.Builder
	section := func(heading, legend string, rows ...row) {
		columns := []report.Column{report.Left("engine")}
		for _, v := range texture.Versions() {
			columns = append(columns, report.Left(v.String()))
		}
		table := report.NewTable(columns...)
		for _, r := range rows {
			cells := []string{r.title}
			for _, v := range texture.Versions() {
				cells = append(cells, r.cell(v))
			}
			table.Row(cells...)
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s", heading, legend)
		writeMarkdown(t, &page, table)
	}
	either := func(title string, ask func(texture.Version) bool, yes, no string) row {
		return row{title, func(v texture.Version) string { return map[bool]string{true: yes, false: no}[ask(v)] }}
	}

	section("What was checked", "",
		row{"Source read", func(v texture.Version) string { release, _ := v.Source(); return release }},
		either("Built and run", func(v texture.Version) bool { _, ran := v.Source(); return ran }, "yes", "no"))

	section("Plists and sprites", "",
		either("pixelFormat RGBA4444", func(v texture.Version) bool { return v.RequestedFormat("RGBA4444") != 0 }, "read", "ignored"),
		either("pixelFormat A8, I8, AI88", func(v texture.Version) bool { return v.RequestedFormat("I8") != 0 }, "read", "ignored"),
		either("pixelFormat R8, RG8", func(v texture.Version) bool { return v.RequestedFormat("R8") != 0 }, "read", "ignored"),
		either("Polygons", func(v texture.Version) bool { return v.Plists().Polygons }, "read", "ignored"),
		either("Anchors", func(v texture.Version) bool { return v.Plists().Anchor }, "read", "ignored"),
		either("Nine-patch markers", func(v texture.Version) bool { return v.Plists().NinePatch }, "read", "ignored"),
		either("Format 3 aliases", func(v texture.Version) bool { return v.Plists().MisdirectsAliases }, "last frame", "work"),
		either("Format 3 without that key", func(v texture.Version) bool { return v.Plists().NeedsAliases }, "crashes", "loads"),
		either("Binary plist on iOS", func(v texture.Version) bool { return v.Plists().BinaryOnApple }, "loads", "fails"),
		either("A file's loader goes by", texture.Version.GoesByName, "name", "content"),
		either("A sprite keeps its mesh", func(v texture.Version) bool { return v.Plists().KeepsMesh }, "yes", "no"),
		either("A sprite that starts empty reads twins", func(v texture.Version) bool { return v.ReadsTwins() && !v.KeepsFirstShader() }, "yes", "no"))

	load := func(title string, device texture.Device, info texture.Info) row {
		info.Width, info.Height = 256, 256
		return row{title, func(v texture.Version) string {
			up := texture.Engine{Version: v, Device: device}.Upload(info, "")
			if up.Refusal != nil {
				return "no"
			}
			return fmt.Sprint(8*up.Bytes/(256*256), map[bool]string{true: " P"}[up.Premultiplied], map[bool]string{true: " wrong"}[up.Misdrawn != nil])
		}}
	}
	file := func(title string, container texture.Container, format texture.PixelFormat) row {
		return load(title, texture.AnyDevice, texture.Info{Container: container, Format: format})
	}
	marked := func(title string, format texture.PixelFormat) row {
		return load(title, texture.AnyDevice, texture.Info{Container: texture.PVR3, Format: format, Premultiplied: true})
	}
	section("Textures", "A number is the bits that a pixel takes on a GPU that has the format, unless the game or the plist asks for another.\n"+
		"\"P\" is blended as premultiplied. \"wrong\" loads, and is drawn wrongly. \"no\" does not load.\n\n",
		file("PNG with alpha", texture.PNG, texture.RGBA8888),
		file("JPEG, opaque PNG", texture.JPEG, texture.RGB888),
		file("Grey PNG with alpha", texture.PNG, texture.AI88),
		load("PNG in gzip or CCZ", texture.AnyDevice, texture.Info{Container: texture.PNG, Format: texture.RGBA8888, Wrapper: texture.Gzip}),
		load("CgBI PNG on iOS", texture.IOS, texture.Info{Container: texture.PNG, Format: texture.RGBA8888, CgBI: true, Premultiplied: true}),
		file("WebP with alpha", texture.WebP, texture.RGBA8888),
		file("TIFF", texture.TIFF, texture.RGBA8888),
		file("BMP", texture.BMP, texture.RGBA8888),
		file("TGA", texture.TGA, texture.RGBA8888),
		file("PVR, RGB888", texture.PVR2, texture.RGB888),
		file("PVR, RGB565", texture.PVR2, texture.RGB565),
		file("PVR, BGRA8888", texture.PVR2, texture.BGRA8888),
		file("PVR v2, RGBA4444", texture.PVR2, texture.RGBA4444),
		file("PVR v3, RGBA4444", texture.PVR3, texture.RGBA4444),
		marked("The same, premultiplied", texture.RGBA4444),
		marked("PVR v3, PVRTC4, premultiplied", texture.PVRTC4A),
		file("ETC1 in PKM", texture.PKM, texture.ETC1),
		load("The same with a twin", texture.AnyDevice, texture.Info{Container: texture.PKM, Format: texture.ETC1, Twin: texture.TwinSuffix}),
		load("ETC1 in PKM on iOS", texture.IOS, texture.Info{Container: texture.PKM, Format: texture.ETC1}),
		file("ETC1 in PVR v3", texture.PVR3, texture.ETC1),
		file("ETC1 in KTX", texture.KTX, texture.ETC1),
		file("ETC2 RGBA in PKM, KTX, PVR v3", texture.PKM, texture.ETC2RGBA),
		file("ASTC 4x4", texture.ASTC, texture.ASTC4x4),
		file("ASTC in PVR v3", texture.PVR3, texture.ASTC4x4),
		file("DXT5 in DDS", texture.DDS, texture.DXT5),
		file("ATC RGB in KTX", texture.KTX, texture.ATCRGB))
	checkGenerated(t, "engines.md", page.String())
}
