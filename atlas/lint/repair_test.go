package lint_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/plistfmt"
)

// Each repair must turn a broken plist into the sound one that it was made from, byte for byte.
func TestRepairsRestoreThePlist(t *testing.T) {
	name := func(name string) func(*project) {
		return func(g *project) { g.sheet.Metadata.TextureFileName = name }
	}
	staleSize := func(g *project) { g.sheet.Metadata.Size.W = 100 }
	noAliases := func(g *project) {
		g.plistBytes = func(plist []byte) []byte {
			return regexp.MustCompile(`<key>aliases</key>\s*<array/>\s*`).ReplaceAll(plist, nil)
		}
	}
	sound := func(*project) {}
	for title, test := range map[string]struct {
		start, breaks func(*project)
		repairs       int
	}{
		"case":                         {sound, name("UI.PNG"), 1},
		"backslash":                    {func(g *project) { g.file = "art/ui.png"; name(g.file)(g) }, name(`Art\UI.png`), 1},
		"missing texture":              {sound, name("sheet.pvr.ccz"), 1},
		"too small":                    {sound, (*project).nameASmallerTexture, 1},
		"aliases":                      {sound, noAliases, 1},
		"size":                         {sound, staleSize, 1},
		"a polygon's size":             {func(g *project) { mesh(g.a, upperLeft...) }, staleSize, 1},
		"all at once":                  {sound, func(g *project) { name("gone.png")(g); staleSize(g); noAliases(g) }, 3},
		"nothing":                      {sound, sound, 0},
		"art beyond frames":            {func(g *project) { g.outgrow() }, sound, 0},
		"frames outside":               {func(g *project) { staleSize(g); g.b.Rect.X = 60 }, sound, 0},
		"Cocos Studio":                 {func(g *project) { g.byCocosStudio(1024) }, sound, 0},
		"binary":                       {func(g *project) { staleSize(g); g.sheet.Encoding = plistfmt.Binary }, sound, 0},
		"a rule turned off":            {func(g *project) { staleSize(g); g.checker.Skip = []string{"size-mismatch"} }, sound, 0},
		"two namesakes":                {func(g *project) { name("gone.png")(g); g.extra["ui.webp"] = g.files()["ui.png"] }, sound, 0},
		"a namesake that does not fit": {func(g *project) { name("gone.png")(g); g.outgrow() }, sound, 0},
	} {
		t.Run(title, func(t *testing.T) {
			asSaved := func(plist []byte) []byte {
				if bytes.HasPrefix(plist, []byte("bplist")) {
					return plist
				}
				return append([]byte("\uFEFF"), bytes.ReplaceAll(plist, []byte("\n"), []byte("\r\n"))...)
			}
			g := newProject(t)
			test.start(g)
			want := asSaved(g.files()["ui.plist"])
			test.breaks(g)
			broken := g.files()
			broken["ui.plist"] = asSaved(broken["ui.plist"])
			dir := write(t, t.TempDir(), broken)
			g.checker.Repair = true
			result := g.checker.Check([]string{dir})
			got, _ := os.ReadFile(filepath.Join(dir, "ui.plist"))
			if diff := cmp.Diff(string(want), string(got)); diff != "" || len(result.Repairs) != test.repairs || len(result.Problems) > 0 {
				t.Errorf("%+v\n%s", result, diff)
			}
			if test.repairs > 0 {
				expect(t, result.Findings, "", passes)
			}
		})
	}
}

func TestANameThatCouldMeanTwoFilesIsLeft(t *testing.T) {
	g := newProject(t)
	g.sheet.Metadata.TextureFileName, g.extra["UI.png"] = "Ui.png", g.files()["ui.png"]
	dir := write(t, t.TempDir(), g.files())
	if entries, _ := os.ReadDir(dir); len(entries) < 3 {
		t.Skip("this file system ignores case")
	}
	expect(t, lint.Checker{Repair: true}.Check([]string{dir}).Findings, "texture-case", "Ui.png")
}
