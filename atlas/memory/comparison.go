package memory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
)

// Comparison is a report set against a baseline.
type Comparison struct {
	Path         string   `json:"path"`
	TotalBytes   int64    `json:"totalBytes"` // the baseline's
	GrowthBytes  int64    `json:"growthBytes"`
	AllowedBytes *int64   `json:"allowedBytes,omitempty"`
	Exceeded     bool     `json:"exceeded"`
	Changes      []Change `json:"changes"` // the greatest growth first
}

// Change is a texture whose cost is not what it was.
type Change struct {
	Path        string `json:"path"`
	Kind        string `json:"kind"` // grew, shrank, added or removed
	BeforeBytes int64  `json:"beforeBytes"`
	AfterBytes  int64  `json:"afterBytes"`

	Before, After string `json:"-"` // its size and format
}

// compare finds what has changed since the baseline.
func (r *Report) compare(b *Baseline, allowance Allowance) {
	c := &Comparison{
		Path: b.path, TotalBytes: b.report.TotalBytes, GrowthBytes: r.TotalBytes - b.report.TotalBytes,
		AllowedBytes: allowance.over(b.report.TotalBytes), Changes: []Change{},
	}
	c.Exceeded = c.AllowedBytes != nil && c.GrowthBytes > *c.AllowedBytes
	oldRoot, newRoot := roots(b.report.files(), r.files())
	// A name has several textures only if two installs of an app are in one list.
	earlier := map[string][]Texture{}
	for _, t := range b.report.Textures {
		if rest, below := strings.CutPrefix(t.Path, oldRoot); below {
			t.Path = newRoot + rest
		}
		earlier[anyInstall(t.Path)] = append(earlier[anyInstall(t.Path)], t)
	}
	for _, t := range r.Textures {
		var old Texture
		name := anyInstall(t.Path)
		known := len(earlier[name]) > 0
		if known {
			old, earlier[name] = earlier[name][0], earlier[name][1:]
		}
		switch {
		case !known:
			c.add("added", t.Path, old, t)
		case t.Bytes > old.Bytes:
			c.add("grew", t.Path, old, t)
		case t.Bytes < old.Bytes:
			c.add("shrank", t.Path, old, t)
		}
	}
	for _, gone := range earlier {
		for _, old := range gone {
			c.add("removed", old.Path, old, Texture{})
		}
	}
	largestFirst(c.Changes, func(change Change) (int64, string) { return change.AfterBytes - change.BeforeBytes, change.Path })
	r.Baseline = c
	if b.report.settings() != r.settings() {
		r.Warnings = append(r.Warnings, diag.Warningf(b.path, 0, "it is for %s, and this run is for %s", b.report.settings(), r.settings()))
	}
	if b.report.Incomplete {
		r.Warnings = append(r.Warnings, diag.Warningf(b.path, 0, "it comes from a run that could not price all of its input"))
	}
}

func (c *Comparison) add(kind, path string, before, after Texture) {
	describe := func(t Texture) string {
		if t.Path == "" {
			return ""
		}
		return fmt.Sprintf("%dx%d %s", t.Width, t.Height, t.PixelFormat)
	}
	c.Changes = append(c.Changes, Change{
		Path: path, Kind: kind, BeforeBytes: before.Bytes, AfterBytes: after.Bytes, Before: describe(before), After: describe(after),
	})
}

// installFolder is the name that iOS gives an app's folders anew with each install.
var installFolder = regexp.MustCompile(`/Application/[0-9A-F-]{36}/`)

func anyInstall(path string) string { return installFolder.ReplaceAllString(path, "/Application/*/") }

// files leaves out the engine's own textures, whose keys are the same in every dump.
func (r *Report) files() []Texture {
	return slices.DeleteFunc(slices.Clone(r.Textures), func(t Texture) bool { return strings.HasPrefix(t.Path, "/cc_") })
}

// roots finds the folders to leave out of the two runs' paths so that the most
// of them match, since CI often prices two checkouts side by side. They are
// empty if any path matches as it is.
func roots(before, after []Texture) (oldRoot, newRoot string) {
	most := 0
	for _, old := range commonFolders(before) {
		names := map[string]bool{}
		for _, t := range before {
			names[t.Path[len(old):]] = true
		}
		for _, current := range commonFolders(after) {
			matches := 0
			for _, t := range after {
				if names[t.Path[len(current):]] {
					matches++
				}
			}
			if matches > 0 && old == "" && current == "" {
				return "", ""
			}
			if matches > most {
				most, oldRoot, newRoot = matches, old, current
			}
		}
	}
	return oldRoot, newRoot
}

// commonFolders lists the prefixes of whole folders that all paths have, the empty one first.
func commonFolders(textures []Texture) []string {
	const deepest = 32
	prefixes := []string{""}
	for len(textures) > 0 && len(prefixes) < deepest {
		last := prefixes[len(prefixes)-1]
		folder, _, more := strings.Cut(textures[0].Path[len(last):], "/")
		for _, t := range textures {
			more = more && strings.HasPrefix(t.Path, last+folder+"/")
		}
		if !more {
			break
		}
		prefixes = append(prefixes, last+folder+"/")
	}
	return prefixes
}
