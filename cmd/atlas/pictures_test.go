package main

import (
	"bytes"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
	"github.com/atlas/atlas/runtime/software"
)

// checkGeneratedPicture keeps a picture of the manual true, or redraws it under -update.
func checkGeneratedPicture(t *testing.T, name string, want *image.NRGBA) {
	t.Helper()
	path := sharedtest.Root(t, "docs", "images", name)
	if *update {
		if err := files.Write(path, func(w io.Writer) error { return picture.WritePNG(w, want) }); err != nil {
			t.Fatal(err)
		}
	}
	shown, err := imaging.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(imaging.Clone(shown).Pix, want.Pix) {
		t.Errorf("docs/images/%s is stale; run make docs", name)
	}
}

func TestGeneratedPreviews(t *testing.T) {
	demo := sharedtest.Root(t, "testdata", "demo")
	scene, hero := filepath.Join(demo, "scene.json"), filepath.Join(demo, "res", "hero.plist")
	for name, args := range map[string][]string{
		"demo.png":     {scene},
		"overdraw.png": {scene, "--overdraw"},
		"sheet.png":    {hero},
		"page.png":     {hero, "--page", "--scale", "1"},
	} {
		drawn := filepath.Join(t.TempDir(), name)
		if code := run(append([]string{"preview", "--backend", "software", "-o", drawn}, args...), nil, io.Discard, os.Stderr); code != exitFine {
			t.Fatalf("%s: exit code %d", name, code)
		}
		img, err := imaging.Open(drawn)
		sharedtest.Must(t, err)
		checkGeneratedPicture(t, name, imaging.Clone(img))
	}
}

func TestGeneratedDiffPicture(t *testing.T) {
	res, dir := sharedtest.Root(t, "testdata", "demo", "res"), t.TempDir()
	before, after, drawn := filepath.Join(res, "hero.plist"), filepath.Join(dir, "hero.plist"), filepath.Join(dir, "diff.png")
	text, err := os.ReadFile(before)
	sharedtest.Must(t, err)
	edit := strings.NewReplacer("heart.png", "life.png", "run_4.png", "run_5.png", "run_5.png", "run_4.png")
	sharedtest.Must(t, os.WriteFile(after, []byte(edit.Replace(string(text))), 0o666))
	if code := run([]string{"diff", before, after, "--search-path", res, "-o", drawn}, nil, io.Discard, os.Stderr); code != exitFailed {
		t.Fatalf("exit code %d", code)
	}
	img, err := imaging.Open(drawn)
	sharedtest.Must(t, err)
	checkGeneratedPicture(t, "diff.png", imaging.Clone(img))
}

func TestGeneratedBlurPicture(t *testing.T) {
	s, err := scene.ReadFile(sharedtest.Root(t, "testdata", "blur", "scene.json"))
	sharedtest.Must(t, err)
	panel := func(caption string, blur runtime.Blur) picture.Panel {
		for _, node := range s.Nodes {
			node.Blur = &blur
		}
		canvas := software.New()
		engine := runtime.New(runtime.Config{Backend: canvas})
		_, err := s.Build(engine)
		sharedtest.Must(t, err)
		_, err = engine.Step(s.Target())
		sharedtest.Must(t, err)
		frame, err := canvas.Picture()
		sharedtest.Must(t, err)
		return picture.Panel{Caption: caption, Image: imaging.Clone(frame)}
	}
	drawn := picture.SideBySide(
		panel("no blur", runtime.Blur{}),
		panel("the engine's: --blur 10 --blur-samples 7", runtime.Blur{Radius: 10, Samples: 7}),
		panel("clean: --blur 10", runtime.Blur{Radius: 10}))

	checkGeneratedPicture(t, "blur.png", drawn)
}
