package memory

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// Baseline is the report of an earlier run.
type Baseline struct {
	path   string
	report Report
}

// ReadBaseline reads what an earlier run printed as JSON.
func ReadBaseline(path string) (*Baseline, error) {
	data, err := files.Read(path, limit.DocumentBytes)
	if err != nil {
		return nil, err
	}
	b := &Baseline{path: path}
	if err := b.parse(data); err != nil {
		return nil, diag.At(path, 0, err).WithFix("save a baseline as the JSON of atlas mem").WithOption("json")
	}
	return b, nil
}

func (b *Baseline) parse(data []byte) error {
	var saved struct {
		Report
		TotalBytes *int64         `json:"totalBytes"`
		Textures   []savedTexture `json:"textures"`
		// A comparison needs none of these, so they take no memory.
		Folders  skipped `json:"folders"`
		Baseline skipped `json:"baseline"`
	}
	text := files.Text(data)
	err := json.Unmarshal(text, &saved)
	switch {
	case saved.Version > version:
		return fmt.Errorf("it has version %d, and this atlas reads up to %d", saved.Version, version)
	case err != nil:
		return diag.FromJSON(err, text, "a baseline")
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
		textures[i] = Texture{Path: t.Path, RelativePath: t.RelativePath, Width: t.Width, Height: t.Height, PixelFormat: t.PixelFormat, Bytes: t.Bytes}
	}
	b.report = saved.Report // the first release names no engine, and priced for the default one
	b.report.Textures, b.report.TotalBytes = textures, newReport(textures).TotalBytes
	if b.report.TotalBytes != *saved.TotalBytes {
		return fmt.Errorf("its textures add up to %d bytes, but its totalBytes is %d", b.report.TotalBytes, *saved.TotalBytes)
	}
	return nil
}

// savedTexture is checked as it is read, so that a list of anything else takes no memory.
type savedTexture struct {
	Path         string `json:"path"`
	RelativePath string `json:"relativePath"`
	PixelFormat  string `json:"pixelFormat"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Bytes        int64  `json:"bytes"`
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

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }
