package game

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

func TestFindingTheTexture(t *testing.T) {
	for name, c := range map[string]struct {
		asked         string
		files, search []string
		order, sizes  []string
		want          string
		misspelt      bool
		complaint     string
	}{
		"named":                     {asked: "page.png", files: []string{"res/ui/a.b.png", "res/ui/page.png"}, want: "res/ui/page.png"},
		"the plist's own name":      {files: []string{"res/ui/a.png", "res/ui/a.b.png"}, want: "res/ui/a.b.png"},
		"in another folder":         {asked: "../page.png", files: []string{"res/page.png"}, want: "res/page.png"},
		"another case":              {asked: "Page.PNG", files: []string{"res/ui/page.png"}, want: "res/ui/page.png", misspelt: true},
		"backslashes":               {asked: `art\page.png`, files: []string{"res/ui/art/page.png"}, want: "res/ui/art/page.png", misspelt: true},
		"decomposed accents":        {asked: "\u00e9.png", files: []string{"res/ui/e\u0301.png"}, want: "res/ui/e\u0301.png", misspelt: true},
		"a search path":             {asked: "page.png", files: []string{"ios/page.png"}, search: []string{"ios"}, want: "ios/page.png"},
		"below a search path":       {asked: "page.png", files: []string{"ios/page.png", "ios/ui/page.png"}, search: []string{"ios"}, want: "ios/ui/page.png"},
		"beside before search path": {asked: "page.png", files: []string{"ios/page.png", "res/ui/page.png"}, search: []string{"ios"}, want: "res/ui/page.png"},
		"exact before misspelt":     {asked: "page.png", files: []string{"ios/page.png", "res/ui/PAGE.png"}, search: []string{"ios"}, want: "ios/page.png"},
		"a hot update":              {asked: "page.png", files: []string{"new/ui/page.png", "res/ui/page.png"}, order: []string{"new", "res"}, want: "new/ui/page.png"},
		"an update without it":      {asked: "page.png", files: []string{"new/page.png", "res/ui/page.png"}, order: []string{"new", "res"}, want: "res/ui/page.png"},
		"a resolution folder":       {asked: "page.png", files: []string{"res/ui/hd/page.png", "res/ui/page.png"}, sizes: []string{"xhd", "hd"}, want: "res/ui/hd/page.png"},
		"order before resolution": {
			asked: "page.png", files: []string{"new/ui/page.png", "res/ui/hd/page.png"}, order: []string{"new", "res"}, sizes: []string{"hd"}, want: "new/ui/page.png",
		},
		"no other extension": {asked: "page.png", files: []string{"res/ui/page.pvr.ccz"}, want: "res/ui/page.png", complaint: `if "page.pvr.ccz" is meant`},
		"missing":            {asked: "page.png", want: "res/ui/page.png", complaint: "search paths"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.files...)
			g := Game{Options: Options{SearchPaths: c.search, SearchOrder: c.order, Resolutions: c.sizes}}
			opened := g.Attach("res/ui/a.b.plist", &plistfmt.Sheet{Metadata: plistfmt.Metadata{TextureFileName: c.asked}})
			got, misspelt, err := opened.TexturePath, opened.Misspelt, opened.TextureErr
			if got != c.want || misspelt != c.misspelt {
				t.Errorf("found %s, misspelt %v", got, misspelt)
			}
			if missing := errors.Is(err, fs.ErrNotExist); missing != (c.complaint != "") || missing && !strings.Contains(err.Error(), c.complaint) {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestTexturesAreThoseThatTheEngineLoads(t *testing.T) {
	type recording struct {
		Plist   string
		Loaded  bool
		Texture struct {
			Path          string
			Width, Height int
		}
	}
	t.Chdir(sharedtest.Path(t))
	var g Game
	for _, want := range sharedtest.Lines[recording](t, "engine/frames.jsonl") {
		if !want.Loaded {
			continue
		}
		got, err := g.Open(want.Plist)
		if err != nil {
			t.Fatal(err)
		}
		if got.TexturePath != want.Texture.Path || got.Misspelt || got.Texture.Width != want.Texture.Width || got.Texture.Height != want.Texture.Height {
			t.Errorf("%s: found %s, %+v, %v; the engine has %+v", want.Plist, got.TexturePath, got.Texture, got.TextureErr, want.Texture)
		}
	}
}
