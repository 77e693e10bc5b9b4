package shrink

import (
	"bytes"
	"image"
	"image/color"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func paint(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			img.SetNRGBA(x, y, at(x, y))
		}
	}
	return img
}

// ball is shaded, with clear corners and a soft edge.
func ball(side int) *image.NRGBA {
	return paint(side, side, func(x, y int) color.NRGBA {
		inside := float64(side)/2 - 1 - math.Hypot(float64(x-side/2), float64(y-side/2))
		return color.NRGBA{uint8(250 - 60*y/side), uint8(180 - 60*y/side), 60, uint8(255 * min(max(inside/3, 0), 1))}
	})
}

// sky is an opaque gradient.
func sky(width, height int) *image.NRGBA {
	return paint(width, height, func(_, y int) color.NRGBA {
		level := uint8(80 * y / height)
		return color.NRGBA{40 + level, 90 + level, 160 + level, 255}
	})
}

// noise is opaque, and strays from grey by up to that much in each channel. No block format holds much of it.
func noise(side, amount int) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, 2))
	level := func() uint8 { return uint8(128 - amount + random.IntN(2*amount)) }
	return paint(side, side, func(int, int) color.NRGBA { return color.NRGBA{level(), level(), level(), 255} })
}

// A project is a game in the working folder: res, and perhaps src.
type project struct {
	*testing.T
	game.Options
}

func newProject(t *testing.T) *project {
	t.Chdir(t.TempDir())
	return &project{t, game.Options{Dir: ".", Engine: texture.Engine{Device: texture.AndroidETC1}}}
}

func (p *project) text(path, text string) {
	sharedtest.Must(p, files.Write(path, files.Bytes([]byte(text))))
}

func (p *project) save(path string, img *image.NRGBA, e texture.Encoding) {
	p.text(path, string(sharedtest.Value(e.Encode(p.Context(), img)).File))
}

func (p *project) png(path string, img *image.NRGBA) { p.save(path, img, texture.Encoding{}) }

// atlas leaves much room between its sprites.
func (p *project) atlas(path string, sprites map[string]*image.NRGBA) {
	var list []pack.Sprite
	for name, img := range sprites {
		list = append(list, pack.Sprite{Name: name, Image: img})
	}
	for _, file := range sharedtest.Value(pack.Pack(p.Context(), list, path, pack.Options{Padding: 30, PowerOfTwo: true})).Files {
		p.text(file.Path, string(file.Data))
	}
}

func (p *project) try(out string, opts Options) (*Result, error) {
	return Run(p.Context(), &game.Game{Options: p.Options}, "res", out, opts)
}

// shrink lets the download grow, since drawn shapes make very small PNGs.
func (p *project) shrink(opts Options) *Result {
	p.Helper()
	opts.LargerDownload = true
	result, err := p.try("out", opts)
	sharedtest.Must(p, append(resultProblems(result), err)...)
	return result
}

func resultProblems(r *Result) []error {
	if r == nil {
		return nil
	}
	return r.Problems
}

func (r *Result) of(name string) Texture {
	return r.Textures[slices.IndexFunc(r.Textures, func(t Texture) bool { return t.Path == "res/"+name })]
}

func (p *project) expect(r *Result, changes map[string]string) {
	p.Helper()
	for name, want := range changes {
		if got := r.of(name); got.Change() != want {
			p.Errorf("%s is now %s, not %s: %s", name, got.Change(), want, got.Kept)
		} else if got.Kept != "" && !bytes.Equal(read("res/"+name), read("out/"+name)) {
			p.Errorf("%s is kept, but has changed", name)
		}
	}
}

// loaded is what a shader samples from a file, and how the engine holds it.
func (p *project) loaded(path string) (*image.RGBA, texture.Upload) {
	img := sharedtest.Value(texture.Decode(path, p.Key))
	up := p.Engine.Upload(img.Info, "")
	return img.Sampled(up), up
}

func read(path string) []byte { return sharedtest.Value(os.ReadFile(path)) }

func contents(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	sharedtest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = string(read(filepath.Join(dir, name)))
		}
		return err
	}))
	return all
}

func patterns(texts ...string) []game.Pattern {
	list := make([]game.Pattern, len(texts))
	for i, text := range texts {
		sharedtest.Value(0, list[i].UnmarshalText([]byte(text)))
	}
	return list
}
