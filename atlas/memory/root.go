package memory

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
)

// rootOf is the folder that holds all the arguments, spelled as they are.
func rootOf(selected *game.Selection) string {
	base := selected.Base()
	if rel, _ := files.Below(".", base); rel != "" && !filepath.IsAbs(selected.Files[0].Path) {
		return rel
	}
	return files.Slash(base)
}

// fromRoot spells a path so that it is the same in every checkout.
func (r *Report) fromRoot(path string) string {
	if rel, _ := files.Below(r.Root, path); rel != "" {
		return rel
	}
	return path // on another drive
}

// installFolder is the name that iOS gives an app's folders anew with each install.
var installFolder = regexp.MustCompile(`/Application/[0-9A-F-]{36}/`)

func byPath(t Texture) string { return installFolder.ReplaceAllString(t.Path, "/Application/*/") }

func byRelativePath(t Texture) string { return t.RelativePath }

// sharePaths reports whether two runs spell any texture alike, as runs in one checkout do whatever their roots.
func sharePaths(before, after []Texture) bool {
	paths := make(map[string]bool, len(before))
	for _, t := range before {
		paths[t.Path] = true
	}
	return slices.ContainsFunc(after, func(t Texture) bool { return paths[t.Path] })
}

// withRelativePaths migrates the textures of a baseline that was saved without a root. Its
// root is taken to be what stands before the longest relative path that both runs have.
func withRelativePaths(before, after []Texture) []Texture {
	current := make(map[string]bool, len(after))
	for _, t := range after {
		current[t.RelativePath] = true
	}
	var root, longest string
	for _, t := range before {
		for tail, more := t.Path, true; more && len(tail) > len(longest); _, tail, more = strings.Cut(tail, "/") {
			if current[tail] {
				root, longest = strings.TrimSuffix(t.Path, tail), tail
			}
		}
	}
	migrated := slices.Clone(before)
	for i, t := range migrated {
		migrated[i].RelativePath = strings.TrimPrefix(t.Path, root)
	}
	return migrated
}
