package plistfmt

import (
	"fmt"
	"math"
	"slices"

	"github.com/atlas/atlas/internal/plain"
)

// ConvertError is a frame that a format cannot hold.
type ConvertError struct {
	Format  int
	Feature string // such as "rotation"
	Frame   string // the first frame that has it
	Line    int
	Frames  int // how many have it
}

func (e *ConvertError) Error() string {
	return fmt.Sprintf("format %d cannot hold the %s of frame %q%s", e.Format, e.Feature, e.Frame, plain.AndMore(max(e.Frames-1, 0)))
}

// features is what some formats cannot hold.
var features = []struct {
	name  string
	since int // the lowest format that holds it
	in    func(*Frame) bool
}{
	{"polygon mesh", 3, isPolygon},
	{"anchor", 3, func(f *Frame) bool { return f.Anchor != nil }},
	{"rotation", 2, func(f *Frame) bool { return f.Rotated }},
	{"fractional or negative source size", 1, func(f *Frame) bool {
		natural := func(side float32) bool { return side >= 0 && side <= math.MaxInt16<<8 && side == float32(int(side)) }
		return !natural(f.SourceSize.W) || !natural(f.SourceSize.H)
	}},
}

// Convert returns a sheet in another format that gives a game the same frames.
// Below format 3, each alias becomes a frame of its own. What the format cannot
// hold is refused with a [*ConvertError].
func (s *Sheet) Convert(format int) (*Sheet, error) {
	if format < 0 || format > MaxFormat {
		return nil, fmt.Errorf("there is no plist format %d; choose 0, 1, 2 or 3", format)
	}
	for _, feature := range features {
		refusal := ConvertError{Format: format, Feature: feature.name}
		for i := range slices.Backward(s.Frames) {
			if frame := &s.Frames[i]; format < feature.since && feature.in(frame) {
				refusal.Frame, refusal.Line = frame.Name, frame.Line
				refusal.Frames++
			}
		}
		if refusal.Frames > 0 {
			return nil, &refusal
		}
	}
	converted := *s
	converted.Format, converted.Oddities = format, nil
	if format == 3 {
		converted.Frames = slices.Clone(s.Frames)
	} else {
		converted.Frames = s.aliasesAsFrames()
	}
	return &converted, nil
}

func (s *Sheet) aliasesAsFrames() []Frame {
	unwritten := s.Names()
	frames := make([]Frame, 0, len(unwritten))
	for i, frame := range s.Frames {
		names := append([]string{frame.Name}, frame.Aliases...)
		frame.Aliases = nil
		for _, frame.Name = range names {
			if owner, ok := unwritten[frame.Name]; ok && owner == i {
				delete(unwritten, frame.Name)
				frames = append(frames, frame)
			}
		}
	}
	return frames
}
