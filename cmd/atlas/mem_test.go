package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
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

// The engine was recorded on a desktop GPU.
func TestMemAgreesWithTheEngineOnEveryRecordedAtlas(t *testing.T) {
	type recorded struct {
		Plist   string
		Loaded  bool
		Texture *struct {
			Path          string
			Width, Height int
			PixelFormat   string `json:"pixel_format"`
			Bytes         int64
		}
	}
	for _, r := range sharedtest.Lines[recorded](t, sharedtest.Path(t, "engine", "frames.jsonl")) {
		if r.Texture == nil {
			continue
		}
		input := r.Plist
		if !r.Loaded { // no atlas, though the engine loads the image of the same name
			input = r.Texture.Path
		}
		var stdout, stderr bytes.Buffer
		var got memory.Report
		run([]string{"mem", "--device", "desktop", "--json", sharedtest.Path(t, input)}, nil, &stdout, &stderr)
		if err := json.Unmarshal(stdout.Bytes(), &got); err != nil || len(got.Textures) != 1 {
			t.Errorf("%s: %v: %s", r.Plist, err, &stderr)
			continue
		}
		if page, want := got.Textures[0], r.Texture; !files.Same(page.Path, sharedtest.Path(t, want.Path)) ||
			page.Width != want.Width || page.Height != want.Height || page.PixelFormat != want.PixelFormat || page.EngineBytes != want.Bytes {
			t.Errorf("%s: got %+v, want %+v", r.Plist, page, *want)
		}
	}
}

// BenchmarkMem runs mem on a tree, and decodes the tree's textures on all cores, in turn.
func BenchmarkMem(b *testing.B) {
	b.Run("demo-100-times", func(b *testing.B) {
		tree := b.TempDir()
		for i := range 100 {
			if err := os.CopyFS(filepath.Join(tree, fmt.Sprint(i)), os.DirFS(sharedtest.Root(b, "testdata", "demo", "res"))); err != nil {
				b.Fatal(err)
			}
		}
		benchmarkMem(b, tree)
	})
	b.Run("real-games", func(b *testing.B) { benchmarkMem(b, sharedtest.Path(b, "corpus")) })
}

func benchmarkMem(b *testing.B, tree string) {
	var pricing, decoding time.Duration
	for b.Loop() {
		start := time.Now()
		var stdout bytes.Buffer
		if run([]string{"mem", tree}, nil, &stdout, io.Discard); stdout.Len() == 0 {
			b.Fatal("mem priced nothing")
		}
		pricing += time.Since(start)

		start = time.Now()
		found := new(game.Game).Select([]string{tree}, texture.HasExtension).Files
		parallel.Each(len(found), func(i int) { _, _ = texture.Decode(found[i].Path, texture.Key{}) })
		decoding += time.Since(start)
	}
	b.ReportMetric(float64(pricing)/float64(b.N), "ns/op")
	b.ReportMetric(decoding.Seconds()/pricing.Seconds(), "x-decoding-speed")
}

func TestMemSumsUpALargeGame(t *testing.T) {
	const folders = 120
	tree := t.TempDir()
	for i := range folders {
		dir := filepath.Join(tree, fmt.Sprint("part", i%3), fmt.Sprint(i))
		for _, name := range []string{"sky.jpg", "menu.plist"} { // one earns advice, and the other lacks its texture
			data := sharedtest.Value(os.ReadFile(sharedtest.Root(t, "testdata", "demo", "res", name)))
			sharedtest.Must(t, os.MkdirAll(dir, 0o777))
			sharedtest.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
		}
	}
	mem := func(flags ...string) string {
		var screen bytes.Buffer
		run(append([]string{"mem", tree}, flags...), nil, &screen, &screen)
		return screen.String()
	}
	empty := filepath.Join(t.TempDir(), "empty.json")
	sharedtest.Must(t, os.WriteFile(empty, []byte(`{"version": 1, "textures": [], "totalBytes": 0}`), 0o666))
	screen := mem("--baseline", empty, "--budget", "1M")
	if strings.Count(screen, "\n") > 100 || !regexp.MustCompile(`(?s)more messages.*part2/\*\* +40 +35.2 MiB.*--all.*105.5 MiB in 120`).MatchString(screen) {
		t.Errorf("the first screen is:\n%s", screen)
	}
	for _, flag := range []string{"--all", "--json"} {
		if all := mem(flag); strings.Count(all, "is missing") != folders || strings.Count(all, "held at 32 bits") != folders {
			t.Errorf("%s leaves something out:\n%s", flag, all)
		}
	}
}
