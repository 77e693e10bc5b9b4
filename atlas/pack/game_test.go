package pack_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A fixture is a game in the working folder. It starts with res/ui.plist, which a repack makes far smaller.
type fixture struct {
	*testing.T
	sheet    plistfmt.Sheet
	page     *image.NRGBA
	settings game.Options
	opts     pack.Options
}

func newFixture(t *testing.T) *fixture {
	t.Chdir(t.TempDir())
	g := &fixture{T: t, page: image.NewNRGBA(image.Rect(0, 0, 256, 256)), opts: pack.Options{Effort: pack.Fast}}
	g.sheet = plistfmt.Sheet{Format: 3, Metadata: plistfmt.Metadata{TextureFileName: "ui.png", Size: plistfmt.Size{W: 256, H: 256}}}
	for i, name := range []string{"bar.png", "icon.png", "turned.png"} {
		f := plistfmt.Frame{Name: name, Rect: plistfmt.Rect{X: float32(4 + 60*i), Y: 4, W: 40, H: 12}, Rotated: name == "turned.png"}
		f.SourceSize, f.Offset = plistfmt.Size{W: 40, H: 16}, plistfmt.Point{Y: 2}
		art := f.Footprint().Inset(3) // leaves a margin to trim
		raster.Paste(g.page, art.Min, solid(art.Dx(), art.Dy(), palette["RGB"[i]]))
		g.sheet.Frames = append(g.sheet.Frames, f)
	}
	g.plist("res/ui.plist", "ui.png")
	g.image("res/ui.png")
	return g
}

func (g *fixture) plist(path, textureName string) {
	g.sheet.Metadata.TextureFileName = textureName
	writeFile(g, path, sharedtest.Value(g.sheet.Encode()))
}

// image pads the file, as an editor's metadata does, so that its size does not decide.
func (g *fixture) image(path string) {
	writeFile(g, path, append(encode(g, g.page, texture.Encoding{}), make([]byte, 1000)...))
}

func (g *fixture) text(path, text string) { writeFile(g, path, []byte(text)) }

func (g *fixture) move(from, to string) {
	sharedtest.Must(g, errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(from, to)))
}

func (g *fixture) link(path, target string) {
	if errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(target, path)) != nil {
		g.Skip("this system makes no links")
	}
}

func (g *fixture) edit(path, from, to string) {
	g.text(path, strings.Replace(string(sharedtest.Value(os.ReadFile(path))), from, to, 1))
}

func (g *fixture) repack(out string) *pack.Summary { return g.repackAll("res/ui.plist", out) }

func (g *fixture) repackAll(path, out string) *pack.Summary {
	g.Helper()
	selected := (&game.Game{Options: g.settings}).Select([]string{path}, game.IsPlist)
	summary, err := pack.RepackSelection(g.Context(), selected, out, g.opts, &pack.Writer{InPlace: out == "", Force: g.opts.Force})
	sharedtest.Must(g, err)
	return summary
}

func snapshot(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	sharedtest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if file := filepath.Join(dir, path); err == nil && files.Exists(file) && !files.IsFolder(file) {
			all[path] = string(sharedtest.Value(os.ReadFile(file)))
		}
		return err
	}))
	return all
}

func names(snapshot map[string]string) []string { return slices.Sorted(maps.Keys(snapshot)) }

const font = "info face=\"x\"\ncommon lineHeight=8 pages=1\npage id=0 file=%q\nchar id=48 x=4 y=4 width=8 height=8\n"

func TestAtlasesThatAreLeftAsTheyAre(t *testing.T) {
	for about, c := range map[string]struct {
		arrange func(g *fixture)
		want    pack.Cause
	}{
		"a font":                {func(g *fixture) { g.text("res/fonts/digits.fnt", fmt.Sprintf(font, `../UI.png`)) }, pack.Addressed},
		"a tile map":            {func(g *fixture) { g.text("res/a.tmx", `<map><tileset><image source="ui.png"/></tileset></map>`) }, pack.Addressed},
		"a map that breaks off": {func(g *fixture) { g.text("res/a.tmx", `<map><tileset><image source="ui.png"`) }, pack.Addressed},
		"a skeleton": {func(g *fixture) {
			g.text("res/a.atlas", "\nui.png\nsize: 256,256\nformat: RGBA8888\nhead\n  xy: 2, 2\n")
		}, pack.Addressed},
		"a script that draws the page":         {func(g *fixture) { g.text("res/main.lua", `cc.Sprite:create("ui.png")`) }, pack.Addressed},
		"a plist beside it":                    {func(g *fixture) { g.plist("res/ui.x.plist", `.\ui.png`) }, pack.SharedTexture},
		"a plist in another case":              {func(g *fixture) { g.plist("res/shop/shop.plist", "../UI.png") }, pack.SharedTexture},
		"a font that the system will not open": {func(g *fixture) { g.link("res/a.fnt", "a.fnt") }, pack.Addressed},
		"a character map": {func(g *fixture) {
			g.text("res/digits.plist", "<plist><dict><key>textureFilename</key><string>ui.png</string><key>itemWidth</key><integer>8</integer></dict></plist>")
		}, pack.Addressed},
		"a trimmed frame that is a bar": {func(g *fixture) {
			g.sheet.Frames[0].SourceSize.W = 60
			g.plist("res/ui.plist", "ui.png")
			g.text("res/main.lua", `ccui.LoadingBar:create("bar.png", ccui.TextureResType.plistType, 50)`)
		}, pack.Addressed},
		"a font beside a texture outside the game": {func(g *fixture) {
			g.plist("res/ui.plist", "../pages/ui.png")
			g.move("res/ui.png", "pages/ui.png")
			g.text("pages/digits.fnt", fmt.Sprintf(font, "ui.png"))
		}, pack.Addressed},
		"a font in the game that a linked folder lies in": {func(g *fixture) {
			g.move("res", "other/res/ui")
			g.link("res", "other/res/ui")
			g.text("other/res/digits.fnt", fmt.Sprintf(font, "ui/ui.png"))
		}, pack.Addressed},
		"a plist through a link": {func(g *fixture) {
			g.plist("res/shop.plist", "shop.png")
			g.link("res/shop.png", "ui.png")
		}, pack.SharedTexture},
		"a texture that is a link into another game": {func(g *fixture) {
			g.move("res/ui.png", "common/ui.png")
			g.link("res/ui.png", "../common/ui.png")
			g.plist("common/ui.plist", "ui.png")
		}, pack.SharedTexture},
		"a plist that is a link to one with its own texture": {func(g *fixture) {
			g.move("res/ui.plist", "res/day/ui.plist")
			g.link("res/ui.plist", "day/ui.plist")
			g.image("res/day/ui.png")
		}, pack.SecondTexture},
		"a plist that is a link into another game": {func(g *fixture) {
			g.move("res/ui.plist", "common/ui.plist")
			g.link("res/ui.plist", "../common/ui.plist")
			g.image("common/ui.png")
		}, pack.SecondTexture},
		"a skin in another folder": {func(g *fixture) { g.image("res/skins/red/UI.png") }, pack.SecondTexture},
		"another format":           {func(g *fixture) { g.image("res/ui.pvr.ccz") }, pack.SecondTexture},
		"another format with wider margins": {func(g *fixture) {
			g.page = raster.Crop(g.page, image.Rect(0, 0, 260, 260))
			g.image("res/ui.pvr.ccz")
		}, pack.SecondTexture},
		"the plist's namesake": {func(g *fixture) {
			g.plist("res/ui.plist", "sheet0.png")
			g.image("res/sheet0.png")
		}, pack.SecondTexture},
		"another platform": {func(g *fixture) {
			sharedtest.Must(g, os.Remove("res/ui.png"))
			g.image("ios/ui.png")
			g.image("android/ui.pkm")
			g.settings.SearchPaths = []string{"ios"}
		}, pack.SecondTexture},
		"art under no frame": {func(g *fixture) {
			raster.Paste(g.page, image.Pt(100, 100), solid(9, 9, palette['K']))
			g.image("res/ui.png")
		}, pack.UnframedArt},
		"a texture at twice the size": {func(g *fixture) {
			g.page = raster.Scale(g.page, image.Pt(256, 256), image.Pt(512, 512), false)
			g.image("res/ui.png")
		}, pack.Stale},
		"a texture at half the size": {func(g *fixture) {
			g.page = raster.Scale(g.page, image.Pt(256, 256), image.Pt(128, 128), false)
			g.image("res/ui.png")
		}, pack.Stale},
		"the wrong format": {func(g *fixture) { g.edit("res/ui.plist", "<integer>3", "<integer>2") }, pack.FaultyPlist},
		"a JPEG": {func(g *fixture) {
			writeFile(g, "res/ui.png", encode(g, g.page, texture.Encoding{Container: texture.JPEG}))
		}, pack.LossyEncoding},
		"a second run": {func(g *fixture) { g.repack("") }, pack.NoGain},
		"files that are already small": {func(g *fixture) {
			g.text("res/ui.plist", strings.NewReplacer("\t", "", "\n", "").Replace(snapshot(g.T, "res")["ui.plist"]))
			writeFile(g, "res/ui.png", encode(g, g.page, texture.Encoding{Indexed: true, Effort: texture.Best}))
		}, pack.LargerDownload},
	} {
		t.Run(about, func(t *testing.T) {
			g := newFixture(t)
			c.arrange(g)
			before := snapshot(t, ".")
			if s := g.repack(""); len(s.Kept) != 1 || s.Kept[0].Cause != c.want || s.AfterBytes != s.BeforeBytes || len(s.Problems) > 0 {
				t.Fatalf("got %+v, want it kept as %s", s, c.want)
			}
			if !maps.Equal(snapshot(t, "."), before) {
				t.Error("a file changed")
			}
			out := t.TempDir()
			g.repack(out)
			plists := new(game.Game).Select([]string{out}, game.IsPlist).Paths()
			if copied := open(t, plists[0]); copied.TextureErr != nil || !bytes.Equal(sharedtest.Value(os.ReadFile(plists[0])), sharedtest.Value(os.ReadFile("res/ui.plist"))) {
				t.Errorf("the output folder holds %q", names(snapshot(t, out)))
			}
		})
	}
}

func TestSmallerFilesPayForLargerOnes(t *testing.T) {
	g := newFixture(t)
	g.text("res/small.plist", strings.NewReplacer("\t", "", "\n", "", "ui.png", "small.png").Replace(snapshot(t, "res")["ui.plist"]))
	writeFile(t, "res/small.png", encode(t, g.page, texture.Encoding{Indexed: true, Effort: texture.Best}))
	s := g.repackAll("res", "")
	if len(s.Pages) != 2 || s.Pages[0].FileBytes <= s.Pages[0].BeforeFileBytes || s.AfterFileBytes > s.BeforeFileBytes {
		t.Errorf("got %+v", s)
	}
}

func TestRepackInPlaceChangesOnlyTheLayout(t *testing.T) {
	for about, arrange := range map[string]func(g *fixture){
		"as it is": func(*fixture) {},
		"a texture of another name, beside an unrelated image": func(g *fixture) {
			g.plist("res/ui.plist", "sheets/Sheet0.PNG")
			g.image("res/sheets/Sheet0.PNG")
			writeFile(g, "res/ui.png", encode(g, drawing("R"), texture.Encoding{}))
		},
		"a texture that the plist misspells":     func(g *fixture) { g.plist("res/ui.plist", `.\UI.png`) },
		"a texture that the plist does not name": func(g *fixture) { g.plist("res/ui.plist", "") },
		"a texture on a search path": func(g *fixture) {
			sharedtest.Must(g, os.Remove("res/ui.png"))
			g.image("ios/ui.png")
			g.settings.SearchPaths = []string{"ios"}
		},
		"a link that leads nowhere": func(g *fixture) { g.link("res/a.fnt", "gone.fnt") },
		"a smaller image of the same name elsewhere": func(g *fixture) {
			writeFile(g, "res/icons/ui.png", encode(g, drawing("R"), texture.Encoding{}))
		},
		"a bar that is not trimmed at its sides": func(g *fixture) {
			g.text("res/main.lua", `ccui.LoadingBar:create("bar.png", ccui.TextureResType.plistType, 50)`)
		},
		"an armature's texture in a new format": func(g *fixture) {
			g.text("res/hero.ExportJson", `{"armature_data": [], "config_file_path": ["ui.plist"], "config_png_path": ["ui.png"]}`)
			g.opts.TextureFormat = pack.CCZ
		},
		"a texture that a script passes with the plist": func(g *fixture) {
			g.text("res/main.lua", `cc.SpriteFrameCache:getInstance():addSpriteFrames("ui.plist", "ui.png")`)
		},
		"the game's own keys": func(g *fixture) {
			g.edit("res/ui.plist", "<key>frames</key>", "<key>hitboxes</key><array><string>a</string></array><key>frames</key>")
			g.edit("res/ui.plist", "<key>format</key>", "<key>author</key><string>b</string><key>format</key>")
			g.edit("res/ui.plist", "<key>aliases</key>", "<key>capInsets</key><string>c</string><key>aliases</key>")
		},
		"empty polygon lists": func(g *fixture) {
			g.edit("res/ui.plist", "<key>aliases</key>", "<key>vertices</key><string/><key>verticesUV</key><string/><key>triangles</key><string/><key>aliases</key>")
		},
		"a polygon whose rectangle and offset say something else": func(g *fixture) {
			corners := []image.Point{{4, 4}, {44, 4}, {44, 16}, {4, 16}}
			f := &g.sheet.Frames[0]
			f.Rect.W, f.Offset, f.Polygon = 20, plistfmt.Point{X: 7, Y: 9}, &plistfmt.Polygon{Vertices: corners, UVs: corners, Triangles: []uint16{0, 1, 2, 0, 2, 3}}
			g.plist("res/ui.plist", "ui.png")
		},
	} {
		t.Run(about, func(t *testing.T) {
			g := newFixture(t)
			arrange(g)
			before, old := snapshot(t, "."), sharedtest.Value((&game.Game{Options: g.settings}).Open("res/ui.plist"))
			want := looksOfAtlas(t, old)
			s := g.repack("")
			if len(s.Pages) != 1 || s.AfterBytes > s.BeforeBytes/4 || s.Retrimmed+s.Turned > 0 {
				t.Fatalf("got %+v", s)
			}
			after, now := snapshot(t, "."), sharedtest.Value((&game.Game{Options: g.settings}).Open("res/ui.plist"))
			looksOfAtlas(t, now).expect(t, want)
			for path, data := range after {
				if changed := before[path] != data; changed != (path == old.Path || path == old.TexturePath) {
					t.Errorf("%s changed: %t", path, changed)
				}
			}
			if size := int64(len(after[old.Path]) + len(after[old.TexturePath])); len(after) != len(before) || s.AfterFileBytes != size {
				t.Errorf("the files are %q, and the atlas's %d bytes are reported as %d", names(after), size, s.AfterFileBytes)
			}
			m := old.Sheet.Metadata
			if n := now.Sheet.Metadata; n.TextureFileName != m.TextureFileName || !n.Other.Equal(m.Other) || !now.Sheet.Other.Equal(old.Sheet.Other) {
				t.Errorf("the plist is now %s", after[old.Path])
			}
			for _, was := range old.Sheet.Frames {
				if f := frameNamed(now.Sheet, was.Name); f.Size() != was.Size() || f.Offset != was.Offset || f.Rotated != was.Rotated || !f.Other.Equal(was.Other) {
					t.Errorf("%+v became %+v", was, f)
				}
			}
		})
	}
}

func TestNewFormatGetsItsExtensionOnlyWhereNothingNamesTheOld(t *testing.T) {
	g := newFixture(t)
	g.opts.TextureFormat = pack.CCZ
	g.repack("new")
	g.text("res/hero.ExportJson", `{"armature_data": [], "config_file_path": ["ui.plist"], "config_png_path": ["ui.png"]}`)
	g.repack("named")
	for dir, want := range map[string]string{"new": "new/ui.pvr.ccz", "named": "named/ui.png"} {
		if a := open(t, dir+"/ui.plist"); a.TexturePath != want || a.Texture.Wrapper != texture.CCZ {
			t.Errorf("the texture is %s, a %s", a.TexturePath, a.Texture.Kind())
		}
	}
	g.opts.Engine.Version = texture.Cocos22 // which goes by a file's name
	expectError(t, errors.Join(g.repack("").Problems...), "cocos2d-x 2.2")
}

func TestLinksToOneAtlasAreRepackedOnce(t *testing.T) {
	g := newFixture(t)
	g.link("res/shop/ui.plist", "../ui.plist")
	g.link("res/shop/ui.png", "../ui.png")
	want := looksOfAtlas(t, open(t, "res/ui.plist"))
	if s := g.repackAll("res", ""); len(s.Pages) != 1 || len(s.Kept)+len(s.Problems) > 0 {
		t.Errorf("got %+v", s)
	}
	looksOfAtlas(t, open(t, "res/shop/ui.plist")).expect(t, want)
}

func TestLinkedWorkingFolder(t *testing.T) {
	g := newFixture(t)
	g.move("res", "game/res/ui")
	g.text("game/res/digits.fnt", fmt.Sprintf(font, "ui/ui.png"))
	g.link("here", "game/res/ui")
	t.Chdir(files.Abs("here"))
	if s := g.repackAll("ui.plist", "../copy"); len(s.Kept) != 1 || !files.Exists("../copy/ui.plist") {
		t.Errorf("got %+v", s)
	}
}

func TestOutputFolder(t *testing.T) {
	t.Run("inside the inputs", func(t *testing.T) {
		g := newFixture(t)
		g.repackAll("res", "res/small")
		first := snapshot(t, ".")
		if s := g.repackAll("res", "res/small"); len(s.Pages) != 1 || len(s.Problems) > 0 || !maps.Equal(snapshot(t, "."), first) {
			t.Errorf("a second run gives %+v, and the files %q", s, names(snapshot(t, ".")))
		}
	})
	t.Run("with a font of its own", func(t *testing.T) {
		g := newFixture(t)
		g.plist("out/ui.plist", "ui.png")
		g.image("out/ui.png")
		g.text("out/digits.fnt", fmt.Sprintf(font, "ui.png"))
		expectError(t, errors.Join(g.repack("out").Problems...), "coordinates in out/digits.fnt")
	})
}

func TestTwinThatAUseWouldNotReadIsRefused(t *testing.T) {
	g := newFixture(t)
	g.opts.TextureFormat = pack.ETC1
	g.text("res/main.lua", `ccui.Button:create("icon.png", "", "", ccui.TextureResType.plistType)`)
	before := snapshot(t, ".")
	if expectError(t, errors.Join(g.repack("").Problems...), "reads no alpha twin"); !maps.Equal(snapshot(t, "."), before) {
		t.Error("a file changed")
	}
	merged := new(game.Game).Select([]string{"res"}, game.IsPlist)
	_, err := pack.RepackSelection(t.Context(), merged, "out/all.plist", g.opts, &pack.Writer{})
	expectError(t, err, "reads no alpha twin")

	g.opts.Engine.Version = texture.Cocos40 // which picks a shader with each texture
	if s := g.repack("out"); len(s.Problems) > 0 {
		t.Errorf("on 4.0: %v", s.Problems)
	}
	g.opts.Engine.Version = texture.Cocos317
	g.text("res/main.lua", `cc.Sprite:createWithSpriteFrameName("icon.png")`)
	if s := g.repack(""); len(s.Problems) > 0 || !files.Exists("res/ui.png@alpha") {
		t.Errorf("a sprite reads the twin, but got %+v", s)
	}
}

func TestFaintLineBesideAFrameMovesWithIt(t *testing.T) {
	g := newFixture(t)
	faint := color.NRGBA{R: 200, A: 60}
	beside := func(f plistfmt.Frame) image.Point { return f.Footprint().Min.Add(image.Pt(-1, 5)) }
	for _, f := range g.sheet.Frames {
		g.page.SetNRGBA(beside(f).X, beside(f).Y, faint)
		g.page.SetNRGBA(beside(f).X+1, beside(f).Y, palette['R'])
	}
	g.image("res/ui.png")
	g.repack("")
	a := open(t, "res/ui.plist")
	page := sharedtest.Value(a.Decode()).Pixels
	for _, f := range a.Sheet.Frames {
		if got := page.NRGBAAt(beside(f).X, beside(f).Y); got != faint || page.Rect == g.page.Rect {
			t.Errorf("beside %s lies %v, on a page of %v", f.Name, got, page.Rect)
		}
	}
}

func TestTrimAndRotateSpareFramesWhoseShapeMatters(t *testing.T) {
	g := newFixture(t)
	g.text("res/main.lua", `local bar = cc.ProgressTimer:create(cc.Sprite:createWithSpriteFrameName("bar.png"))`)
	g.opts.Trim, g.opts.Rotate, g.opts.MaxSize = true, true, image.Pt(128, 14) // too low for a frame that stays turned
	s := g.repack("")
	if s.Retrimmed != 2 || s.Turned != 1 {
		t.Fatalf("got %+v", s)
	}
	if bar := frameNamed(open(t, "res/ui.plist").Sheet, "bar.png"); bar.Size() != g.sheet.Frames[0].Size() || bar.Rotated {
		t.Errorf("the bar is %+v", bar)
	}
}

func TestForceSaysWhatIsLost(t *testing.T) {
	for want, arrange := range map[string]func(g *fixture){
		"res/digits.fnt": func(g *fixture) { g.text("res/digits.fnt", fmt.Sprintf(font, "ui.png")) },
		"turns black":    func(g *fixture) { g.opts.TextureFormat = pack.JPEG },
		"the anchor is dropped": func(g *fixture) {
			g.sheet.Frames[0].Anchor, g.opts.PlistFormat = &plistfmt.Point{}, new(2)
			g.plist("res/ui.plist", "ui.png")
		},
	} {
		t.Run(want, func(t *testing.T) {
			g := newFixture(t)
			arrange(g)
			before := snapshot(t, ".")
			if s := g.repack(""); !strings.Contains(fmt.Sprint(s.Kept, s.Problems), want) || !maps.Equal(snapshot(t, "."), before) {
				t.Errorf("without force: %+v", s)
			}
			g.opts.Force = true
			if s := g.repack(""); len(s.Pages) != 1 || !strings.Contains(fmt.Sprint(s.Warnings), want) {
				t.Errorf("with force: %+v", s)
			}
		})
	}
}

func TestWhatPackDoesNotReplaceOrDrop(t *testing.T) {
	const manifest = "art/atlas-manifest.json"
	for want, arrange := range map[string]func(g *fixture){
		"is a particle effect": func(g *fixture) {
			g.text("res/ui.plist", "<plist><dict><key>maxParticles</key><integer>9</integer></dict></plist>")
		},
		"cannot be read as an atlas":   func(g *fixture) { g.text("res/ui.plist", "<plist><dict>") },
		"is not the texture of":        func(g *fixture) { sharedtest.Must(g, os.Remove("res/ui.plist")) },
		"coordinates in res/a.fnt":     func(g *fixture) { g.text("res/a.fnt", fmt.Sprintf(font, "ui.png")) },
		"is the texture of res/x":      func(g *fixture) { g.plist("res/x/y.plist", "../UI.png") },
		"run.GIF: atlas does not read": func(g *fixture) { g.text("art/run.GIF", "GIF89a") },
		`"gone.png" matches no file`:   func(g *fixture) { g.text(manifest, `{"version": 1, "frames": [{"file": "gone.png"}]}`) },
		"still names res/ui.png": func(g *fixture) {
			g.text("res/a.fnt", fmt.Sprintf(font, "ui.png"))
			g.opts.TextureFormat = pack.PVR
		},
		"has an anchor": func(g *fixture) {
			g.sheet.Frames[0].Anchor = &plistfmt.Point{}
			g.plist("res/ui.plist", "ui.png")
		},
		"loads it with res/sheet.png": func(g *fixture) {
			g.image("res/sheet.png")
			g.text("res/main.lua", `cc.SpriteFrameCache:getInstance():addSpriteFrames("ui.plist", "sheet.png")`)
		},
		"reads no alpha twin": func(g *fixture) {
			g.image("art/icon.png")
			g.text("res/main.lua", `ccui.Button:create("icon.png", "", "", ccui.TextureResType.plistType)`)
			g.opts.TextureFormat = pack.ETC1
		},
		"has capInsets": func(g *fixture) {
			g.edit("res/ui.plist", "<key>aliases</key>", "<key>capInsets</key><string>c</string><key>spriteTrimmed</key><true/><key>aliases</key>")
		},
		"has hitboxes, which": func(g *fixture) {
			g.edit("res/ui.plist", "<key>frames</key>", "<key>hitboxes</key><array/><key>texture</key><dict/><key>frames</key>")
		},
		"2.2 does not read anchors": func(g *fixture) {
			g.text(manifest, `{"version": 1, "frames": [{"file": "Bar.PNG", "anchor": [0, 0]}]}`)
			g.opts.Engine.Version = texture.Cocos22
		},
		"3.10 ignores": func(g *fixture) { g.opts.PixelFormat, g.opts.Engine.Version = texture.RGBA4444, texture.Cocos310 },
		"3.17":         func(g *fixture) { g.opts.TextureFormat, g.opts.Engine.Version = pack.ETC2, texture.Cocos317 },
		"needs RGBA8888": func(g *fixture) {
			g.image("art/clubs.9.png")
			g.opts.TextureFormat, g.opts.PixelFormat = pack.PVR, texture.RGBA4444
		},
	} {
		t.Run(want, func(t *testing.T) {
			g := newFixture(t)
			writeFile(t, "art/bar.png", encode(t, drawing("R"), texture.Encoding{}))
			arrange(g)
			before := snapshot(t, ".")
			write := func(force bool) (*pack.Result, error) {
				g.opts.Force = force
				result, err := pack.Files(t.Context(), []string{"art"}, "res/ui.plist", g.opts)
				if err == nil {
					_, err = (&pack.Writer{Force: force}).Write(result)
				}
				return result, err
			}
			_, err := write(false)
			if expectError(t, err, want); !maps.Equal(snapshot(t, "."), before) {
				t.Error("a file changed")
			}
			result, err := write(true)
			sharedtest.Must(t, err)
			expectWarning(t, result, want)
		})
	}
}

func TestPackNamesASecondTexture(t *testing.T) {
	g := newFixture(t)
	g.image("res/ui.pvr")
	writeFile(t, "art/bar.png", encode(t, drawing("R"), texture.Encoding{}))
	result := sharedtest.Value(pack.Files(t.Context(), []string{"art"}, "res/ui.plist", g.opts))
	sharedtest.Value(new(pack.Writer).Write(result))
	expectWarning(t, result, "res/ui.pvr keeps the old layout")
}

func TestUnpackSparesEdits(t *testing.T) {
	g := newFixture(t)
	unpack := func() error {
		_, err := new(pack.Writer).Write(sharedtest.Value(pack.Unpack(t.Context(), open(t, "res/ui.plist"), "art")))
		return err
	}
	sharedtest.Must(t, unpack())
	resaved := encode(t, readPNG(t, "art/bar.png"), texture.Encoding{Indexed: true})
	writeFile(t, "art/bar.png", resaved)
	if err := unpack(); err != nil || !bytes.Equal(sharedtest.Value(os.ReadFile("art/bar.png")), resaved) {
		t.Errorf("the same picture in other bytes is not left alone: %v", err)
	}
	g.edit("art/atlas-manifest.json", `"name"`, `"anchor":[0,1],"name"`)
	expectError(t, unpack(), `frame "bar.png": its entry differs`)
	g.image("art/icon.png")
	expectError(t, unpack(), "art/icon.png: this image differs")
}

func TestUnpackCountsSourceSizes(t *testing.T) {
	sheet := strip(5, 1, 1, 0)
	for i := range sheet.Frames {
		sheet.Frames[i].SourceSize = plistfmt.Size{W: 16000, H: 16000}
	}
	_, err := pack.Unpack(t.Context(), writeAtlas(t, t.TempDir()+"/in.plist", sheet, drawing("R"), texture.Encoding{}), "art")
	expectError(t, err, "more than the limit")
}

func TestResultsAreCommittedAsOne(t *testing.T) {
	g := newFixture(t)
	repacker := pack.NewRepacker(new(game.Game).Scan("res"), g.opts)
	plan := sharedtest.Value(repacker.Plan(t.Context(), open(t, "res/ui.plist")))
	priced, drawn := plan.Pages[0], plan.Render(0)
	plist := sharedtest.Value(drawn.Verify())
	result := sharedtest.Value(plan.Build(t.Context()))
	if _, page := readPage(t, result, 0); priced.Bytes != 4*raster.Area(page.Pixels.Rect.Size()) ||
		!bytes.Equal(page.Pixels.Pix, drawn.Pixels.Pix) || !bytes.Equal(plist, result.Files[1].Data) {
		t.Errorf("the plan's %+v and its rendering are not what is built", priced)
	}

	g.text("res/ui.png", "an export in the middle of the run")
	before := snapshot(t, ".")
	_, err := (&pack.Writer{InPlace: true}).Write(pages(t, 1, "res/other.plist", pack.Options{}), result)
	if !errors.Is(err, files.ErrChanged) || !maps.Equal(snapshot(t, "."), before) {
		t.Errorf("got %v, and the files %q", err, names(snapshot(t, ".")))
	}
}

func TestScaledMeshStaysAMesh(t *testing.T) {
	sheet, corners := strip(1, 21, 21, 0), []image.Point{{0, 3}, {20, 0}, {7, 21}}
	sheet.Frames[0].Polygon = &plistfmt.Polygon{Vertices: corners, UVs: corners, Triangles: []uint16{0, 1, 2}}
	a := writeAtlas(t, t.TempDir()+"/in.plist", sheet, solid(21, 21, palette['R']), texture.Encoding{})
	for _, scale := range []float64{0.3, 0.5, 1.5} {
		got, page := readPage(t, repacked(t, pack.Options{Scales: []float64{scale}}, a), 0)
		quad := got.Frames[0]
		if quad.Polygon = nil; got.Frames[0].Polygon == nil || lookOfFrame(got.Frames[0], page).differs(lookOfFrame(quad, page)) != "" {
			t.Errorf("at %g the mesh %+v does not draw all of the picture", scale, got.Frames[0].Polygon)
		}
	}
}

func TestImageThatEXIFTurnsIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	const exif = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	photo := encode(t, drawing("RG"), texture.Encoding{Container: texture.JPEG})
	writeFile(t, "art/photo.jpg", slices.Concat(photo[:2], []byte(exif), photo[2:]))
	result, _ := packedFolder(t, "art")
	expectWarning(t, result, "art/photo.jpg: its EXIF")
}
