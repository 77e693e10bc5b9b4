package ledger

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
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
		Version       int            `json:"version"`
		Device        string         `json:"device"`
		DefaultFormat string         `json:"defaultFormat"`
		TotalBytes    *int64         `json:"totalBytes"`
		Incomplete    bool           `json:"incomplete"`
		Textures      []savedTexture `json:"textures"`
	}
	err := plain.Unmarshal(files.Text(data), &saved)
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
	b.ledger.Device, b.ledger.DefaultFormat, b.ledger.Incomplete = saved.Device, saved.DefaultFormat, saved.Incomplete
	if b.ledger.TotalBytes != *saved.TotalBytes {
		return fmt.Errorf("its textures add up to %d bytes, but its totalBytes is %d", b.ledger.TotalBytes, *saved.TotalBytes)
	}
	return nil
}

// savedTexture is checked as it is read, so that a list of anything else takes no memory.
type savedTexture struct {
	Path        string `json:"path"`
	PixelFormat string `json:"pixelFormat"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	Bytes       int64  `json:"bytes"`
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
