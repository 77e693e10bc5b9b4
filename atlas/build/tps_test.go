package build_test

import (
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

var sample = string(sharedtest.Value(os.ReadFile("../../testdata/project/hero.tps")))

// tpsWith moves into a new folder with some art and the sample project. Each
// change is a setting's name and its new value, or any other text and its replacement.
func tpsWith(t *testing.T, changes ...string) *build.Project {
	t.Chdir(t.TempDir())
	for i, name := range []string{"owl_1.png", "owl_2.png", "run/1.png"} {
		write(t, "art/hero/"+name, picture(41, 30, uint64(i)))
	}
	text := sample
	for pair := range slices.Chunk(changes, 2) {
		old, now := pair[0], pair[1]
		if setting := regexp.MustCompile(`(<key>` + regexp.QuoteMeta(old) + `</key>)(<\w+/>|<\w[^>]*>[^<]*</\w+>)`).FindStringSubmatch(text); setting != nil {
			old, now = setting[0], setting[1]+"<string>"+now+"</string>"
		}
		if !strings.Contains(text, old) {
			t.Fatalf("the sample has no %s", old)
		}
		text = strings.Replace(text, old, now, 1)
	}
	write(t, "hero.tps", []byte(text))
	return build.FromTPS("hero.tps")
}

func sheetAt(t *testing.T, name string) *plistfmt.Sheet {
	sheet, err := plistfmt.ReadFile("Resources/" + name)
	must(t, err)
	return sheet
}

func TestTPSVariantsAndPivots(t *testing.T) {
	run(t, tpsWith(t), build.Options{})
	hd, sd := sheetAt(t, "hero-hd.plist"), sheetAt(t, "hero.plist")
	expect(t, "source sizes", []plistfmt.Size{hd.Frames[0].SourceSize, sd.Frames[0].SourceSize}, []plistfmt.Size{{W: 41, H: 30}, {W: 21, H: 15}})
	expect(t, "the size with its margin", hd.Frames[0].Size(), plistfmt.Size{W: 37, H: 24})
	for i, want := range []plistfmt.Point{{X: 0.25, Y: 0.75}, {X: 0.25, Y: 0.75}, {X: 0.5, Y: 0}} {
		expect(t, "the anchor of "+hd.Frames[i].Name, *hd.Frames[i].Anchor, want)
		if at := hd.Frames[i].Footprint(); at != at.Intersect(plistfmt.Frame{Rect: plistfmt.Rect{W: hd.Metadata.Size.W, H: hd.Metadata.Size.H}}.Footprint().Inset(1)) {
			t.Errorf("%v touches the page's edge", at)
		}
	}
}

func TestTPSNames(t *testing.T) {
	for want, changes := range map[string][]string{
		"owl_1.png owl_2.png run/1.png":    nil,
		"hero/owl_1 hero/owl_2 hero/run/1": {"trimSpriteNames", "true", "prependSmartFolderName", "true"},
		"1.png":                            {"<filename>art/hero<", `<filename>art\hero\run\1.png<`, "prependSmartFolderName", "true"},
		"run/1.png":                        {"List</key><array/>", "List</key><array><string>*/owl_?.png</string></array>"},
	} {
		run(t, tpsWith(t, changes...), build.Options{})
		expect(t, "names", strings.Join(frameNames(t, "Resources/hero.plist"), " "), want)
	}
}

func TestTPSFiles(t *testing.T) {
	for want, changes := range map[string][]string{
		"hero-hd.plist hero-hd.png hero.plist hero.png": {"<?xml", "\uFEFF<?xml"},
		"hero-hd.plist hero.plist img/-hd.jpg img/.jpg": {"textureFileName", "Resources/img/{v}.jpg", "textureFormat", "jpg", "textureSubPath", "img"},
		"hero-hd1.plist hero-hd1.png hero-hd2.plist hero-hd2.png hero1.plist hero1.png": {
			"hero{v}", "hero{v}{n1}", "multiPackMode", "MultiPackAuto", "width", "60", "height", "60",
		},
	} {
		run(t, tpsWith(t, changes...), build.Options{})
		expect(t, "files", strings.Join(slices.Sorted(maps.Keys(tree("Resources"))), " "), want)
		for name := range tree("Resources") {
			if game.IsPlist(name) {
				must(t, sharedtest.Value((&game.Game{}).Open("Resources/"+name)).TextureErr)
			}
		}
	}
}

func TestTPSOfVersion3(t *testing.T) {
	run(t, tpsWith(t, "texturePackerVersion", "3.3.2", "dataFormat", "cocos2d", "sizeConstraints", "POT", "forceSquared", "true", "trimMode", "None"), build.Options{})
	sheet := sheetAt(t, "hero-hd.plist")
	expect(t, "format", sheet.Format, 2)
	expect(t, "pixel format", sheet.Metadata.PixelFormat, "")
	expect(t, "page", sheet.Metadata.Size, plistfmt.Size{W: 128, H: 128})
	expect(t, "frame", sheet.Frames[0].Size(), plistfmt.Size{W: 41, H: 30})
}

func TestTPSFixedSizeAndCrop(t *testing.T) {
	run(t, tpsWith(t, "<int>-1<", "<int>300<", "trimMode", "Crop", "trimMargin", "0"), build.Options{})
	sheet := sheetAt(t, "hero-hd.plist")
	expect(t, "page", sheet.Metadata.Size, plistfmt.Size{W: 300, H: 24})
	expect(t, "source size", sheet.Frames[0].SourceSize, plistfmt.Size{W: 35, H: 22})
}

func TestTPSPalettesAndWebP(t *testing.T) {
	run(t, tpsWith(t, "textureFormat", "png8", "outputFormat", "INDEXED", "ditherType", "PngQuantHigh"), build.Options{})
	expect(t, "a palette", sharedtest.Value(texture.Decode("Resources/hero-hd.png", texture.Key{})).Indexed, true)
	run(t, tpsWith(t, "textureFormat", "webp"), build.Options{})
	expect(t, "the container", sharedtest.Value(texture.Decode("Resources/hero.webp", texture.Key{})).Container, texture.WebP)
}

func TestTPSHasItsOwnKey(t *testing.T) {
	const key = "00112233445566778899aabbccddeeff"
	other := build.Options{Game: game.Options{Key: texture.Key{1, 2, 3, 4}}}
	run(t, tpsWith(t, "textureFormat", "pvr2ccz", "outputFormat", "RGBA5551", "key", key), other)
	if _, err := texture.Decode("Resources/hero.pvr.ccz", texture.Key{}); !errors.Is(err, texture.ErrMissingKey) {
		t.Errorf("without the key: %v", err)
	}
	img := sharedtest.Value(texture.Decode("Resources/hero.pvr.ccz", sharedtest.Value(texture.ParseKey(key))))
	expect(t, "texture", []any{img.Container, img.Format}, []any{texture.PVR2, texture.RGB5A1})

	run(t, tpsWith(t, "textureFormat", "pvr3ccz", "alphaHandling", "PremultiplyAlpha"), other)
	expect(t, "premultiplied", sharedtest.Value(texture.Decode("Resources/hero.pvr.ccz", texture.Key{})).Premultiplied, true)
}

func TestTPSSettingsThatAtlasLacksAreRefusedByName(t *testing.T) {
	for setting, value := range map[string]string{
		"algorithm": "Grid", "alphaHandling": "PremultiplyAlpha", "commonDivisorX": "4", "fileFormatVersion": "7", "forceIdenticalLayout": "true",
		"heuristicMask": "true", "multiPackMode": "MultiPackManual", "outputFormat": "PVRTCI_4BPP_RGBA", "packNormalMaps": "true", "replaceList": "a=b",
		"scaleMode": "Scale2x", "spriteFilter": "owl", "spriteScale": "0.5", "textureFormat": "dds", "trimMode": "Other",
	} {
		p := tpsWith(t, setting, value)
		_, err := build.Run(t.Context(), p, build.Options{})
		expectError(t, err, "lacks the setting "+setting+" = "+value)
		expect(t, "files", tree("Resources"), nil)
		expectError(t, run(t, p, build.Options{Force: true}).Warnings[0], setting)
	}
}

func TestAForcedTPSLeavesOutItsNormalMaps(t *testing.T) {
	p := tpsWith(t, "<key>packNormalMaps</key><false/>", "<key>packNormalMaps</key><true/><key>normalMapSuffix</key><string>_2</string>")
	run(t, p, build.Options{Force: true})
	expect(t, "names", frameNames(t, "Resources/hero.plist"), []string{"owl_1.png", "run/1.png"})
}

func TestTPSErrors(t *testing.T) {
	for want, changes := range map[string][]string{
		`hero.tps:6: its dataFormat is "phaser"`:   {"dataFormat", "phaser"},
		`shapePadding is "two"`:                    {"shapePadding", "two"},
		"hero.tps:5: is not well-formed XML":       {"<string>7.0.0", "<<<<<<< HEAD"},
		"is not a TexturePacker project":           {"fileFormatVersion<", "other<"},
		"put {v} into":                             {"hero{v}", "hero"},
		"need 2 pages of 60x60, and only one":      {"width", "60", "height", "60"},
		"lacks the setting dataFileNames.header =": {"<filename></filename></struct>", "<filename>hero.h</filename></struct>"},
	} {
		_, err := build.Run(t.Context(), tpsWith(t, changes...), build.Options{})
		expectError(t, err, want)
	}
	p := tpsWith(t)
	write(t, "art/hero/boss.psd", nil)
	_, err := build.Run(t.Context(), p, build.Options{})
	expectError(t, err, "TexturePacker would pack art/hero/boss.psd")
}

func TestAnotherPackersPagesAreReplacedAndNeverRemoved(t *testing.T) {
	p := tpsWith(t, "hero{v}", "hero{v}{n}", "multiPackMode", "MultiPackAuto", "width", "60", "height", "60")
	for _, name := range []string{"hero-hd0", "hero-hd1", "hero-hd2"} {
		must(t, second((&pack.Writer{}).Write(sharedtest.Value(pack.Files(t.Context(), []string{"art"}, "Resources/"+name+".plist", pack.Options{})))))
	}
	result := run(t, p, build.Options{})
	expect(t, "removed", result.Removed, nil)
	expectError(t, result.Warnings[0], "hero-hd2.plist: this page is no longer needed")
}

func TestOneTPSLeavesTheOutputsOfAnother(t *testing.T) {
	p := tpsWith(t)
	write(t, "other.tps", []byte(strings.Replace(sample, "hero{v}", "other{v}", 1)))
	run(t, build.FromTPS("*.tps"), build.Options{})
	expect(t, "idle", run(t, p, build.Options{}).Idle(), true)
	expect(t, "files", len(tree("Resources")), 8)
}

func second[T any](_ T, err error) error { return err }
