package diff

import (
	"fmt"
	"strings"

	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// A Kind is a kind of difference.
type Kind string

// The kinds of difference.
const (
	Removed Kind = "removed"
	Renamed Kind = "renamed"
	Changed Kind = "changed"
	Added   Kind = "added"
	Trimmed Kind = "trimmed"
	Turned  Kind = "turned"
)

// An Entry is one difference, in words.
type Entry struct {
	Frame
	Kind   Kind
	Place  string // the frame's atlas, or empty if there is only one
	Detail string
}

// Entries lists the differences, those that can break a game first.
func (r *Report) Entries() (list []Entry) {
	add := func(f Frame, kind Kind, detail string) { list = append(list, r.entry(f, kind, detail)) }
	for _, f := range r.Removed {
		add(f, Removed, size(f.pair.before.size).dimensions())
	}
	for _, f := range r.Renamed {
		add(f.Frame, Renamed, "was "+f.From)
	}
	for _, f := range r.Changed {
		add(f.Frame, Changed, f.detail())
	}
	for _, f := range r.Added {
		add(f, Added, size(f.pair.after.size).dimensions())
	}
	return list
}

// Reshaped lists the frames that were trimmed or turned otherwise.
func (r *Report) Reshaped() (list []Entry) {
	box := func(b [4]float32) string { return fmt.Sprintf("%gx%g at (%g, %g)", b[2], b[3], b[0], b[1]) }
	for _, f := range r.Trimmed {
		list = append(list, r.entry(f.Frame, Trimmed, box(f.Before)+" to "+box(f.After)))
	}
	for _, f := range r.Turned {
		detail := "now upright"
		if f.Rotated {
			detail = "now rotated"
		}
		list = append(list, r.entry(f.Frame, Turned, detail))
	}
	return list
}

func (r *Report) entry(f Frame, kind Kind, detail string) Entry {
	e := Entry{Frame: f, Kind: kind, Detail: detail}
	if len(r.Atlases) > 1 {
		e.Place = f.Atlas
	}
	return e
}

func (c Change) detail() string {
	var parts []string
	if c.Pixels > 0 {
		parts = append(parts, fmt.Sprintf("%s, by up to %d of 255", plain.Count(c.Pixels, "pixel"), c.Largest))
	}
	if c.SourceSize != nil {
		parts = append(parts, fmt.Sprintf("size %s to %s", c.SourceSize.Before.dimensions(), c.SourceSize.After.dimensions()))
	}
	if c.Shift != nil {
		parts = append(parts, "shifted by "+c.Shift.coordinates())
	}
	if c.Anchor != nil {
		parts = append(parts, fmt.Sprintf("anchor %s to %s", c.Anchor.Before.coordinates(), c.Anchor.After.coordinates()))
	}
	if c.Mesh {
		parts = append(parts, "mesh "+c.meshChange())
	}
	return strings.Join(parts, "; ")
}

func (c Change) meshChange() string {
	switch {
	case !c.pair.before.meshed:
		return "added"
	case !c.pair.after.meshed:
		return "removed"
	}
	return "changed"
}

func (v *Vector) dimensions() string { return fmt.Sprintf("%gx%g", v[0], v[1]) }

func (v *Vector) coordinates() string {
	if v == nil {
		return "none"
	}
	return fmt.Sprintf("(%g, %g)", v[0], v[1])
}

// Summary counts the frames of each kind. It names what was not compared, since a pull request shows no errors.
func (r *Report) Summary() string {
	if r.Unreadable > 0 {
		return fmt.Sprintf("%s Not compared: %s that could not be read.", r.counts(), plain.Count(r.Unreadable, "plist"))
	}
	return r.counts()
}

func (r *Report) counts() string {
	if !r.Differs {
		return "No difference in " + plain.Count(r.Same, "frame") + "."
	}
	reshaped := map[pair]bool{}
	for _, e := range r.Reshaped() {
		if r.comparer.Strict && e.pair.before.name == e.Name { // a renamed frame is counted as that
			reshaped[e.pair] = true
		}
	}
	var parts []string
	for _, part := range []struct {
		kind Kind
		n    int
	}{{Removed, len(r.Removed)}, {Renamed, len(r.Renamed)}, {Changed, len(r.Changed)}, {Added, len(r.Added)}, {"trimmed or turned", len(reshaped)}, {"the same", r.Same - len(reshaped)}} {
		if part.n > 0 {
			parts = append(parts, plain.Number(part.n)+" "+string(part.kind))
		}
	}
	return "Frames: " + strings.Join(parts, ", ") + "."
}

func (m Memory) String() string {
	before, after := bytesize.Size(m.BeforeBytes), bytesize.Size(m.AfterBytes)
	if before == after {
		return fmt.Sprintf("Memory for %s: %v, as before.", m.Engine.Title(), after)
	}
	growth := (after - before).Signed()
	if before > 0 {
		growth += fmt.Sprintf(", %+.1f%%", 100*float64(after-before)/float64(before))
	}
	return fmt.Sprintf("Memory for %s: %v to %v (%s).", m.Engine.Title(), before, after, growth)
}
