package plistfmt

import (
	"slices"

	"github.com/atlas/atlas/internal/limit"
)

// Oddity is something in a plist that the engine passes over in silence, or
// reads otherwise than its author can have meant. Not every oddity does harm.
type Oddity struct {
	Kind  OddityKind
	Line  int
	Frame string // the frame's name, if it is inside one
	Key   string
	Text  string // the value as written, or its type if it has no text
	// ReadAs is what the engine makes of a value of kind Misread, or the tag of a BadNumber.
	ReadAs string
	// FirstLine is where a duplicate first stands.
	FirstLine int
}

// OddityKind says what is odd.
type OddityKind uint8

// The kinds of oddity.
const (
	// MissingKey is a key of the sheet's format that is absent. The engine takes
	// zero or false, except for "aliases", where it crashes.
	MissingKey OddityKind = iota + 1
	// ForeignKey is a frame's key that only another format reads.
	ForeignKey
	// Misread is a number, geometry string, boolean or list of integers that
	// the engine does not read in full.
	Misread
	// WrongType is a scalar where the engine needs a dictionary or an array, or
	// the reverse. A debug build asserts, and a release build may crash.
	WrongType
	// DuplicateFrame is a frame name that stands twice. The later frame wins.
	DuplicateFrame
	// DuplicateKey is any other key that stands twice. The later value wins.
	DuplicateKey
	// UnnamedValue is a value after an empty key or none. It takes the last key read.
	UnnamedValue
	// BareAmpersand is an & that starts no entity. Apple's parser rejects it.
	BareAmpersand
	// StrayText is text between elements, or before them. Apple's parser rejects it.
	StrayText
	// TrailingText is anything after the root element. Every parser of the engine stops before it.
	TrailingText
	// BadNumber is an <integer> or a <real> that holds something else, such as
	// <integer>2.0</integer>. Apple's parser rejects it.
	BadNumber
)

// LostSizes maps the name of each frame that a mistake leaves without pixels onto
// the mistake's line. A frame that says it is 0x0, as packers write a wholly
// transparent image, is not among them.
func (s *Sheet) LostSizes() map[string]int {
	lost := map[string]int{}
	for _, frame := range s.Frames {
		if frame.Rect.W < 0 || frame.Rect.H < 0 {
			lost[frame.Name] = frame.Line
		}
	}
	if len(s.Oddities) == 0 { // as in most sheets, which then need no index of names
		return lost
	}
	names, sizeKeys := s.Names(), []string{"width", "height", "frame", "spriteSize"}
	for _, odd := range slices.Backward(s.Oddities) {
		mistake := odd.Kind == Misread || odd.Kind == WrongType || odd.Kind == MissingKey && slices.Contains(sizeKeys, odd.Key)
		if i, ok := names[odd.Frame]; ok && mistake && s.Frames[i].Footprint().Empty() {
			lost[odd.Frame] = odd.Line
		}
	}
	return lost
}

// Mislabelled reports whether every frame is empty only because it has the keys of another format.
func (s *Sheet) Mislabelled() bool {
	return slices.ContainsFunc(s.Oddities, func(odd Oddity) bool { return odd.Kind == ForeignKey }) &&
		!slices.ContainsFunc(s.Frames, func(f Frame) bool { return f.Size() != Size{} })
}

// KeyLeftOut returns the first key of another format that writing the sheet in that format drops.
func (s *Sheet) KeyLeftOut(format int) (Oddity, bool) {
	for _, odd := range s.Oddities {
		if odd.Kind == ForeignKey && !frameKeys[frameKeyIndex[odd.Key]].keptIn(format) {
			return odd, true
		}
	}
	return Oddity{}, false
}

func appendOddity(oddities []Oddity, odd Oddity) []Oddity {
	if len(oddities) >= limit.PlistOddities {
		return oddities
	}
	return append(oddities, odd)
}
