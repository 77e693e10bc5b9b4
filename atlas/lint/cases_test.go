package lint_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A trial changes a sound game. It must then give findings of its rule alone,
// the first of which says want; or, for a near miss, no findings at all.
type trial struct {
	name, want string
	change     func(*project)
}

const passes = ""

func contents(text string) func([]byte) []byte { return func([]byte) []byte { return []byte(text) } }

func firstHalf(data []byte) []byte { return data[:len(data)/2] }

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"

var key = texture.Key{1, 2, 3, 4}

func (g *project) encrypt() {
	g.asPVR(texture.RGBA8888)
	g.encoding.Wrapper, g.encoding.Key, g.encoding.Premultiplied = texture.EncryptedCCZ, key, true
}

// rival adds an atlas whose a.png is another picture.
func (g *project) rival(plist string) *fixture { return g.add(plist, "a.png", green, "c.png", yellow) }

// variants gives the first atlas a path, and a rival at another.
func variants(first, second string) func(*project) {
	return func(g *project) {
		g.path = first
		g.rival(second)
	}
}

// trialsOf returns a rule's cases. The first that trips it and the first that passes are kept in testdata/broken/rules.
func trialsOf(rule string) []trial {
	return slices.Concat(atlasTrials[rule], engineTrials[rule], usesTrials[rule])
}

var atlasTrials = map[string][]trial{
	"unreadable": {
		{"cut off", "cut off", func(g *project) { g.plistBytes = firstHalf }},
		{"empty", "the file is empty", func(g *project) { g.plistBytes = contents("") }},
		{"merge conflict", "merge conflict", func(g *project) { g.edit("<key>b.png", "\n<<<<<<< HEAD\n<key>b.png") }},
		{"half a merge conflict", "left from a merge conflict", func(g *project) { g.edit("<key>b.png", "\n=======\n<key>b.png") }},
		{"LFS plist", "Git LFS pointer", func(g *project) { g.plistBytes = contents(lfsPointer) }},
		{"LFS texture", "ui.png: this is a Git LFS pointer", func(g *project) { g.textureBytes = contents(lfsPointer) }},
		{"empty texture", "ui.png: the file is empty", func(g *project) { g.textureBytes = contents("") }},
		{"cut-off texture", "truncated", func(g *project) { g.textureBytes, g.checker.NoPixels = firstHalf, true }},
		{"damaged pixels", "damaged PNG", func(g *project) {
			g.textureBytes = func(png []byte) []byte { png[len(png)-30] ^= 0xff; return png }
		}},
		{"wrong key", "wrong key", func(g *project) { g.encrypt(); g.checker.Game.Key = texture.Key{5, 6, 7, 8} }},
		{"BOM, CRLF and junk after the end", passes, func(g *project) {
			g.plistBytes = func(plist []byte) []byte {
				return []byte("\uFEFF" + strings.ReplaceAll(string(plist), "\n", "\r\n") + "</plist>")
			}
		}},
		{"particles", passes, func(g *project) {
			g.extra["fire.plist"] = []byte("<plist><dict><key>maxParticles</key><real>9</real></dict></plist>")
		}},
	},
	"bad-format": {
		{"mislabelled", `read as format 2, but places 2 frames by "textureRect"`, func(g *project) { g.edit("<integer>3<", "<integer>2<") }},
		{"unlabelled", "read as format 0", func(g *project) { g.edit("<key>format</key><integer>3</integer>", "") }},
		{"one frame of another format", `"frame" of "a.png" is a key of format 1 or 2`, func(g *project) { g.edit("<key>textureRect<", "<key>frame<") }},
		{"more frames than oddities are kept for", "places 20,000 frames", func(g *project) {
			for i := len(g.sheet.Frames); i < 20_000; i++ {
				g.sheet.Frames = append(g.sheet.Frames, square(strconv.Itoa(i), 2, 2, 24))
			}
			g.edit("<integer>3<", "<integer>2<")
			g.only("bad-format")
		}},
		{"format 4", "format 4 is not", func(g *project) { g.edit("<integer>3<", "<integer>4<") }},
		{"rotation in format 1", "format 1 ignores", func(g *project) {
			g.sheet.Format, g.a.Rotated = 2, true
			g.edit("<integer>2<", "<integer>1<")
		}},
		{"aliases as a string", "wrong type", func(g *project) { g.edit("<array/>", "<string>c.png</string>") }},
		{"idle keys of another format", passes, func(g *project) { g.sheet.Format = 2; g.edit("<integer>2<", "<integer>1<") }},
	},
	"key-ignored": {
		{"aliases", `format 2 ignores "aliases" of "a.png"`, func(g *project) { g.inFormat2("<key>aliases</key><array><string>c.png</string></array>") }},
		{"anchor", "at the centre", func(g *project) { g.inFormat2("<key>anchor</key><string>{0.5,0}</string>") }},
		{"polygon", "whole rectangle", func(g *project) { g.inFormat2("<key>vertices</key><string>0 0 24 0 0 24</string>") }},
		{"nothing to lose", passes, func(g *project) {
			g.inFormat2("<key>aliases</key><array/><key>anchor</key><string>{0.5, 0.5}</string>")
		}},
	},
	"texture-stale": {
		{"packed again", `edges of "a.png" and 2 more frames`, func(g *project) {
			g.threeFrames()
			g.fill(g.page.Rect, empty)
			g.fill(image.Rect(0, 26, 64, 31), green)
		}},
		{"extruded and dithered", passes, func(g *project) {
			g.threeFrames()
			for _, f := range g.sheet.Frames {
				inside := g.page.NRGBAAt(int(f.Rect.X), int(f.Rect.Y))
				g.fill(f.Footprint().Inset(-1), color.NRGBA{inside.R - 34, inside.G, inside.B, 255})
				g.fill(f.Footprint(), inside)
			}
		}},
		{"one frame inset by hand", passes, func(g *project) { g.threeFrames(); g.fill(image.Rect(2, 26, 18, 27), black) }},
	},
	"missing-key": {
		{"aliases", "crashes without aliases", func(g *project) { g.edit("<key>aliases</key><array/>", "") }},
		{"source size", `"a.png" lacks spriteSourceSize`, func(g *project) { g.edit("<key>spriteSourceSize</key><string>{24,24}</string>", "") }},
		{"offset of a trimmed frame", "lacks spriteOffset", func(g *project) {
			g.a.SourceSize.W = 40
			g.edit("<key>spriteOffset</key><string>{0,0}</string>", "")
		}},
		{"frames", "no dictionary of frames", func(g *project) { g.edit("<key>frames<", "<key>Frames<") }},
		{"rotation, and the offset of a whole frame", passes, func(g *project) {
			g.edit("<key>textureRotated</key><false/>", "")
			g.edit("<key>spriteOffset</key><string>{0,0}</string>", "")
		}},
	},
	"bad-geometry": {
		{"flat rectangle", "reads as {{0,0},{0,0}}", func(g *project) { g.edit("{{2,2},{24,24}}", "{2,2,24,24}") }},
		{"NO", "reads as true", func(g *project) { g.edit("<false/>", "<string>NO</string>") }},
		{"negative size", "negative size", func(g *project) { g.a.Rect.W = -24 }},
		{"spaces, signs and fractions", passes, func(g *project) { g.edit("{{2,2},{24,24}}", "{ {+2.0, 2}, {24, 24.000000001} }") }},
		{"negative original size", passes, func(g *project) {
			g.sheet.Format = 0
			g.edit("originalWidth</key><integer>24", "originalWidth</key><integer>-24")
		}},
	},
	"duplicate-frame": {
		{"twice", `"a.png" stands twice (first at line 7)`, func(g *project) { g.edit("b.png", "a.png") }},
		{"names that differ in case", passes, func(g *project) { g.b.Name = "A.png" }},
	},
	"duplicate-key": {
		{"twice", `"spriteSize" of "a.png" stands twice`, func(g *project) { g.edit("<array/>", "<array/><key>spriteSize</key><string>{8,8}</string>") }},
		{"a key that is never read", passes, func(g *project) { g.edit("<array/>", "<array/><key>note</key><true/><key>note</key><true/>") }},
	},
	"alias-conflict": {
		{"claimed twice", `claimed by both "a.png" and "b.png"`, func(g *project) { g.a.Aliases, g.b.Aliases = []string{"c"}, []string{"c"} }},
		{"hidden", "also a frame's name", func(g *project) { g.a.Aliases = []string{"b.png"} }},
		{"its own name, and one picture", passes, func(g *project) {
			g.b.Rect, g.a.Aliases, g.b.Aliases = g.a.Rect, []string{"a.png", "c"}, []string{"c"}
		}},
	},
	"texture-missing": {
		{"absent", "ui.png is missing", func(g *project) { g.file = "" }},
		{"another extension", "namesake ui.pvr.ccz fits", func(g *project) { g.asPVR(texture.RGBA8888); g.sheet.Metadata.TextureFileName = "" }},
		{"named after the plist", passes, func(g *project) { g.sheet.Metadata.TextureFileName = "" }},
		{"the game passes namesakes", passes, func(g *project) { g.sheet.Metadata.TextureFileName, g.checker.Game.Namesakes = "old.png", true }},
	},
	"texture-case": {
		{"case", `asks for "UI.png"`, func(g *project) { g.sheet.Metadata.TextureFileName = "UI.png" }},
		{"backslash", `asks for "art\\ui.png"`, func(g *project) { g.file, g.sheet.Metadata.TextureFileName = "art/ui.png", `art\ui.png` }},
		{"capitals in both", passes, func(g *project) { g.nameTexture(".PNG") }},
	},
	"frame-outside": {
		{"only when rotated", "rotated, covers (34,2)-(42,33) of the 64x32 ui.png", func(g *project) { resize(g.b, 31, 8); g.b.Rect.X, g.b.Rotated = 34, true }},
		{"the namesake fits", "namesake ui.png fits", func(g *project) { g.nameASmallerTexture(); g.sheet.Metadata.Size = plistfmt.Size{} }},
		{"negative position", "covers (-1,2)", func(g *project) { g.a.Rect.X = -1 }},
		{"polygon", "covers (34,2)-(65,26)", func(g *project) { mesh(g.b, upperLeft...); g.b.Polygon.UVs[1].X = 65 }},
		{"fits only when rotated", passes, func(g *project) { resize(g.b, 8, 31); g.b.Rect.X, g.b.Rotated = 33, true }},
	},
	"bad-polygon": {
		{"index", "index 3 but only 3 vertices", func(g *project) { mesh(g.a, upperLeft...); g.edit("0 1 2<", "0 1 3<") }},
		{"uneven", "3 vertices but 2 UVs", func(g *project) { mesh(g.a, upperLeft...); g.edit("2 2 26 2 2 26", "2 2 26 2") }},
		{"half a triangle", "not a multiple of 3", func(g *project) { mesh(g.a, upperLeft...); g.edit("0 1 2<", "0 1 2 0<") }},
		{"no triangles", "no triangles", func(g *project) { mesh(g.a, upperLeft...); g.edit("<key>triangles</key><string>0 1 2</string>", "") }},
		{"fraction", "not a whole list", func(g *project) { mesh(g.a, upperLeft...); g.edit("2 2 26 2", "2 2 25.5 2") }},
		{"stale size", "distorts", func(g *project) { mesh(g.a, upperLeft...); g.sheet.Metadata.Size.W = 128 }},
		{"no size", "by zero", func(g *project) { mesh(g.a, upperLeft...); g.sheet.Metadata.Size = plistfmt.Size{} }},
		{"sound", passes, func(g *project) { mesh(g.a, upperLeft...) }},
	},
	"texture-unsupported": {
		{"oblong PVRTC", "must be square", func(g *project) { g.asPVRTC(1); g.b.Rect = g.a.Rect }},
		{"PVRTC of 48", "powers of two", func(g *project) { g.resizePage(48, 48); g.asPVRTC(1); g.b.Rect = g.a.Rect }},
		{"short mip chain", "draws it black", func(g *project) { g.resizePage(64, 64); g.asPVRTC(3); g.b.Rect = g.a.Rect }},
		{"too large", "over the limit of 4096", func(g *project) { g.longPage(4097) }},
		{"GIF", "GIF", func(g *project) { g.textureBytes = contents("GIF89a") }},
		{"square PVRTC", passes, func(g *project) { g.resizePage(64, 64); g.asPVRTC(1) }},
		{"oblong PVRTC off iOS", passes, func(g *project) { g.asPVRTC(1); g.checker.Game.Engine.Device = texture.AndroidETC1 }},
		{"at the limit", passes, func(g *project) { g.longPage(4096) }},
	},
	"name-collision": {
		{"other pixels", "menu.plist, with other pixels", func(g *project) { g.rival("menu.plist") }},
		{"one small detail", "with other pixels", func(g *project) {
			g.add("menu.plist", "a.png", red, "c.png", yellow).fill(image.Rect(9, 9, 13, 13), black)
		}},
		{"other size, from headers", "where it is 20x24 and not 24x24", func(g *project) { resize(g.rival("menu.plist").a, 20, 24); g.checker.NoPixels = true }},
		{"alias", `"b.png" is also in`, func(g *project) { g.add("menu.plist", "c.png", green, "d.png", yellow).a.Aliases = []string{"b.png"} }},
		{"within one variant", "is also in", variants("hd/ui.plist", "hd/menu.plist")},
		{"a variant and a common atlas", "is also in", variants("hd/ui.plist", "common/menu.plist")},
		{"words that only hold a marker", "is also in", variants("shdr_ui.plist", "ende.plist")},
		{"one variant, marked twice", "is also in", func(g *project) {
			variants("hd/ui-hd.plist", "hd/menu.plist")(g)
			g.add("sd/shop.plist", "e.png", black, "f.png", color.NRGBA{9, 99, 99, 255})
		}},
		{"a further page and a smaller scale", passes, variants("ui-2.plist", "ui@0.5x.plist")},
		{"-hd", passes, variants("ui.plist", "ui-hd.plist")},
		{"@2x", passes, variants("ui.plist", "ui@2x.plist")},
		{"@0.5x", passes, variants("ui.plist", "ui@0.5x.plist")},
		{"hd and sd", passes, variants("hd/ui.plist", "sd/menu.plist")},
		{"hd below the rest", passes, variants("ui.plist", "hd/ui.plist")},
		{"platforms", passes, variants("res_ios/ui.plist", "res_android/ui.plist")},
		{"languages", passes, variants("en.lproj/ui.plist", "zh-Hans.lproj/ui.plist")},
		{"regions", passes, variants("en_US/ui.plist", "en_GB/menu.plist")},
		{"any language in a folder of them", passes, variants("i18n/sc/ui.plist", "i18n/tc/menu.plist")},
		{"Apple's base language", passes, variants("Base.lproj/ui.plist", "ja.lproj/menu.plist")},
		{"a prefix", passes, variants("en_title.plist", "zh_title.plist")},
		{"camel case", passes, variants("ui.plist", "uiHD.plist")},
		{"iPad", passes, variants("ui.plist", "ui-iPad.plist")},
		{"declared", passes, func(g *project) {
			variants("day/ui.plist", "night/ui.plist")(g)
			g.checker.Game.Choices = each("*.plist")
		}},
		{"the same art in 16 bits", passes, func(g *project) {
			other := g.add("menu.plist", "a.png", red, "b.png", blue)
			other.asPVR(texture.RGBA4444)
			other.bleedColours()
		}},
	},
	"size-mismatch": {
		{"art beyond the frames", "64x32 but ui.png is 128x64", func(g *project) { g.outgrow() }},
		{"malformed", `is "64x32", which reads as {0,0}`, func(g *project) { g.edit("{64,32}", "64x32") }},
		{"from headers", "128x64 but ui.png is 64x32", func(g *project) { g.sheet.Metadata.Size, g.checker.NoPixels = plistfmt.Size{W: 128, H: 64}, true }},
		{"Cocos Studio's largest page, and art beyond the frames", "1024x1024", func(g *project) { g.byCocosStudio(1024); g.outgrow() }},
		{"all the art in its frames", passes, func(g *project) { g.sheet.Metadata.Size = plistfmt.Size{W: 128, H: 64} }},
		{"Cocos Studio's largest page, from headers", passes, func(g *project) { g.byCocosStudio(1024); g.checker.NoPixels = true }},
		{"frames that fill the page, from headers", passes, func(g *project) {
			g.resizePage(60, 28)
			g.sheet.Metadata.Size, g.checker.NoPixels = plistfmt.Size{W: 128, H: 64}, true
		}},
		{"absent", passes, func(g *project) { g.sheet.Metadata.Size = plistfmt.Size{} }},
	},
	"frame-overlap": {
		{"partly", `"b.png" overlaps "a.png" by 4x24 at (22,2)`, func(g *project) { g.b.Rect.X = 22 }},
		{"crossing polygons", "overlaps", func(g *project) {
			g.b.Rect.X, g.b.Rect.Y = 6, 4
			mesh(g.a, upperLeft...)
			mesh(g.b, upperLeft...)
		}},
		{"interlocking polygons", passes, func(g *project) {
			g.move(g.b, 4, 4)
			g.fill(image.Rect(2, 2, 8, 8), red)
			mesh(g.a, upperLeft...)
			mesh(g.b, lowerRight...)
		}},
		{"shared", passes, func(g *project) { g.b.Rect = g.a.Rect }},
		{"a crop", passes, func(g *project) { *g.b = square("b.png", 8, 8, 8) }},
	},
	"bad-trim": {
		{"outside", "4 px outside its 32x32 source", func(g *project) { g.a.SourceSize, g.a.Offset.Y = plistfmt.Size{W: 32, H: 32}, 8 }},
		{"rounded", passes, func(g *project) { g.a.SourceSize, g.a.Offset.Y = plistfmt.Size{W: 31, H: 31}, 4 }},
	},
	"platform": {
		{"binary", "the plist is binary", func(g *project) { g.sheet.Encoding = plistfmt.Binary }},
		{"UTF-16", "the plist is UTF-16", func(g *project) {
			g.plistBytes = func(plist []byte) []byte {
				wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plist)
				return wide
			}
		}},
		{"GBK", "not UTF-8", func(g *project) { g.edit("a.png", "\xcd\xc3\xd7\xd3.png") }},
		{"ampersand", "bare &", func(g *project) { g.edit("a.png", "a&b.png") }},
		{"stray text", "between elements", func(g *project) { g.edit("<array/>", "<array/>oops") }},
		{"Chinese in UTF-8, and an entity", passes, func(g *project) { g.a.Name = "兔子&.png" }},
	},
	"texture-flipped": {
		{"flagged", "bottom row first", func(g *project) {
			g.asPVR2()
			g.textureBytes = func(pvr []byte) []byte { pvr[18] |= 1; return pvr }
		}},
		{"upright", passes, func(g *project) { g.asPVR2() }},
	},
	"missing-frame": {
		{"misspelt", `no atlas has the frame "c.png"`, func(g *project) { g.animate("", "a.png", "c.png", "c.png") }},
		{"an alias", passes, func(g *project) { g.b.Aliases = []string{"c.png"}; g.animate("", "a.png", "c.png") }},
		{"in a sheet that it lists", passes, func(g *project) {
			g.add("far/more.plist", "c.png", green, "d.png", yellow)
			g.animate("<string>far/more.plist</string>", "c.png")
		}},
	},
	"bleed": {
		{"touching", `"a.png" touches "b.png", whose pixels differ along 24 px from (26,2)`, func(g *project) { g.move(g.b, 26, 2) }},
		{"into a transparent margin", `"a.png" touches`, func(g *project) { g.move(g.b, 26, 2); g.fill(image.Rect(24, 2, 26, 26), empty) }},
		{"one pixel apart", passes, func(g *project) { g.move(g.b, 27, 2) }},
		{"much the same colour", passes, func(g *project) { g.move(g.b, 26, 2); g.fill(g.b.Footprint(), color.NRGBA{200, 60, 40, 255}) }},
		{"extruded", passes, func(g *project) {
			g.move(g.b, 28, 2)
			g.fill(g.a.Footprint().Inset(-1), red)
			g.fill(g.b.Footprint().Inset(-1), blue)
		}},
		{"outline against smoothed outline", passes, func(g *project) {
			g.move(g.b, 26, 2)
			g.fill(image.Rect(24, 2, 28, 26), black)
			g.fill(image.Rect(25, 2, 26, 26), color.NRGBA{A: 60})
		}},
		{"a few pixels", passes, func(g *project) { g.resizePage(64, 48); g.move(g.b, 26, 22) }},
	},
	"dark-fringe": {
		{"straight PVR", `black under the edges of "a.png" and 1 more frame`, func(g *project) { g.asPVR(texture.RGBA8888) }},
		{"premultiplied in name only", "black under the edges", func(g *project) { g.asPVR(texture.RGBA8888); g.sheet.Metadata.PremultiplyAlpha = true }},
		{"bright on one side in three", `"a.png", so`, func(g *project) {
			g.asPVR(texture.RGBA8888)
			g.fill(image.Rect(2, 6, 26, 26), black)
			g.b.Rect = g.a.Rect
		}},
		{"ETC1 with its alpha twin", "ui.pkm has straight alpha", func(g *project) { g.asETC1(false) }},
		{"bled", passes, func(g *project) { g.asPVR(texture.RGBA8888); g.bleedColours() }},
		{"premultiplied", passes, func(g *project) { g.asPVR(texture.RGBA8888); g.encoding.Premultiplied = true }},
		{"bled ETC1", passes, func(g *project) { g.asETC1(true) }},
		{"dark art", passes, func(g *project) {
			g.asPVR(texture.RGBA8888)
			g.fill(g.a.Footprint(), black)
			g.b.Rect = g.a.Rect
		}},
		{"PVR v2 that the game marks", passes, func(g *project) {
			g.encoding.Container = texture.PVR2
			g.fade(g.a, yellow)
			texture.Premultiply(g.page)
		}},
	},
	"double-premultiply": {
		{"by its pixels", "already multiplied", func(g *project) { g.fade(g.a, yellow); texture.Premultiply(g.page) }},
		{"flat, and declared", "already multiplied", func(g *project) {
			g.fill(g.a.Footprint(), color.NRGBA{128, 0, 0, 128})
			g.sheet.Metadata.PremultiplyAlpha = true
		}},
		{"PVR without its flag", "already multiplied", func(g *project) { g.asPVR(texture.RGBA8888); g.fade(g.a, yellow); texture.Premultiply(g.page) }},
		{"a black shadow", passes, func(g *project) { g.fade(g.a, black) }},
		{"a grey veil", passes, func(g *project) { g.fill(g.a.Footprint(), color.NRGBA{128, 128, 128, 128}) }},
		{"declared, but straight", passes, func(g *project) { g.fade(g.a, yellow); g.sheet.Metadata.PremultiplyAlpha = true }},
	},
	"alpha-lost": {
		{"RGB565", `fills the transparent parts of "a.png"`, func(g *project) { g.fade(g.a, red); g.sheet.Metadata.PixelFormat = "RGB565" }},
		{"RGB5A1", "soft parts", func(g *project) { g.fade(g.a, red); g.sheet.Metadata.PixelFormat = "RGBA5551" }},
		{"by default", "as RGB888", func(g *project) { g.fade(g.a, red); g.checker.Game.Engine.DefaultFormat = texture.RGB888 }},
		{"trimmed JPEG", "transparent margins were trimmed", func(g *project) { g.encoding.Container, g.a.SourceSize.W = texture.JPEG, 30 }},
		{"opaque frames", passes, func(g *project) { g.sheet.Metadata.PixelFormat = "RGB565" }},
		{"cut-out art in RGB5A1", passes, func(g *project) { g.fill(image.Rect(2, 2, 14, 14), empty); g.sheet.Metadata.PixelFormat = "RGB5A1" }},
		{"opaque JPEG", passes, func(g *project) { g.encoding.Container = texture.JPEG }},
	},
	"nine-patch": {
		{"trimmed", "trimmed from 25x25 to 24x24", func(g *project) { g.ninePatch(true, true); g.a.SourceSize = plistfmt.Size{W: 25, H: 25} }},
		{"no markers", "top or left border", func(g *project) { g.ninePatch(false, false) }},
		{"rotated, and one lost", "its left border", func(g *project) {
			g.ninePatch(false, false)
			g.fill(image.Rect(25, 10, 26, 18), black)
			g.a.Rotated = true
		}},
		{"trimmed, from headers", "was trimmed", func(g *project) { g.ninePatch(true, true); g.a.SourceSize.W, g.checker.NoPixels = 25, true }},
		{"border cut off, beside another", `"panel.9.png" has no marker`, func(g *project) { g.ninePatch(true, true); g.b.Name = "panel.9.png" }},
		{"a trimmed playing card", "a second time", func(g *project) { g.a.Name, g.b.Name, g.a.SourceSize.W = "clubs.9.png", "clubs.10.png", 30 }},
		{"a lone playing card", passes, func(g *project) { g.a.Name = "clubs.9.png" }},
		{"whole", passes, func(g *project) { g.ninePatch(true, true) }},
	},
	"duplicate-art": {
		{"in one atlas", `same pixels as "a.png", so the engine holds 2.2 KiB twice`, func(g *project) { g.fill(g.b.Footprint(), red) }},
		{"turned, in a margin, over hidden colour", "same pixels", func(g *project) {
			g.fill(image.Rect(2, 2, 6, 10), empty)
			*g.b = square("b.png", 33, 1, 26)
			g.b.Rotated = true
			g.fill(image.Rect(34, 2, 58, 26), red)
			g.fill(image.Rect(50, 2, 58, 6), color.NRGBA{G: 99})
		}},
		{"across atlases", "1 more frame, so with both loaded the engine holds 4.5 KiB twice", func(g *project) { g.add("menu.plist", "c.png", red, "d.png", blue) }},
		{"one pixel apart", passes, func(g *project) { g.fill(g.b.Footprint(), red); g.page.SetNRGBA(40, 9, blue) }},
		{"two platforms", passes, func(g *project) { g.path = "ios/ui.plist"; g.add("android/ui.plist", "a.png", red, "b.png", blue) }},
		{"one texture", passes, func(g *project) { g.add("menu.plist", "c.png", red, "d.png", blue).borrow("ui.png") }},
	},
	"wasted-space": {
		{"mostly empty", "fit in 36x52 but ui.png is 256x256, so the engine holds 248.7 KiB", func(g *project) { g.resizePage(256, 256) }},
		{"little to save", passes, func(g *project) { g.resizePage(128, 64) }},
		{"shapes that pack no better", passes, func(g *project) {
			g.resizePage(512, 128)
			resize(g.a, 510, 4)
			*g.b = square("b.png", 2, 8, 100)
		}},
		{"shared with another plist", passes, func(g *project) {
			g.resizePage(256, 256)
			other := g.add("menu.plist", "c.png", red, "d.png", blue)
			other.resizePage(256, 256)
			other.borrow("ui.png")
		}},
	},
	"pixel-format-ignored": {
		{"lower case", `ignores the pixelFormat "rgba4444", and holds ui.png as RGBA8888 in 8.0 KiB`, func(g *project) { g.sheet.Metadata.PixelFormat = "rgba4444" }},
		{"stored so", passes, func(g *project) { g.resizePage(64, 64); g.asPVRTC(1); g.sheet.Metadata.PixelFormat = "PVRTC4" }},
	},
	"unchecked": {
		{"no key", "no key was given", func(g *project) { g.encrypt() }},
		{"TGA", "ui.tga", func(g *project) {
			g.nameTexture(".tga")
			g.textureBytes = contents("\x00\x00\x02" + string(bytes.Repeat([]byte{1}, 60)))
		}},
		{"endless oddities", "later ones were not checked", func(g *project) {
			g.edit("<array/>", "<array/>"+strings.Repeat("<key>x</key><true/>", limit.PlistOddities))
			g.only("unchecked")
		}},
		{"not encrypted", passes, func(g *project) { g.encrypt(); g.encoding.Wrapper = texture.CCZ }},
		{"the key", passes, func(g *project) { g.encrypt(); g.checker.Game.Key = key }},
	},
}

// inFormat2 adds keys to the first frame of a format 2 plist.
func (f *fixture) inFormat2(keys string) {
	f.sheet.Format = 2
	f.edit("<key>frame<", keys+"<key>frame<")
}

// threeFrames lays out three frames of 16x24 in a row.
func (f *fixture) threeFrames() {
	f.fill(f.page.Rect, empty)
	f.sheet.Frames = nil
	for i, colour := range []color.NRGBA{red, blue, yellow} {
		frame := square(string(rune('a'+i))+".png", float32(2+20*i), 2, 16)
		resize(&frame, 16, 24)
		f.fill(frame.Footprint(), colour)
		f.sheet.Frames = append(f.sheet.Frames, frame)
	}
}

// byCocosStudio gives the plist that tool's format and metadata.
func (f *fixture) byCocosStudio(side float32) {
	f.sheet.Format, f.sheet.Metadata.RealTextureFileName, f.sheet.Metadata.Size = 0, f.file, plistfmt.Size{W: side, H: side}
}

// nameASmallerTexture has the plist name an image that holds only its first frame.
func (g *project) nameASmallerTexture() {
	png := sharedtest.Value(texture.Encoding{}.Encode(context.Background(), image.NewNRGBA(image.Rect(0, 0, 32, 32))))
	g.extra["old.png"], g.sheet.Metadata.TextureFileName = png.File, "old.png"
}

// outgrow gives the texture art that the plist does not know, on a larger page.
func (f *fixture) outgrow() {
	size := f.sheet.Metadata.Size
	f.resizePage(128, 64)
	f.fill(image.Rect(70, 30, 100, 60), green)
	f.sheet.Metadata.Size = size
}

// only turns the other rules off.
func (g *project) only(id string) {
	g.checker.Only = []string{id}
}

func (f *fixture) borrow(file string) { f.file, f.sheet.Metadata.TextureFileName = "", file }

func (f *fixture) asPVR2() {
	f.nameTexture(".pvr")
	f.encoding = texture.Encoding{Container: texture.PVR2, Format: texture.RGB565}
}

func (g *project) longPage(width int) {
	g.resizePage(width, 32)
	resize(g.b, 4000, 24)
	g.checker.Game.Engine.Device = texture.AndroidETC1
}
