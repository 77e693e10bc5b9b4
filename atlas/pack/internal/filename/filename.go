// Package filename turns frame names, which may hold anything, into paths of PNG files
// that stay inside a folder and apart from each other on Linux, macOS and Windows.
package filename

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	extension = ".png"
	// File systems allow 255 bytes a name; the rest is room for a counter and a draft's suffix.
	maxPartBytes = 150
	maxPathBytes = 600
)

// device matches the names that Windows keeps for itself, with any extension.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// Assign returns a relative, slash-separated path for each name. A name that is already a
// safe path keeps it. The result does not depend on the order of the names. No path passes
// through a reserved name.
func Assign(names []string, reserved ...string) []string {
	paths := make([]string, len(names))
	order := make([]int, len(names))
	for i, name := range names {
		paths[i], order[i] = clean(name), i
	}
	changed := func(i int) int {
		if paths[i] == names[i] {
			return 0
		}
		return 1
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(changed(a)-changed(b), strings.Compare(names[a], names[b]))
	})

	t := tree{taken: map[string]bool{}, folders: map[string]string{}, counters: map[string]int{}}
	for _, name := range reserved {
		t.taken[fold(name)] = true
	}
	// A renamed file must not take the place of one that comes later under its own name.
	var clashing []int
	for _, i := range order {
		paths[i] = path.Join(t.folder(path.Dir(paths[i])), path.Base(paths[i]))
		if !t.claim(paths[i]) {
			clashing = append(clashing, i)
		}
	}
	for _, i := range clashing {
		stem := len(paths[i]) - len(extension)
		paths[i] = t.numbered(paths[i][:stem], paths[i][stem:])
	}
	return paths
}

// tree is the paths given out so far, by their folded spelling.
type tree struct {
	taken    map[string]bool
	folders  map[string]string // the spelling in use for each folder asked for
	counters map[string]int
}

func (t tree) claim(p string) bool {
	key := fold(p)
	free := !t.taken[key]
	t.taken[key] = true
	return free
}

func (t tree) numbered(stem, ext string) string {
	for key := fold(stem + ext); ; {
		t.counters[key]++
		if p := stem + "~" + strconv.Itoa(t.counters[key]+1) + ext; t.claim(p) {
			return p
		}
	}
}

// folder returns the folder that stands for dir: one for all its spellings, and never a file.
func (t tree) folder(dir string) string {
	if dir == "." {
		return dir
	}
	key := fold(dir)
	if known, ok := t.folders[key]; ok {
		return known
	}
	p := path.Join(t.folder(path.Dir(dir)), path.Base(dir))
	if !t.claim(p) {
		p = t.numbered(p, "")
	}
	t.folders[key] = p
	return p
}

// fold gives one spelling to all the paths that some file system takes for the same.
func fold(p string) string {
	return norm.NFC.String(cases.Fold().String(strings.ToUpper(norm.NFC.String(p))))
}

func clean(name string) string {
	var parts []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part != "." {
			parts = append(parts, cleanPart(part))
		}
	}
	for len(strings.Join(parts, "/")) > maxPathBytes {
		parts = parts[len(parts)/2:]
	}
	p := cmp.Or(strings.Join(parts, "/"), "_")
	if !strings.EqualFold(path.Ext(p), extension) {
		p += extension
	}
	return p
}

func cleanPart(part string) string {
	if len(part) > maxPartBytes {
		part = strings.ToValidUTF8(part[:maxPartBytes], "")
	}
	part = strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(part))
	// Windows drops trailing dots and spaces, and a leading dot hides a file.
	kept := strings.TrimRight(part, ". ")
	part = kept + strings.Repeat("_", len(part)-len(kept))
	if part == "" || part[0] == '.' || device.MatchString(part) {
		part = "_" + part
	}
	return part
}
