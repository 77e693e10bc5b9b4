package plistfmt

import (
	"math"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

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
// hold is refused with [ErrCannotHold].
func (s *Sheet) Convert(format int) (*Sheet, error) {
	if format < 0 || format > MaxFormat {
		return nil, diag.Errorf("", 0, "there is no plist format %d", format).WithFix("choose 0, 1, 2 or 3")
	}
	for _, feature := range features {
		var having []*Frame
		for i := range s.Frames {
			if format < feature.since && feature.in(&s.Frames[i]) {
				having = append(having, &s.Frames[i])
			}
		}
		if len(having) > 0 {
			return nil, diag.Errorf("", having[0].Line, "format %d cannot hold the %s of frame %q%s",
				format, feature.name, having[0].Name, plain.AndMore(len(having)-1)).Because(ErrCannotHold)
		}
	}
	converted := *s
	converted.Format, converted.Oddities = format, nil
	if format == 3 {
		converted.Frames = slices.Clone(s.Frames)
	} else {
		converted.Frames = s.aliasesAsFrames()
	}
	for i := range converted.Frames { // a key that the old format ignored must not start to count
		f := &converted.Frames[i]
		f.Other = f.Other.without(func(key string) bool {
			k, known := frameKeyIndex[key]
			return known && frameKeys[k].in(format)
		})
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
