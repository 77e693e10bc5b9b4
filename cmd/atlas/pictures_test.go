package main

import (
	"bytes"
	"image"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/cmd/atlas/internal/picture"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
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
	if !bytes.Equal(picture.Straight(shown).Pix, want.Pix) {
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
		"page.png":     {hero, "--page"},
	} {
		drawn := filepath.Join(t.TempDir(), name)
		if code := run(append([]string{"preview", "--backend", "software", "-o", drawn}, args...), nil, io.Discard, os.Stderr); code != exitFine {
			t.Fatalf("%s: exit code %d", name, code)
		}
		img, err := imaging.Open(drawn)
		sharedtest.Must(t, err)
		checkGeneratedPicture(t, name, picture.Straight(img))
	}
}
