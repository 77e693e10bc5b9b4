package game

import (
	"bytes"
	"iter"
	"math"
	"strings"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// The types of property in CCBReader.h that name art, or that a keyframe can hold.
const (
	ccbPosition, ccbScaleLock, ccbDegrees, ccbCheck, ccbByte, ccbColor, ccbFloatXY = 0, 4, 5, 9, 12, 13, 27
	ccbSpriteFrame, ccbTexture, ccbFont, ccbAnimation, ccbFile, ccbString          = 10, 11, 17, 22, 23, 24
)

// ccbLayouts has the fields of each type of property (CCNodeLoader.cpp): f is a float, i an integer, b a byte and s a string.
var ccbLayouts = [...]string{
	"ffi", "ffi", "ff", "ff", "ffi", "f", "i", "f", "ff", "b", "ss", "s", "b", "bbb",
	"ffffffff", "bb", "ii", "s", "s", "s", "i", "si", "ss", "s", "s", "sii", "fi", "ff",
}

var ccbKeyframeLayouts = map[int]string{
	ccbPosition: "ff", ccbScaleLock: "ff", ccbFloatXY: "ff", ccbDegrees: "f", ccbCheck: "b", ccbByte: "b", ccbColor: "bbb", ccbSpriteFrame: "ss",
}

// readCCBI reads what CocosBuilder publishes, as CCBReader.cpp does.
func readCCBI(r *reading, data []byte) error {
	const version = 5
	data, ok := bytes.CutPrefix(data, []byte("ibcc"))
	if !ok {
		return r.damaged(0, "the file is not one that CocosBuilder published")
	}
	c := ccbReader{reading: r, data: data}
	if found := c.int(); found != version && !c.failed {
		return r.otherVersion("the .ccbi is of version %d, and the engine reads %d", found, version)
	}
	c.scripted = c.byte() != 0
	for range c.count() {
		length := int(c.byte())<<8 | int(c.byte())
		c.strings = append(c.strings, string(c.take(length)))
	}
	for range c.count() { // the sequences, each with its callbacks and its sounds
		c.fields("fsii")
		for _, layout := range []string{"fsi", "fsfff"} {
			for range c.count() {
				c.fields(layout)
			}
		}
	}
	c.int()
	if c.node(0); c.failed {
		return r.damaged(0, "the .ccbi is cut off, or is damaged within")
	}
	return nil
}

// A ccbReader gives zeros once it has failed.
type ccbReader struct {
	*reading
	data     []byte
	failed   bool
	strings  []string
	scripted bool // each node names a controller
}

func (c *ccbReader) node(depth int) {
	if depth > limit.SceneDepth {
		c.fail()
	}
	if c.fields("s"); c.scripted {
		c.fields("s")
	}
	var name string
	if c.int() != 0 {
		name, _ = c.fields("s")
	}
	for range c.count() {
		c.int()
		for range c.count() {
			c.keyframes(name)
		}
	}
	for range c.times(c.int() + c.int()) { // those of the class, and custom ones
		kind := c.int()
		property, _ := c.fields("sb")
		if kind >= len(ccbLayouts) {
			c.fail()
			return
		}
		first, second := c.fields(ccbLayouts[kind])
		c.property(name, property, kind, first, second)
	}
	for range c.count() {
		c.node(depth + 1)
	}
}

func (c *ccbReader) keyframes(node string) {
	const firstWithOption, lastWithOption = 2, 7 // the cubic and elastic easings
	c.fields("s")
	kind := c.int()
	for range c.count() {
		c.fields("f")
		if easing := c.int(); easing >= firstWithOption && easing <= lastWithOption {
			c.fields("f")
		}
		if sheet, file := c.fields(ccbKeyframeLayouts[kind]); kind == ccbSpriteFrame {
			c.spriteFrame(node, Use{As: AsAnimation, Needs: NeedsNewShader}, sheet, file)
		}
	}
}

func (c *ccbReader) property(node, name string, kind int, first, second string) {
	switch kind {
	case ccbSpriteFrame: // a custom class hides which loader it extends, but the property's name tells
		use := Use{As: AsButton}
		switch {
		case name == "displayFrame":
			use = Use{As: AsSprite, Needs: NeedsNewShader}
		case name == "spriteFrame":
			use = Use{As: AsNineSlice, Needs: NeedsShape | NeedsNewShader}
		case strings.HasPrefix(name, "backgroundSpriteFrame"):
			use.Needs = NeedsShape
		}
		c.spriteFrame(node, use, first, second)
	case ccbTexture:
		c.add(Use{Kind: KindTexture, Name: first, As: AsParticles, Needs: NeedsLayout | NeedsOwnAlpha})
	case ccbFont:
		c.add(Use{Kind: KindFile, Name: first, As: AsFont})
	case ccbAnimation:
		c.add(Use{Kind: KindPlist, Name: first, As: AsAnimation})
	case ccbFile:
		if first != "" {
			c.add(Use{Kind: KindFile, Name: files.TrimExt(first) + ".ccbi", As: AsUI})
		}
	case ccbString:
		c.mention(0, first, 0)
	}
}

func (c *ccbReader) spriteFrame(node string, use Use, sheet, file string) {
	if file == "" {
		return
	}
	use.Kind, use.Name, use.With = KindFrame, file, sheet
	if sheet == "" {
		use.Kind, use.Needs = KindTexture, use.Needs|NeedsLayout
	}
	c.add(Use{Kind: KindPlist, Name: sheet, As: AsAtlas})
	c.add(use)
	c.label(node, use)
}

// fields reads values by a layout, and returns the first two strings among them.
func (c *ccbReader) fields(layout string) (first, second string) {
	next := &first
	for _, field := range layout {
		switch field {
		case 'b':
			c.byte()
		case 'i':
			c.int()
		case 'f':
			const asInteger, inFull = 4, 5 // the lower tags stand for 0, 1, -1 and 0.5
			if tag := c.byte(); tag == asInteger {
				c.int()
			} else if tag >= inFull {
				c.take(4)
			}
		case 's':
			if i := c.int(); i < len(c.strings) {
				*next, next = c.strings[i], &second
			} else {
				c.fail()
			}
		}
	}
	return first, second
}

// count reads how many things follow, and yields that often or until the reading fails.
func (c *ccbReader) count() iter.Seq[int] {
	return c.times(c.int())
}

func (c *ccbReader) times(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if c.failed || !yield(i) {
				return
			}
		}
	}
}

// int reads an Elias gamma code, from the low bit of each byte up, and skips to the next byte.
func (c *ccbReader) int() int {
	var current byte
	read := 0
	bit := func() int64 {
		if read%8 == 0 {
			current = c.byte()
		}
		read++
		return int64(current >> ((read - 1) % 8) & 1)
	}
	length := 0
	for ; bit() == 0; length++ {
		if length == 32 {
			c.fail()
			return 0
		}
	}
	value := int64(1)
	for range length {
		value = value<<1 | bit()
	}
	return int(min(value-1, math.MaxInt32))
}

func (c *ccbReader) byte() byte {
	if b := c.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (c *ccbReader) take(n int) (taken []byte) {
	if n > len(c.data) {
		c.fail()
		return nil
	}
	taken, c.data = c.data[:n], c.data[n:]
	return taken
}

func (c *ccbReader) fail() { c.data, c.failed = nil, true }
