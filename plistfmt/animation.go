package plistfmt

import (
	"cmp"
	"slices"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// AnimationList is a plist for the engine's AnimationCache, in its format 1 or 2.
type AnimationList struct {
	Sheets     []string    // the atlases that the engine loads first, relative to the plist
	Animations []Animation // in file order, with distinct names
}

// Animation is a named run of sprite frames.
type Animation struct {
	Name  string
	Line  int
	Loops int
	Steps []AnimationStep
}

// AnimationStep is one sprite frame of an animation.
type AnimationStep struct {
	Frame   string
	Line    int
	Seconds float32 // how long it shows
}

// ReadAnimations reads the animation plist at path. See [ParseAnimations].
func ReadAnimations(path string) (*AnimationList, error) {
	data, err := files.Read(path, limit.PlistBytes)
	if err != nil {
		return nil, err
	}
	return ParseAnimations(path, data)
}

// ParseAnimations reads an animation plist as CCAnimationCache.cpp does, using
// path only in errors. For those, see [ErrSyntax] and [OtherKind].
func ParseAnimations(path string, data []byte) (*AnimationList, error) {
	plist, _, err := parseTree(path, data)
	if err != nil {
		return nil, err
	}
	animations, properties := plist.nodes.get("animations"), plist.nodes.get("properties")
	if !animations.is(typeDict) {
		return nil, WrongKind(path, kindOf(plist.nodes), KindAnimations)
	}
	var d decoder
	list := &AnimationList{Sheets: d.strings(properties.get("spritesheets"))}
	weighted := d.int(properties.get("format")) == 2
	seen := map[string]bool{}
	for _, dict := range slices.Backward(slices.Collect(animations.members())) {
		if !seen[dict.key()] { // the last of a name wins
			seen[dict.key()] = true
			list.Animations = append(list.Animations, d.readAnimation(dict, weighted))
		}
	}
	slices.Reverse(list.Animations)
	return list, nil
}

// readAnimation reads format 2, where each step has its own weight, or format 1.
func (d *decoder) readAnimation(dict value, weighted bool) Animation {
	animation := Animation{Name: dict.key(), Line: dict.line(), Loops: 1}
	delay := d.float(dict.get("delay"))
	if weighted {
		delay = d.float(dict.get("delayPerUnit"))
		if loops := dict.get("loops"); loops != nil {
			animation.Loops = d.int(loops)
		}
	}
	for member := range d.container(dict.get("frames"), typeArray).members() {
		name, units := member, float32(1)
		if weighted {
			name, units = member.get("spriteframe"), d.float(member.get("delayUnits"))
		}
		step := AnimationStep{Frame: d.string(name), Line: max(member.line(), name.line()), Seconds: delay * units}
		animation.Steps = append(animation.Steps, step)
	}
	return animation
}

// Encode returns the list as a plist in the AnimationCache's format 2.
func (l *AnimationList) Encode() []byte {
	dict, array := func() value { return value{{typ: typeDict}} }, func() value { return value{{typ: typeArray}} }
	number := func(n float32) value { return value{{typ: typeReal, text: formatNumber(n)}} }
	animations, sheets := dict(), array()
	for _, animation := range l.Animations {
		var unit float32 // the first step that takes any time
		frames := array()
		for _, step := range animation.Steps {
			unit = cmp.Or(unit, step.Seconds)
			frames = frames.with("", dict().with("delayUnits", number(step.Seconds/cmp.Or(unit, 1))).with("spriteframe", stringValue(step.Frame)))
		}
		animations = animations.with(animation.Name, dict().with("delayPerUnit", number(unit)).with("frames", frames).with("loops", integerValue(animation.Loops)))
	}
	for _, sheet := range l.Sheets {
		sheets = sheets.with("", stringValue(sheet))
	}
	return encodeXML(dict().with("animations", animations).with("properties", dict().with("format", integerValue(2)).with("spritesheets", sheets)))
}
