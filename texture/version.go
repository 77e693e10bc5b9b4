package texture

import (
	"cmp"
	"maps"

	"github.com/atlas/atlas/internal/plain"
)

// Version is a release of the engine. The zero value says that none was named,
// and behaves as DefaultVersion.
type Version uint8

// The versions.
const (
	Cocos22 Version = iota + 1
	Cocos33
	Cocos310
	Cocos317
	Cocos40
	Axmol

	DefaultVersion = Cocos317
)

// PlistRules say what a version makes of a plist.
type PlistRules struct {
	// Polygons, Anchor and NinePatch say that it reads a frame's mesh, its anchor, and the markers of a .9.png.
	Polygons, Anchor, NinePatch bool
	// KeepsMesh says that a sprite goes on drawing its last mesh when it is given a frame without one.
	KeepsMesh bool
	// NeedsAliases says that it crashes on a frame of format 3 without that key.
	NeedsAliases bool
	// MisdirectsAliases says that every alias of format 3 leads to the frame that is read last.
	MisdirectsAliases bool
	// BinaryOnApple says that a binary plist loads on iOS and macOS. It loads nowhere else.
	BinaryOnApple bool
}

// pvr3Rule is how a version decides that a PVR v3 is premultiplied.
type pvr3Rule uint8

const (
	byItsFlag pvr3Rule = iota
	// never: only the game's call of PVRImagesHavePremultipliedAlpha marks it.
	never
	// ifPlain: whatever its flag, it is marked unless it is compressed or has mip levels.
	ifPlain
)

type versionRow struct {
	name, title string
	source      string
	ran         bool

	plists PlistRules
	// plistFormats are the values of metadata.pixelFormat that it obeys.
	plistFormats map[string]PixelFormat

	// loads is the formats that it reads from each container.
	loads map[Container]family
	// byName says that a file's name chooses its loader, and that only a PVR may be wrapped.
	byName bool
	// uiKit says that iOS, not libpng and libjpeg, decodes its PNG, JPEG and TIFF there.
	uiKit bool
	// pkmOnAndroidOnly says that it reads a PKM through Android's own ETC1 library.
	pkmOnAndroidOnly bool
	// noFallback says that it cannot decompress a format that the GPU lacks.
	noFallback bool
	// etc1AsETC2 says that it gives ETC1 to a GPU that announces only ETC2.
	etc1AsETC2 bool
	// metal says that it can draw with Metal, and onlyMetal that it has no other way on iOS.
	metal, onlyMetal bool

	// convertsOnlyAlpha says that the default format applies only to a PNG, TIFF or WebP with alpha.
	convertsOnlyAlpha bool
	// widens is the 16-bit formats that it converts when RGBA8888 is wanted, and widensOnMetal
	// the further ones there. A version that has them converts mip levels too.
	widens, widensOnMetal []PixelFormat
	// greyAsColour says that its loaders turn grey into RGB or RGBA.
	greyAsColour bool
	// spoilsGrey says that it mixes up the channels as it widens grey to RGBA8888.
	spoilsGrey bool
	// straightWebP says that every WebP is decoded to RGBA8888, and not premultiplied.
	straightWebP bool
	pvr3         pvr3Rule
	// twins says that it loads NAME@alpha with ETC1.
	twins bool
	// keepsFirstShader says that a sprite picks its shader once, from its first texture.
	keepsFirstShader bool
}

const pvrFamilies = plainFamily | bgraFamily | pvrtcFamily

var (
	cocos2Loads = map[Container]family{
		PNG: plainFamily, JPEG: plainFamily, TIFF: plainFamily, WebP: plainFamily,
		PVR2: pvrFamilies, PVR3: pvrFamilies, PKM: etc1Family,
	}
	cocos3Loads = amended(cocos2Loads, map[Container]family{PVR3: pvrFamilies | etc1Family, DDS: s3tcFamily, KTX: atcFamily, TGA: plainFamily})
	cocos4Loads = amended(cocos3Loads, map[Container]family{TIFF: 0})
	axmolLoads  = amended(cocos4Loads, map[Container]family{
		PVR3: pvrFamilies | etc1Family | etc2Family, PKM: etc1Family | etc2Family, KTX: atcFamily | etc1Family | etc2Family,
		ASTC: astcFamily, BMP: plainFamily,
	})

	colourPlistFormats = map[string]PixelFormat{
		"RGBA8888": RGBA8888, "RGB888": RGB888, "RGBA4444": RGBA4444, "RGB5A1": RGB5A1, "RGBA5551": RGB5A1, "RGB565": RGB565,
	}
	cocosPlistFormats = amended(colourPlistFormats, map[string]PixelFormat{"A8": A8, "ALPHA": A8, "I8": I8, "AI88": AI88, "ALPHA_INTENSITY": AI88})
	axmolPlistFormats = amended(colourPlistFormats, map[string]PixelFormat{"R8": I8, "RG8": AI88})
)

// versions is the one description of each version.
var versions = [...]versionRow{
	Cocos22: {
		name: "2.2", title: "cocos2d-x 2.2", source: "2.2.6",
		plists: PlistRules{BinaryOnApple: true},
		loads:  cocos2Loads, byName: true, uiKit: true, pkmOnAndroidOnly: true, noFallback: true,
		convertsOnlyAlpha: true, greyAsColour: true, straightWebP: true, pvr3: never,
	},
	Cocos33: {
		name: "3.3", title: "cocos2d-x 3.3", source: "quick 3.3",
		plists: PlistRules{NeedsAliases: true, BinaryOnApple: true},
		loads:  cocos3Loads, straightWebP: true, pvr3: ifPlain,
	},
	Cocos310: {
		name: "3.10", title: "cocos2d-x 3.10", source: "3.10",
		plists: PlistRules{Polygons: true, NinePatch: true, NeedsAliases: true, BinaryOnApple: true},
		loads:  cocos3Loads, pvr3: byItsFlag,
	},
	Cocos317: {
		name: "3.17", title: "cocos2d-x 3.17", source: "3.17.2", ran: true,
		plists:       PlistRules{Polygons: true, KeepsMesh: true, Anchor: true, NinePatch: true, NeedsAliases: true, BinaryOnApple: true},
		plistFormats: cocosPlistFormats, loads: cocos3Loads, pvr3: byItsFlag, twins: true, keepsFirstShader: true,
	},
	Cocos40: {
		name: "4.0", title: "cocos2d-x 4.0", source: "4.0rc0",
		plists:       PlistRules{Polygons: true, KeepsMesh: true, Anchor: true, NinePatch: true, NeedsAliases: true, BinaryOnApple: true},
		plistFormats: cocosPlistFormats, loads: cocos4Loads, metal: true, onlyMetal: true, pvr3: byItsFlag, twins: true,
		widens: []PixelFormat{RGB5A1, RGB565}, widensOnMetal: []PixelFormat{RGBA4444},
	},
	Axmol: {
		name: "axmol", title: "axmol", source: "2.3.1",
		plists:       PlistRules{Polygons: true, KeepsMesh: true, Anchor: true, NinePatch: true, NeedsAliases: true, MisdirectsAliases: true},
		plistFormats: axmolPlistFormats, loads: axmolLoads, etc1AsETC2: true, metal: true, spoilsGrey: true, pvr3: byItsFlag, twins: true,
		widens: []PixelFormat{RGB5A1, RGB565, RGBA4444},
	},
}

func amended[K comparable, V any](base, changes map[K]V) map[K]V {
	result := maps.Clone(base)
	maps.Copy(result, changes)
	return result
}

func (v Version) row() *versionRow { return &versions[cmp.Or(v, DefaultVersion)] }

// Versions lists the versions, the oldest first.
func Versions() []Version { return VersionsWhere(func(Version) bool { return true }) }

// VersionsWhere lists the versions that match, the oldest first.
func VersionsWhere(match func(Version) bool) (list []Version) {
	for v := Cocos22; int(v) < len(versions); v++ {
		if match(v) {
			list = append(list, v)
		}
	}
	return list
}

// ParseVersion finds a version by name, in any case.
func ParseVersion(name string) (Version, error) { return parseName("engine", name, Versions()) }

// Named reports whether v was chosen, and is not just the default.
func (v Version) Named() bool { return v != 0 }

// String is the name that users type, such as "3.17".
func (v Version) String() string { return v.row().name }

// MarshalText writes the name that users type.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads the name that users type.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVersion(string(text))
	return err
}

// Title is the name in a sentence, such as "cocos2d-x 3.17".
func (v Version) Title() string { return v.row().title }

// Titles names some versions as alternatives: "cocos2d-x 3.17, 4.0 or axmol".
func Titles(list []Version) string {
	titles := names(list)
	if len(list) > 0 {
		titles[0] = list[0].Title()
	}
	return plain.List(titles, "or")
}

// Source names the release whose code was read, and says whether it was also built and run.
func (v Version) Source() (release string, ran bool) { return v.row().source, v.row().ran }

// Plists says what the version makes of a plist.
func (v Version) Plists() PlistRules { return v.row().plists }

// RequestedFormat is the format that a plist's metadata.pixelFormat asks for.
// It is zero for a name that the version ignores.
func (v Version) RequestedFormat(name string) PixelFormat { return v.row().plistFormats[name] }

// ReadsTwins reports whether the version takes the alpha of ETC1 from NAME@alpha.
func (v Version) ReadsTwins() bool { return v.row().twins }

// KeepsFirstShader reports whether a sprite reads a twin only if its first texture had one.
func (v Version) KeepsFirstShader() bool { return v.row().keepsFirstShader }

// GoesByName reports whether a file's name, and not its content, chooses its loader.
func (v Version) GoesByName() bool { return v.row().byName }

// reads reports whether the version has a loader for such a file.
func (v Version) reads(info Info) bool {
	return info.Variant == "" && v.row().loads[info.Container]&info.Format.row().family != 0
}
