package config

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// buildTable is [build], which has the defaults of every atlas.
type buildTable struct {
	targetKeys
	TPS []string `toml:"tps"`
}

// atlasTable is an [[atlas]].
type atlasTable struct {
	targetKeys
	Name    string   `toml:"name"`
	Sources []string `toml:"sources"`
}

type targetKeys struct {
	packKeys
	Exclude   []game.Pattern      `toml:"exclude"`
	Scales    map[string]float64  `toml:"scales"`
	Platforms map[string]packKeys `toml:"platforms"`
}

// packKeys are the flags of pack. One that a table leaves out is nil, and keeps its value from the table before.
type packKeys struct {
	Output *string `toml:"output"`
	Engine engine  `toml:"engine"`
	Device device  `toml:"device"`

	MaxSize      *pageSize    `toml:"max-size"`
	PowerOfTwo   *bool        `toml:"pot"`
	Square       *bool        `toml:"square"`
	SizeMultiple *int         `toml:"size-multiple"`
	OnePage      *bool        `toml:"one-page"`
	Extrude      *int         `toml:"extrude"`
	Padding      *int         `toml:"padding"`
	NoRotate     *bool        `toml:"no-rotate"`
	NoRotateFor  *[]string    `toml:"no-rotate-for"`
	NoTrim       *bool        `toml:"no-trim"`
	NoTrimFor    *[]string    `toml:"no-trim-for"`
	Polygons     *bool        `toml:"polygons"`
	MaxVertices  *int         `toml:"max-vertices"`
	Prefer       *[]string    `toml:"prefer"`
	Effort       *pack.Effort `toml:"effort"`

	PlistFormat   *int                `toml:"plist-format"`
	TextureFormat *pack.TextureFormat `toml:"texture-format"`
	PixelFormat   *pixelFormat        `toml:"pixel-format"`
	Colors        *int                `toml:"colors"`
	Dither        *bool               `toml:"dither"`
	Premultiply   *bool               `toml:"premultiply"`
	Quality       *int                `toml:"quality"`

	NoExtension   *bool      `toml:"no-extension"`
	Prefix        *string    `toml:"prefix"`
	FolderNames   *bool      `toml:"folder-names"`
	TrimThreshold *int       `toml:"trim-threshold"`
	TrimMargin    *int       `toml:"trim-margin"`
	Crop          *pack.Crop `toml:"crop"`
	Anchor        *[]float32 `toml:"anchor"`
	Animations    *bool      `toml:"animations"`
	FrameRate     *float64   `toml:"fps"`
}

func set[T any](option, key *T) {
	if key != nil {
		*option = *key
	}
}

// target applies the tables in order.
func target(dir string, tables ...packKeys) (t build.Target, err error) {
	o := &t.Options
	var noRotate, noTrim bool
	for _, k := range tables {
		set(&t.Output, k.Output)
		o.Engine.Version, o.Engine.Device = cmp.Or(k.Engine.value, o.Engine.Version), cmp.Or(k.Device.value, o.Engine.Device)
		o.Extrude, o.PlistFormat = cmp.Or(k.Extrude, o.Extrude), cmp.Or(k.PlistFormat, o.PlistFormat)
		set(&o.PowerOfTwo, k.PowerOfTwo)
		set(&o.Square, k.Square)
		set(&o.SizeMultiple, k.SizeMultiple)
		set(&o.OnePage, k.OnePage)
		set(&o.Padding, k.Padding)
		set(&noRotate, k.NoRotate)
		set(&o.NoRotate, k.NoRotateFor)
		set(&noTrim, k.NoTrim)
		set(&o.NoTrim, k.NoTrimFor)
		set(&o.Polygons, k.Polygons)
		set(&o.MaxVertices, k.MaxVertices)
		set(&o.Prefer, k.Prefer)
		set(&o.Effort, k.Effort)
		set(&o.TextureFormat, k.TextureFormat)
		set(&o.Colors, k.Colors)
		set(&o.Dither, k.Dither)
		set(&o.Premultiply, k.Premultiply)
		set(&o.Quality, k.Quality)
		set(&o.NoExtension, k.NoExtension)
		set(&o.Prefix, k.Prefix)
		set(&o.FolderNames, k.FolderNames)
		set(&o.TrimThreshold, k.TrimThreshold)
		set(&o.TrimMargin, k.TrimMargin)
		set(&o.Crop, k.Crop)
		set(&o.Animations, k.Animations)
		set(&o.FrameRate, k.FrameRate)
		if k.MaxSize != nil {
			o.MaxSize = k.MaxSize.value
		}
		if k.PixelFormat != nil {
			if o.PixelFormat = k.PixelFormat.value; o.PixelFormat != 0 && !slices.Contains(texture.WritableFormats(), o.PixelFormat) {
				return t, diag.Errorf("", 0, "atlas does not write %v", o.PixelFormat).WithFix("choose one of %v", texture.WritableFormats())
			}
		}
		if k.Anchor != nil {
			if len(*k.Anchor) != 2 {
				return t, errors.New("an anchor is two numbers, such as [0.5, 0]")
			}
			o.Anchor = &plistfmt.Point{X: (*k.Anchor)[0], Y: (*k.Anchor)[1]}
		}
	}
	if !o.Polygons { // an atlas may turn off what [build] has set up
		o.MaxVertices = 0
	}
	if noRotate {
		o.NoRotate = []string{"*"}
	}
	if noTrim {
		o.NoTrim = []string{"*"}
	}
	if strings.ContainsFunc(t.Output, unicode.IsControl) { // TOML has read the \t of "res\title.plist"
		return t, diag.Errorf("", 0, "the output %q holds a control character", t.Output).WithFix("write paths with forward slashes")
	}
	t.Output, o.Prefer = resolve(dir, t.Output), resolveAll(dir, o.Prefer)
	return t, nil
}

// project has a target for each scale and platform of each atlas.
func (f *file) project(path string) (*build.Project, error) {
	dir, shared := filepath.Dir(path), f.Build.targetKeys
	state := files.Slash(filepath.Join(dir, "."+filepath.Base(path)+".state"))
	p := &build.Project{File: path, State: state, TPS: resolveAll(dir, f.Build.TPS)}
	for i, table := range f.Atlases {
		a := build.Atlas{Name: table.name(dir), Sources: resolveAll(dir, table.Sources), Exclude: slices.Concat(shared.Exclude, table.Exclude)}
		if slices.Contains(a.Sources, "") {
			return nil, diag.Errorf(path, 0, "[[atlas]] entry %d has an empty source", i+1).WithFix("name a folder")
		}
		if a.Name == "" {
			return nil, diag.Errorf(path, 0, "[[atlas]] entry %d has no name", i+1).WithFix(`add one, as in name = "hero"`)
		}
		scales := table.Scales
		if scales == nil {
			scales = shared.Scales
		}
		platforms := shared.Platforms
		if table.Platforms != nil && len(table.Platforms) == 0 { // one atlas for all of them
			platforms = nil
		}
		for _, platform := range namesOf(table.Platforms, platforms) {
			if _, known := platforms[platform]; !known && len(platforms) > 0 {
				return nil, diag.Errorf(path, 0, "the atlas %q has a platform %q, and [build.platforms] has not", a.Name, platform).
					WithFix("use %s", plain.List(namesOf(shared.Platforms), "or"))
			}
			for _, scale := range namesOf(scales) {
				t, err := target(dir, shared.packKeys, platforms[platform], table.packKeys, table.Platforms[platform])
				if err != nil {
					return nil, diag.At(path, 0, fmt.Errorf("%s: %w", a.Name, err))
				}
				if t.Scale, t.Platform = scale, platform; len(scales) > 0 {
					t.Options.Scales = []float64{scales[scale]}
				}
				a.Targets = append(a.Targets, t)
			}
		}
		p.Atlases = append(p.Atlases, a)
	}
	return p, nil
}

// name falls back on the name of the output, or of the only source folder.
func (t atlasTable) name(dir string) string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Output != nil && !strings.Contains(*t.Output, "{name}"):
		return strings.Trim(patterns.ReplaceAllString(files.TrimExt(filepath.Base(files.FromWindows(*t.Output))), ""), "-_@. ")
	case len(t.Sources) == 1 && !strings.ContainsAny(t.Sources[0], "*?[{"):
		return filepath.Base(files.Abs(resolve(dir, t.Sources[0])))
	}
	return ""
}

var patterns = regexp.MustCompile(`\{\w*\}`)

// namesOf lists the keys of some tables in order, or one empty name if they have none.
func namesOf[V any](tables ...map[string]V) (names []string) {
	for _, table := range tables {
		names = slices.AppendSeq(names, maps.Keys(table))
	}
	if len(names) == 0 {
		return []string{""}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

type pageSize struct{ value image.Point }

func (s *pageSize) UnmarshalText(text []byte) (err error) {
	s.value, err = pack.ParsePageSize(string(text))
	return err
}
