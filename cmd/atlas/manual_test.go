package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	prompt       = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	localLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func manualPages(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"README*.md", "CHANGELOG.md", "docs/*.md"} {
		paths, _ := filepath.Glob(sharedtest.Root(t, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = string(text)
		}
	}
	if len(pages) == 0 {
		t.Fatal("found no manual")
	}
	return pages
}

// TestManual runs each page's console blocks, in order, in a fresh copy of the
// project's test data, and compares what they print with what the page shows.
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need sh")
	}
	for path, text := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(sharedtest.Root(t, "testdata"))); err != nil {
				t.Fatal(err)
			}
			for _, block := range consoleBlock.FindAllStringSubmatch(text, -1) {
				shown := prompt.Split(block[1], -1)[1:]
				for i, typed := range prompt.FindAllStringSubmatch(block[1], -1) {
					cmd := exec.Command("sh", "-c", typed[1])
					cmd.Dir = dir
					printed, err := cmd.CombinedOutput()
					couldNotRun := cmd.ProcessState.ExitCode() >= exitCouldNotRun && !strings.Contains(shown[i], "error")
					if couldNotRun || !looksLike(string(printed), shown[i]) {
						t.Errorf("$ %s\nprints (%v)\n%sbut the page shows\n%s", typed[1], err, printed, shown[i])
					}
				}
			}
		})
	}
}

// looksLike takes a line of "..." for any lines, and "..." within a line for any text.
func looksLike(printed, shown string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(strings.TrimRight(shown, "\n") + "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*"))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(strings.TrimRight(printed, "\n") + "\n")
}

func TestManualLinks(t *testing.T) {
	pages := manualPages(t)
	for path, text := range pages {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: %s has no heading for #%s", path, target, link[2])
			}
		}
	}
}

// anchors are the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}
