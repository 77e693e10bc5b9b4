package shrink

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/memory"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func TestTheOutputIsCompleteAndABadImageStopsNothing(t *testing.T) {
	p := newProject(t)
	p.png("res/art/球.PNG", ball(64))
	p.png("res/old/ball.png", ball(64))
	p.text("res/cut.png", string(read("res/art/球.PNG")[:200]))
	p.text("res/.hidden", "x")
	p.text("res/.git/HEAD", "x")
	p.text("res/music.mp3", "x")
	sharedtest.Must(t, os.Symlink("art", "res/link"), os.Symlink("..", "res/old/up"))
	p.Ignore = patterns("old")
	for range 2 { // the second run reports it too
		result := sharedtest.Value(p.try("out", Options{LargerDownload: true}))
		p.expect(result, map[string]string{"art/球.PNG": "RGBA4444", "link/球.PNG": "RGBA4444", "cut.png": "kept", "old/ball.png": "kept"})
		if len(result.Problems) != 1 || !errors.Is(result.Problems[0], texture.ErrMalformed) {
			t.Errorf("the problems are %v", result.Problems)
		}
	}
	if got := strings.Join(slices.Sorted(maps.Keys(contents(t, "out"))), " "); got != ".hidden art/球.PNG cut.png link/球.PNG music.mp3 old/ball.png" {
		t.Errorf("the output has %s", got)
	}
}

func TestASecondRunRedoesOnlyWhatChanged(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"same", "edited", "damaged", "used", "sub/gone"} {
		p.png("res/"+name+".png", ball(64))
	}
	p.text("src/main.lua", "")
	p.shrink(Options{AlphaTwins: true})
	if again := p.shrink(Options{AlphaTwins: true}); again.Written != 0 || slices.ContainsFunc(again.run.jobs, func(j *job) bool { return j.info.Width > 0 }) {
		t.Error("a run with nothing to do has opened a texture")
	}

	p.png("res/edited.png", ball(32))
	p.text("out/damaged.png@alpha", "x")
	p.text("out/mine.txt", "x")
	p.text("src/main.lua", `cc.MotionStreak:create(1, 2, 3, white, "used.png")`)
	sharedtest.Must(t, os.RemoveAll("res/sub"))
	result := p.shrink(Options{AlphaTwins: true})
	if removed := strings.Join(result.Removed, " "); result.Written != 4 || removed != "out/sub/gone.png out/sub/gone.png@alpha out/used.png@alpha" {
		t.Errorf("wrote %d files, and removed %s", result.Written, removed)
	}
	sharedtest.Value(p.try("fresh", Options{AlphaTwins: true}))
	p.text("fresh/mine.txt", "x")
	if !maps.Equal(contents(t, "out"), contents(t, "fresh")) || files.Exists("out/sub") {
		t.Error("the output differs from that of a first run")
	}
}

func TestNoOtherFolderIsHarmed(t *testing.T) {
	p := newProject(t)
	p.png("res/a.png", ball(64))
	p.text("theirs/a.png", "theirs")
	p.text("theirs/notes.txt", "theirs")
	sharedtest.Must(t, os.Symlink("res", "alias"))
	p.shrink(Options{})
	p.png("res/sub/b.png", ball(32))
	sharedtest.Must(t, os.Symlink("../theirs", "out/sub"))
	input := contents(t, "res")
	for out, want := range map[string]string{
		"res": "is the input", "res/small": "inside", "alias/small": "inside", ".": "holds the input",
		"theirs": "did not write", "theirs/a.png": "is a file", "out": "through a link",
	} {
		if _, err := p.try(out, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", out, err)
		}
	}
	if theirs := contents(t, "theirs"); !maps.Equal(input, contents(t, "res")) || len(theirs) != 2 || theirs["a.png"] != "theirs" {
		t.Fatal("a refused run has written")
	}
	if result := sharedtest.Value(p.try("theirs", Options{Force: true})); !strings.Contains(fmt.Sprint(result.Warnings), "replaced 1 file") || !files.Exists("theirs/notes.txt") {
		t.Errorf("by force: %v", result.Warnings)
	}
	p.text("res/notes.txt", "ours")
	if _, err := p.try("theirs", Options{}); err == nil || string(read("theirs/notes.txt")) != "theirs" {
		t.Errorf("a file in the way: %v", err)
	}
}

func TestTheDownloadDoesNotGrow(t *testing.T) {
	p := newProject(t)
	p.save("res/photo.jpg", noise(256, 14), texture.Encoding{Container: texture.JPEG, Quality: 80})
	p.png("res/ball.png", ball(64))
	for range 2 {
		result := sharedtest.Value(p.try("out", Options{}))
		size := 0
		for _, data := range contents(t, "out") {
			size += len(data)
		}
		if result.of("photo.jpg").Cause != LargerDownload || result.AfterFileBytes != int64(size) || result.AfterFileBytes > result.BeforeFileBytes {
			t.Errorf("the files take %d bytes of %d: %+v", size, result.BeforeFileBytes, result.of("photo.jpg"))
		}
	}
	p.png("res/noise.png", noise(256, 100)) // it halves, and so pays for the photo
	p.expect(sharedtest.Value(p.try("out", Options{})), map[string]string{"photo.jpg": "ETC1"})
}

func TestABudgetLowersTheLeastVisibleFirst(t *testing.T) {
	p := newProject(t)
	for name, amount := range map[string]int{"mild": 18, "rough": 24, "wild": 90, "pinned": 18} {
		p.png("res/"+name+".png", noise(64, amount))
	}
	const sixteenBits, saving = 4 * 64 * 64 * 2, 64 * 64 * 3 / 2
	opts := Options{Overrides: []Override{{Paths: patterns("pinned.png"), MinPSNR: 32}}}
	for _, c := range []struct {
		budget      int64
		mild, rough string
		over        bool
	}{
		{sixteenBits, "RGB565", "RGB565", false},
		{sixteenBits - 1, "ETC1", "RGB565", false},
		{sixteenBits - 2*saving - 1, "ETC1", "ETC1", true},
		{sixteenBits - saving, "ETC1", "RGB565", false},
	} {
		opts.Budget = c.budget
		result := p.shrink(opts)
		p.expect(result, map[string]string{"mild.png": c.mild, "rough.png": c.rough, "wild.png": "RGB565", "pinned.png": "RGB565"})
		if _, up := p.loaded("out/rough.png"); result.OverBudget() != c.over || up.Bytes != result.of("rough.png").AfterBytes {
			t.Errorf("with %d bytes: %+v", c.budget, result)
		}
	}
}

func TestAPatternForAFileSparesItAlone(t *testing.T) {
	p := newProject(t)
	p.png("res/a[1]{x,y}.png", ball(32))
	p.png("res/a1x.png", ball(32))
	keep := patterns((&game.Game{Options: p.Options}).PatternFor("res/a[1]{x,y}.png"))
	p.expect(p.shrink(Options{Keep: keep}), map[string]string{"a[1]{x,y}.png": "kept", "a1x.png": "RGBA4444"})
}

var benchGame = flag.String("game", "", "the resource folder for BenchmarkShrink, in place of the corpus's whole game")

func BenchmarkShrink(b *testing.B) {
	dir := *benchGame
	if dir == "" {
		dir = sharedtest.Path(b, "corpus", "game-fantasywarrior")
	}
	newGame := func() *game.Game {
		return &game.Game{Options: game.Options{Engine: texture.Engine{Device: texture.AndroidETC1}}}
	}
	timed := func(work func()) float64 {
		start := time.Now()
		work()
		return time.Since(start).Seconds()
	}
	var first, again, decoding, pricing float64
	for b.Loop() {
		out := filepath.Join(b.TempDir(), "out")
		shrink := func() { sharedtest.Value(Run(b.Context(), newGame(), dir, out, Options{})) }
		first += timed(shrink)
		decoding += timed(func() {
			found := newGame().Select([]string{dir}, texture.HasExtension).Files
			parallel.Each(len(found), func(i int) { _, _ = texture.Decode(found[i].Path, texture.Key{}) })
		})
		again += timed(shrink)
		pricing += timed(func() { sharedtest.Value(memory.Price(newGame(), []string{dir}, memory.Options{})) })
	}
	b.ReportMetric(first/decoding, "x-decoding-time")
	b.ReportMetric(again/pricing, "again-x-mem-time")
}
