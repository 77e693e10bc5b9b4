package memory

import (
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
)

// Comparison is a report set against a baseline.
type Comparison struct {
	Path        string `json:"path"`
	TotalBytes  int64  `json:"totalBytes"` // the baseline's
	GrowthBytes int64  `json:"growthBytes"`
	// MendedBytes is the growth from textures that the baseline left unpriced. It is allowed on top.
	MendedBytes  int64    `json:"mendedBytes,omitempty"`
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
	before, key := b.report.Textures, byPath
	if r.Dump == nil && !sharePaths(before, r.Textures) { // another checkout
		if key = byRelativePath; b.report.Root == "" {
			before = withRelativePaths(before, r.Textures)
		}
	}
	// A name has several textures only if two installs of an app are in one list.
	earlier := map[string][]Texture{}
	for _, t := range before {
		earlier[key(t)] = append(earlier[key(t)], t)
	}
	for _, t := range r.Textures {
		var old Texture
		name := key(t)
		known := len(earlier[name]) > 0
		if known {
			old, earlier[name] = earlier[name][0], earlier[name][1:]
		}
		switch {
		case !known:
			c.add("added", t.Path, old, t)
			if r.mends(t, b) {
				c.MendedBytes += t.Bytes
			}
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
	c.Exceeded = c.AllowedBytes != nil && c.GrowthBytes-c.MendedBytes > *c.AllowedBytes
	r.Baseline = c
	if b.report.settings() != r.settings() {
		r.doubt(allowance.limited(), diag.Errorf(b.path, 0, "it is for %s, and this run is for %s", b.report.settings(), r.settings()).
			WithFix("price both with the same settings"))
	}
	if b.report.Incomplete {
		r.doubt(allowance.limited(), diag.Errorf(b.path, 0, "it comes from a run that could not price all of its input").
			WithFix("save it again from a run without errors"))
	}
}

// mends reports whether the baseline left a texture unpriced, under its own path or that of a plist.
func (r *Report) mends(t Texture, b *Baseline) bool {
	unpriced := func(path string) bool { return slices.Contains(b.report.Unpriced, r.fromRoot(path)) }
	return t.Stored != nil && len(b.report.Unpriced) > 0 && (unpriced(t.Path) || slices.ContainsFunc(t.Plists, unpriced))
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
