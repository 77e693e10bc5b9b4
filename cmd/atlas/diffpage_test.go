package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/cmd/atlas/internal/picture"
	"github.com/atlas/atlas/internal/sharedtest"
)

// TestGeneratedDiffPicture keeps the picture of docs/diff.md true, or redraws it under -update.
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
	checkGeneratedPicture(t, "diff.png", picture.Straight(img))
}
