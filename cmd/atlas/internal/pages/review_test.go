package pages

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/shrink"
	"github.com/atlas/atlas/cmd/atlas/internal/pages/browsertest"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func TestReview(t *testing.T) {
	b := browsertest.New(t)
	dir := t.TempDir()
	res, page := filepath.Join(dir, "res"), filepath.Join(dir, "review.html")
	const hostile = `天空<img src=x onerror=alert(1)>".jpg`
	sharedtest.Must(t, os.CopyFS(res, os.DirFS(sharedtest.Root(t, "testdata", "demo", "res"))))
	sharedtest.Must(t, os.Rename(filepath.Join(res, "sky.jpg"), filepath.Join(res, hostile)))
	g := &game.Game{Options: game.Options{Dir: dir, Engine: texture.Engine{Device: texture.AndroidETC1}}}
	result := sharedtest.Value(shrink.Run(t.Context(), g, res, filepath.Join(dir, "out"), shrink.Options{LargerDownload: true}))
	sharedtest.Must(t, files.Write(page, func(w io.Writer) error { return Review(t.Context(), w, g, result) }))
	worst := result.WorstFirst()

	t.Run("worst first, with its difference", func(t *testing.T) {
		b.Open(t, page)
		b.ExpectText("header", "cocos2d-x 3.17 on android-etc1")
		b.ExpectText(".comparison", "1. "+worst[0].Path, worst[0].Worst.String(), "Before", "After", "Difference")
		for range 100 {
			if b.Eval("'painted' in document.querySelector('.comparison').dataset") == "true" {
				break
			}
		}
		// The pictures are of one place: they differ, but by no more than rounding and a dither do.
		b.Expect(`(([before, after, difference]) => {
			const most = before.reduce((most, level, i) => before[i | 3] === 255 ? Math.max(most, Math.abs(level - after[i])) : most, 0);
			return [most > 0, most < 20, difference.some((level, i) => i % 4 < 3 && level > 0)];
		})([...document.querySelectorAll('.comparison:first-child canvas')].map(c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data))`, "true,true,true")
		b.ExpectToFit()
	})

	t.Run("keys", func(t *testing.T) {
		b.Open(t, page)
		b.Press("j")
		b.Press("j")
		b.Press("s")
		b.Expect("address.read().texture", worst[1].Path)
		b.ExpectText("#settings", "[shrink]\nkeep = [\"res/"+filepath.Base(worst[1].Path)+"\"]")
		b.Press("+")
		b.Expect("(c => c.clientWidth / c.width)(document.querySelector('canvas'))", "4")
		b.Press("s")
		b.ExpectText("#settings", "None yet")
	})

	t.Run("a filter and a hostile name", func(t *testing.T) {
		b.Open(t, page)
		b.Press("/")
		b.Type("天空")
		b.Expect("`<${document.querySelectorAll('.comparison:not([hidden]), tbody tr').length}>`", "<2>")
		b.ExpectText("tbody", hostile, "ETC1")
		b.Click("tbody input")
		b.ExpectText("#settings", `keep = ["res/天空<img src=x onerror=alert(1)>\".jpg"]`)
		b.Click("#filter")
		b.Type("nothing")
		b.ExpectText("#rest", "No texture matches")
	})
}
