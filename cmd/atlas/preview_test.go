package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

// TestGeneratedPreviewPictures keeps the pictures of docs/preview.md true, or redraws them under -update.
func TestGeneratedPreviewPictures(t *testing.T) {
	for name, args := range map[string][]string{
		"sheet.png":    {"res/hero.plist"},
		"page.png":     {"res/hero.plist", "--page", "--scale", "1"},
		"overdraw.png": {"scene.json", "--overdraw"},
	} {
		path := sharedtest.Root(t, "docs", "images", name)
		args = append([]string{"preview", sharedtest.Root(t, "testdata", "demo", args[0]), "--backend", "software"}, args[1:]...)
		if *update {
			args = append(args, "-o", path)
		} else {
			args = append(args, "--expect", path, "--tolerance", "0", "--diff", filepath.Join(t.TempDir(), name))
		}
		var printed strings.Builder
		if run(args, nil, &printed, &printed) != exitFine {
			t.Errorf("docs/images/%s is stale; run make docs\n%s", name, &printed)
		}
	}
}
