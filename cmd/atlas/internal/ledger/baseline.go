package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// Baseline is the ledger of an earlier run.
type Baseline struct {
	path   string
	ledger Ledger
}

// ReadBaseline reads what an earlier run printed as JSON.
func ReadBaseline(path string) (*Baseline, error) {
	data, err := files.Read(path, limit.DocumentBytes)
	if err != nil {
		return nil, err
	}
	b := &Baseline{path: path}
	if err := b.parse(data); err != nil {
		return nil, fmt.Errorf("%s: %w; save a baseline with: atlas mem PATH... --json > %[1]s", path, err)
	}
	return b, nil
}

func (b *Baseline) parse(data []byte) error {
	var saved struct {
		Version               int
		Device, DefaultFormat string
		TotalBytes            *int64
		Textures              []savedTexture
	}
	err := json.Unmarshal(files.Text(data), &saved)
	switch {
	case saved.Version > report.Version:
		return fmt.Errorf("it has version %d, and this atlas reads up to %d", saved.Version, report.Version)
	case err != nil:
		return fmt.Errorf("it is not the JSON of atlas mem: %w", err)
	case saved.Version < 1 || saved.TotalBytes == nil || saved.Textures == nil:
		return errors.New("it is not the JSON of atlas mem, which has version, textures and totalBytes")
	}
	textures := make([]Texture, len(saved.Textures))
	listed := map[string]bool{}
	for i, t := range saved.Textures {
		if listed[t.Path] {
			return fmt.Errorf("it lists %s twice", t.Path)
		}
		listed[t.Path] = true
		textures[i] = Texture{Path: t.Path, Width: t.Width, Height: t.Height, PixelFormat: t.PixelFormat, Bytes: t.Bytes}
	}
	b.ledger = *newLedger(textures, nil)
	b.ledger.Device, b.ledger.DefaultFormat = saved.Device, saved.DefaultFormat
	if b.ledger.TotalBytes != *saved.TotalBytes {
		return fmt.Errorf("its textures add up to %d bytes, but its totalBytes is %d", b.ledger.TotalBytes, *saved.TotalBytes)
	}
	return nil
}

// savedTexture is checked as it is read, so that a list of anything else takes no memory.
type savedTexture struct {
	Path, PixelFormat string
	Width, Height     int
	Bytes             int64
}

func (t *savedTexture) UnmarshalJSON(data []byte) error {
	type fields savedTexture
	if err := json.Unmarshal(data, (*fields)(t)); err != nil {
		return err
	}
	if t.Path == "" || t.Bytes < 0 || t.Bytes > 1<<43 {
		return errors.New("a texture lacks its path or its bytes")
	}
	return nil
}

// Comparison is a ledger set against a baseline.
type Comparison struct {
	Path         string   `json:"path"`
	TotalBytes   int64    `json:"totalBytes"` // the baseline's
	GrowthBytes  int64    `json:"growthBytes"`
	AllowedBytes *int64   `json:"allowedBytes,omitempty"`
	Exceeded     bool     `json:"exceeded"`
	Changes      []Change `json:"changes"` // the greatest growth first

	settings string
}

// Change is a texture whose cost is not what it was.
type Change struct {
	Path        string `json:"path"`
	Kind        string `json:"kind"` // grew, shrank, added or removed
	BeforeBytes int64  `json:"beforeBytes"`
	AfterBytes  int64  `json:"afterBytes"`

	before, after string // its size and format
}

// Compare finds what has changed since the baseline.
func (l *Ledger) Compare(b *Baseline, allowance Allowance) {
	c := &Comparison{
		Path: b.path, TotalBytes: b.ledger.TotalBytes, GrowthBytes: l.TotalBytes - b.ledger.TotalBytes,
		AllowedBytes: allowance.over(b.ledger.TotalBytes), Changes: []Change{}, settings: b.ledger.settings(),
	}
	c.Exceeded = c.AllowedBytes != nil && c.GrowthBytes > *c.AllowedBytes
	oldRoot, newRoot := roots(b.ledger.Textures, l.Textures)
	earlier := map[string]Texture{}
	for _, t := range b.ledger.Textures {
		earlier[newRoot+strings.TrimPrefix(t.Path, oldRoot)] = t
	}
	for _, t := range l.Textures {
		old, known := earlier[t.Path]
		delete(earlier, t.Path)
		switch {
		case !known:
			c.add("added", t.Path, old, t)
		case t.Bytes > old.Bytes:
			c.add("grew", t.Path, old, t)
		case t.Bytes < old.Bytes:
			c.add("shrank", t.Path, old, t)
		}
	}
	for path, old := range earlier {
		c.add("removed", path, old, Texture{})
	}
	largestFirst(c.Changes, func(change Change) (int64, string) { return change.AfterBytes - change.BeforeBytes, change.Path })
	l.Baseline = c
}

func (c *Comparison) add(kind, path string, before, after Texture) {
	describe := func(t Texture) string {
		if t.Path == "" {
			return ""
		}
		return report.Dimensions(t.Width, t.Height) + " " + t.PixelFormat
	}
	c.Changes = append(c.Changes, Change{
		Path: path, Kind: kind, BeforeBytes: before.Bytes, AfterBytes: after.Bytes, before: describe(before), after: describe(after),
	})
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
