package build_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

var must = sharedtest.Must

// picture is a PNG of that size with a grainy block in it, from (4,2) to (w-2,h-6).
func picture(w, h int, seed uint64) []byte {
	img, r := image.NewNRGBA(image.Rect(0, 0, w, h)), rand.New(rand.NewPCG(seed, 1))
	for y := 2; y < h-6; y++ {
		for x := 4; x < w-2; x++ {
			img.SetNRGBA(x, y, color.NRGBA{uint8(2*x + r.IntN(4)), uint8(2 * y), uint8(seed), 255})
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.Bytes()
}

func write(t testing.TB, path string, data []byte) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

// tree has the contents of the files below a folder.
func tree(dir string) map[string]string {
	found := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(filepath.Join(dir, path)); err == nil {
			found[path] = string(data)
		}
		return nil
	})
	return found
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func expectError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("the error is %v, want one with %q", err, want)
	}
}

// twoAtlases moves into a new folder with the art of the atlases a and b, at two scales.
func twoAtlases(t *testing.T) *build.Project {
	t.Chdir(t.TempDir())
	p := &build.Project{State: ".state"}
	for _, name := range []string{"a", "b"} {
		write(t, "art/"+name+"/1.png", picture(40, 40, 1))
		write(t, "art/"+name+"/2.png", picture(40, 40, 2))
		p.Atlases = append(p.Atlases, build.Atlas{Name: name, Sources: []string{"art/" + name}, Targets: []build.Target{
			{Scale: "hd", Output: "res/{scale}/{name}.plist"},
			{Scale: "sd", Output: "res/{scale}/{name}.plist", Options: pack.Options{Scales: []float64{0.5}}},
		}})
	}
	return p
}

func run(t testing.TB, p *build.Project, opts build.Options) *build.Result {
	t.Helper()
	result, err := build.Run(t.Context(), p, opts)
	must(t, err)
	return result
}

func built(r *build.Result) string {
	var names []string
	for _, target := range r.Targets {
		if target.Built {
			names = append(names, target.Name+"/"+target.Scale)
		}
	}
	return strings.Join(names, " ")
}

func TestOnlyWhatChangedIsBuiltAgain(t *testing.T) {
	p := twoAtlases(t)
	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"the first build", func() {}, "a/hd a/sd b/hd b/sd"},
		{"no change", func() {}, ""},
		{"the same bytes saved again", func() { write(t, "art/a/1.png", picture(40, 40, 1)) }, ""},
		{"another picture", func() { write(t, "art/a/1.png", picture(40, 40, 3)) }, "a/hd a/sd"},
		{"a renamed image", func() { must(t, os.Rename("art/b/1.png", "art/b/0.png")) }, "b/hd b/sd"},
		{"a manifest", func() { write(t, "art/b/atlas-manifest.json", []byte(`{"version":1,"frames":[]}`)) }, "b/hd b/sd"},
		{"an option", func() { p.Atlases[0].Targets[1].Options.Extrude = new(2) }, "a/sd"},
		{"a deleted output", func() { must(t, os.Remove("res/hd/b.png")) }, "b/hd"},
		{"a damaged output", func() { write(t, "res/sd/b.plist", []byte("<")) }, "b/sd"},
	} {
		step.change()
		expect(t, step.name, built(run(t, p, build.Options{})), step.want)
	}
	stepwise := tree("res")
	must(t, os.RemoveAll("res"), os.Remove(".state"))
	run(t, p, build.Options{})
	expect(t, "a clean build", tree("res"), stepwise)
}

func TestAFailedBuildChangesNothing(t *testing.T) {
	p := twoAtlases(t)
	run(t, p, build.Options{})
	write(t, "art/a/1.png", picture(40, 40, 3))
	write(t, "art/b/1.png", picture(40, 40, 3)[:100])
	before := tree(".")
	_, err := build.Run(t.Context(), p, build.Options{})
	expectError(t, err, "art/b/1.png")
	expect(t, "lines of the error", strings.Count(err.Error(), "\n"), 0)
	expect(t, "the files", tree("."), before)
}

func TestABuildUndoesAKilledOneBeforeItLooksAtTheOutputs(t *testing.T) {
	p := twoAtlases(t)
	run(t, p, build.Options{})
	want := tree("res")
	const draft = ".atlas-2147483646-A.tmp"
	write(t, "res/hd/"+draft, nil)
	write(t, "res/hd/.atlas-journal", fmt.Appendf(nil, `{"version":1,"last":%q,"next":".","entries":[{"name":"a.png","sum":%d}]}`, draft, xxhash.Sum64String(want["hd/a.png"])))
	expect(t, "built", built(run(t, p, build.Options{})), "a/hd")
	expect(t, "the files", tree("res"), want)
}

func TestOnlyItsOwnStaleOutputsAreRemoved(t *testing.T) {
	p := twoAtlases(t)
	run(t, p, build.Options{})
	write(t, "res/hd/b-2.png", []byte("somebody's"))
	write(t, "res/sd/b.png", []byte("edited"))
	expect(t, "after building a part", run(t, p, build.Options{Names: []string{"a"}}).Removed, nil)
	expect(t, "after building a scale", run(t, p, build.Options{Scales: []string{"hd"}}).Removed, nil)

	p.Atlases = p.Atlases[:1]
	want := []string{"res/hd/b.plist", "res/hd/b.png", "res/sd/b.plist"}
	expect(t, "stale", run(t, p, build.Options{Check: true}).Stale, want)
	expect(t, "removed", run(t, p, build.Options{}).Removed, want)
	expect(t, "files left", len(tree("res")), 6)

	p.Atlases[0].Targets[0].Options.TextureFormat = pack.CCZ
	result := run(t, p, build.Options{})
	expect(t, "after a change of format", result.Removed, []string{"res/hd/a.png"})
	expect(t, "warnings", result.Warnings, nil)
}

func TestAnOutputUnderAnotherNameIsNotStale(t *testing.T) {
	p := twoAtlases(t)
	run(t, p, build.Options{})
	if os.Symlink("res", "link") != nil {
		t.Skip("this system makes no links")
	}
	p.Atlases[0].Targets[0].Output = "link/{scale}/{name}.plist"
	expect(t, "removed", run(t, p, build.Options{}).Removed, nil)
}

func TestCheckNeedsNoStateAndWritesNothing(t *testing.T) {
	p := twoAtlases(t)
	run(t, p, build.Options{})
	must(t, os.Remove(".state"))
	expect(t, "stale", run(t, p, build.Options{Check: true}).Stale, nil)
	write(t, "art/a/1.png", picture(40, 40, 9))
	before := tree(".")
	expect(t, "stale", run(t, p, build.Options{Check: true}).Stale, []string{"res/hd/a.png", "res/sd/a.png"})
	expect(t, "the files", tree("."), before)
}

func TestOutputsAmongTheArtAreNotArt(t *testing.T) {
	p := twoAtlases(t)
	for i := range p.Atlases[0].Targets {
		p.Atlases[0].Targets[i].Output = "art/a/sheet-{scale}.plist"
	}
	run(t, p, build.Options{})
	expect(t, "built again", built(run(t, p, build.Options{})), "")
	must(t, os.Remove(".state"))
	expect(t, "frames", run(t, p, build.Options{}).Targets[0].Pages[0].Frames, 2)
}

func TestOutputsThatCollideAreRefused(t *testing.T) {
	p := twoAtlases(t)
	p.Atlases[1].Name = "a-2"
	run(t, p, build.Options{})
	p.Atlases[0].Targets[0].Options.MaxSize = image.Pt(40, 40)
	_, err := build.Run(t.Context(), p, build.Options{Names: []string{"a"}})
	expectError(t, err, "both a-2 (hd) and a (hd) would write it")

	p.Atlases[0].Targets[0].Output, p.Atlases[0].Targets[1].Output = "a.plist", "A.plist"
	_, err = build.Run(t.Context(), p, build.Options{})
	expectError(t, err, "put {scale} into the output")
}

func TestAFileInTheWayIsNotLost(t *testing.T) {
	p := twoAtlases(t)
	write(t, "res/hd/a.png", picture(20, 20, 1))
	_, err := build.Run(t.Context(), p, build.Options{})
	expectError(t, err, "would be overwritten")
	expect(t, "files", len(tree("res")), 1)
}

func TestWatchOutlivesAHalfWrittenImage(t *testing.T) {
	p := twoAtlases(t)
	ctx, stop := context.WithCancel(t.Context())
	reports, ended := make(chan string, 100), make(chan error)
	go func() {
		ended <- build.Watch(ctx, func() (*build.Project, error) { return p, nil }, build.Options{}, func(r *build.Result, err error) {
			if err != nil {
				reports <- err.Error()
			} else {
				reports <- built(r)
			}
		})
	}()
	await := func(want string) {
		t.Helper()
		for timeout := time.After(time.Minute); ; {
			select {
			case got := <-reports:
				if strings.HasPrefix(got, want) {
					return
				}
			case <-timeout:
				t.Fatalf("no report of %q", want)
			}
		}
	}
	await("a/hd a/sd b/hd b/sd")
	whole := picture(40, 40, 7)
	write(t, "art/b/new/3.png", whole[:len(whole)/2])
	await("art/b/new/3.png")
	write(t, "art/b/new/3.png", whole)
	await("b/hd b/sd")
	expect(t, "frames", frameNames(t, "res/hd/b.plist"), []string{"1.png", "2.png", "new/3.png"})

	must(t, os.RemoveAll("art/a"))
	await("art/a: no such")
	write(t, "art/a/4.png", whole)
	await("a/hd a/sd")

	// The folder above the sources is replaced as a whole, and the new one is followed.
	write(t, "next/a/5.png", whole)
	write(t, "next/b/5.png", whole)
	must(t, os.Rename("art", "old"))
	must(t, os.Rename("next", "art"))
	await("a/hd a/sd b/hd b/sd")
	write(t, "art/b/6.png", whole)
	await("b/hd b/sd")
	stop()
	must(t, <-ended)
}

func frameNames(t *testing.T, plist string) (names []string) {
	sheet, err := plistfmt.ReadFile(plist)
	must(t, err)
	for _, frame := range sheet.Frames {
		names = append(names, frame.Name)
	}
	slices.Sort(names)
	return names
}

// BenchmarkRun builds 100 atlases of 100 sprites each. It reports a build with nothing to
// do, and one after an image has changed, as shares of a full one.
func BenchmarkRun(b *testing.B) {
	b.Chdir(b.TempDir())
	p, r := &build.Project{State: ".state"}, rand.New(rand.NewPCG(1, 2))
	for i := range 100 {
		name := fmt.Sprint("atlas", i)
		for k := range 100 {
			write(b, fmt.Sprintf("art/%s/%d.png", name, k), picture(16+r.IntN(80), 16+r.IntN(80), r.Uint64()))
		}
		p.Atlases = append(p.Atlases, build.Atlas{Name: name, Sources: []string{"art/" + name}, Targets: []build.Target{{Output: "res/{name}.plist"}}})
	}
	timed := func(want int) float64 {
		start := time.Now()
		result := run(b, p, build.Options{})
		took := time.Since(start).Seconds()
		expect(b, "atlases built", len(strings.Fields(built(result))), want)
		return took
	}
	var full, idle, one float64
	for b.Loop() {
		must(b, os.RemoveAll("res"), os.RemoveAll(".state"))
		full += timed(100)
		idle += timed(0)
		write(b, "art/atlas7/7.png", picture(50, 50, r.Uint64()))
		one += timed(1)
	}
	b.ReportMetric(full/float64(b.N), "s/full")
	b.ReportMetric(idle/full, "idle/full")
	b.ReportMetric(one/full, "one-changed/full")
}
