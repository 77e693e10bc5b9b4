// Package scene reads scene files, which describe a tree of sprites in JSON,
// and builds them in a [runtime.Director].
package scene

import (
	"encoding/hex"
	"image"
	"image/color"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime"
)

// newestVersion is that of the format. A file without one is version 1.
const newestVersion = 1

// The seconds that each frame of an animation lasts.
const (
	DefaultDelay = 0.12
	MinDelay     = 0.001
	MaxDelay     = 60
)

// Scene is what to load and what to draw. Its paths are ready to open: those
// of a file have been joined to the file's folder.
type Scene struct {
	Path       string // for messages
	Size       image.Point
	Background color.RGBA // the clear colour, as written
	Plists     []Plist
	Nodes      []*Node
}

// Plist is an atlas that a scene loads.
type Plist struct {
	Path string
	Line int
}

// Node is a node, or a sprite if it has a Frame, an Image or an Animation.
type Node struct {
	Line  int
	Name  string // only a label
	Frame string // a frame's name or alias
	Image string // a texture's path
	// Earlier lists what the sprite showed before, beginning with what it was made from.
	Earlier   []Picture
	NineSlice *runtime.NineSlice
	runtime.Props
	Repeat    *Repeat
	Animation *Animation
	Children  []*Node
}

// Picture is a frame or an image. With neither, it is that of an empty sprite.
type Picture struct{ Frame, Image string }

// Repeat makes Count siblings of a node, each with its children. Copy i is
// moved by i mod Columns steps in x, and i div Columns steps in y.
type Repeat struct {
	Count   int
	Columns int // zero puts all in one row
	Step    runtime.Vec
}

// Animation shows frames in turn.
type Animation struct {
	Frames []string // names, or globs that stand for their matches in natural order
	Delay  float64  // seconds for each frame
	Loops  int      // zero is for ever
}

// Target returns the framebuffer that the scene asks for.
func (s *Scene) Target() runtime.Target {
	return runtime.Target{Width: s.Size.X, Height: s.Size.Y, Background: s.Background}
}

// ParseColor reads #rrggbbaa, or #rrggbb for an opaque colour. The bytes stay
// as written: nothing is premultiplied.
func ParseColor(text string) (color.RGBA, error) {
	channels, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(channels) != 3 && len(channels) != 4 {
		return color.RGBA{}, diag.Errorf("", 0, "%.40q is not a colour", text).WithFix("write it like #304050, or #30405080 with alpha")
	}
	channels = append(channels, 0xff)
	return color.RGBA{R: channels[0], G: channels[1], B: channels[2], A: channels[3]}, nil
}
