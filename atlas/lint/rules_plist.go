package lint

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// The rules in this file concern how a plist is written.

var unreadable = Rule{
	ID: "unreadable", Severity: diag.Error, MoreWithPixels: true,
	Summary: "an empty, truncated or malformed plist or texture",
	Doc: `The engine takes a plist that does not parse for an empty one, and says nothing; a texture that does not
decode loads no frames. Either way the first sprite made from the atlas is null. An unresolved merge conflict, a Git LFS
pointer and a wrong --ccz-key are named as such. With --no-pixels, damage past a texture's header may go unseen.

Restore the file from version control, or export the atlas again.`,
	check: func(p *pass) {
		if errors.Is(p.plistErr, plistfmt.ErrSyntax) {
			syntax := diag.From(p.plistErr)
			p.report(at{line: syntax.Line}, syntax.Fix, "%s, so the engine loads nothing from it", syntax.Message)
		}
		for odd := range p.oddities(plistfmt.StrayText) {
			if isConflictMarker(odd.Text) {
				p.report(atOddity(odd), "take one side's plist and texture together, or "+exportAgain,
					"%q is left from a merge conflict, so iOS and macOS reject the whole plist", odd.Text)
			}
		}
		p.reportTextureFault(damaged, ", so the engine loads no frames")
	},
}

// isConflictMarker knows the markers that leave a plist well-formed XML.
func isConflictMarker(text string) bool {
	return strings.HasPrefix(text, "=======") || strings.HasPrefix(text, ">>>>>>>") || strings.HasPrefix(text, "|||||||")
}

// positionKeys gives the formats that place a frame by each key.
var positionKeys = map[string]string{"x": "0", "frame": "1 or 2", "textureRect": "3"}

var badFormat = Rule{
	ID: "bad-format", Severity: diag.Error,
	Summary: "a format outside 0-3, or keys or types that do not belong to the declared format",
	Doc: `The engine chooses which keys to read by metadata.format alone, and takes 0 where there is none. Under the wrong
format every frame is zero-sized, and format 1 draws a rotated frame sideways. A format outside 0-3, or a value where
the engine needs a dictionary or an array, crashes it. Keys of another format are let pass where they change nothing;
see also key-ignored.

Set metadata.format to match the keys, or export the atlas again.`,
	check: func(p *pass) {
		if errors.Is(p.plistErr, plistfmt.ErrFormat) {
			bad := diag.From(p.plistErr)
			p.report(at{line: bad.Line}, bad.Fix, "%s", bad.Message)
		}
		var mislabelled []plistfmt.Oddity
		for _, odd := range p.sheet.Oddities {
			switch {
			case odd.Kind == plistfmt.WrongType:
				p.report(atOddity(odd), exportAgain, "%s is %q, which is the wrong type: the engine asserts or crashes", keyOf(odd), odd.Text)
			case odd.Kind != plistfmt.ForeignKey:
			case p.mislabelled[odd.Frame]:
				if positionKeys[odd.Key] != "" {
					mislabelled = append(mislabelled, odd)
				}
			case isRotationKey(odd.Key) && (odd.Text == "true" || odd.Text == "1") && !p.frame(odd.Frame).Rotated:
				p.report(atOddity(odd), "export the atlas as format 2 or 3, or without rotation",
					"%s is set, but format %d ignores that key, so the engine draws the wrong part of the texture", keyOf(odd), p.sheet.Format)
			}
		}
		sizeless := 0 // oddities cannot give this count, since only so many are recorded
		for i := range p.sheet.Frames {
			if p.sheet.Frames[i].Size() == (plistfmt.Size{}) {
				sizeless++
			}
		}
		if len(mislabelled) > 0 && 2*sizeless > len(p.sheet.Frames) { // the label is at fault
			key := mislabelled[0].Key
			p.report(at{line: p.sheet.Metadata.FormatLine}, "set metadata.format to "+positionKeys[key],
				"the plist is read as format %d, but places %s by %q, a key of format %s, so the engine makes them zero-sized",
				p.sheet.Format, plain.Count(sizeless, "frame"), key, positionKeys[key])
			return
		}
		for _, odd := range mislabelled {
			p.report(atOddity(odd), "write the frame with the keys of the others, or "+exportAgain,
				"%s is a key of format %s, but the plist is format %d, so the engine misplaces the frame or makes it zero-sized",
				keyOf(odd), positionKeys[odd.Key], p.sheet.Format)
		}
	},
}

var keyIgnored = Rule{
	ID: "key-ignored", Severity: diag.Warning,
	Summary: "aliases, an anchor or a polygon in a format that has none",
	Doc: `The engine reads aliases, anchors and polygons in format 3 only. In any other it passes over them: a sprite made
from an alias is null, the anchor stays at the centre, and a polygon is drawn as its whole rectangle. An empty list of
aliases and an anchor at the centre are let pass.

Export the atlas as format 3.`,
	check: func(p *pass) {
		outcomes := map[string]string{"aliases": "finds no frame by those names", "anchor": "anchors it at the centre", "vertices": "draws its whole rectangle"}
		for odd := range p.oddities(plistfmt.ForeignKey) {
			if outcome := outcomes[odd.Key]; outcome != "" && !p.mislabelled[odd.Frame] && !centre.MatchString(odd.Text) {
				p.report(atOddity(odd), "export the atlas as format 3", "format %d ignores %s, so the engine %s", p.sheet.Format, keyOf(odd), outcome)
			}
		}
	},
}

var centre = regexp.MustCompile(`^\{ *0?\.50* *, *0?\.50* *\}$`)

// mislabelledFrames finds the frames that lack their format's position key and have another's.
func mislabelledFrames(oddities []plistfmt.Oddity) map[string]bool {
	unplaced, mislabelled := map[string]bool{}, map[string]bool{}
	for _, odd := range oddities {
		if odd.Kind == plistfmt.MissingKey && positionKeys[odd.Key] != "" {
			unplaced[odd.Frame] = true
		}
	}
	for _, odd := range oddities {
		if odd.Kind == plistfmt.ForeignKey && positionKeys[odd.Key] != "" && unplaced[odd.Frame] {
			mislabelled[odd.Frame] = true
		}
	}
	return mislabelled
}

func isRotationKey(key string) bool { return key == "rotated" || key == "textureRotated" }
func isOffsetKey(key string) bool   { return strings.Contains(strings.ToLower(key), "offset") }
func isPolygonKey(key string) bool  { return strings.HasPrefix(key, "vertices") || key == "triangles" }

var missingKey = Rule{
	ID: "missing-key", Severity: diag.Error,
	Summary: "a missing key that the engine needs",
	Doc: `The engine reads an absent number as zero: a frame loses its place or its size, and without a source size its
anchor, bounds and touch area collapse to a point. In format 3 a frame without an aliases array, even an empty one,
crashes it. An absent rotation key is let pass, and so is an absent offset unless the frame is trimmed.

Export the atlas again with a current packer, or add the key.`,
	check: func(p *pass) {
		absent := map[at][]string{}
		for odd := range p.oddities(plistfmt.MissingKey) {
			if p.isNeeded(odd) && !p.mislabelled[odd.Frame] && !isPolygonKey(odd.Key) {
				absent[atOddity(odd)] = append(absent[atOddity(odd)], odd.Key)
			}
		}
		for place, keys := range absent {
			switch list := plain.List(keys, "and"); {
			case keys[0] == "frames":
				p.report(place, exportAgain, "the plist has no dictionary of frames, so the engine loads none")
			case slices.Contains(keys, "aliases"):
				p.report(place, "add <key>aliases</key><array/> to each frame, or "+exportAgain,
					"%q lacks %s; in format 3 the engine crashes without aliases", place.frame, list)
			default:
				p.report(place, exportAgain, "%q lacks %s, which the engine reads as zero", place.frame, list)
			}
		}
	},
}

// isNeeded reports whether odd is an absent key for which zero will not do.
func (p *pass) isNeeded(odd plistfmt.Oddity) bool {
	return odd.Kind == plistfmt.MissingKey && !isRotationKey(odd.Key) && (!isOffsetKey(odd.Key) || isTrimmed(p.frame(odd.Frame)))
}

var badGeometry = Rule{
	ID: "bad-geometry", Severity: diag.Error,
	Summary: "a value that the engine reads as zero or as something else; a negative size",
	Doc: `The engine never rejects a value. A flat {1,2,3,4} or a lost brace makes a whole rectangle zero, a number ends at
its first stray character or seventh decimal, and the strings "NO" and "False" are true. A negative size mirrors the
frame and samples the pixels beside it. Format 0 drops the sign and the fraction of an original size, which is let pass.

Write rectangles as {{x,y},{w,h}}, pairs as {x,y}, and booleans as <true/> or <false/>.`,
	check: func(p *pass) {
		for odd := range p.oddities(plistfmt.Misread) {
			if odd.Frame != "" && !isPolygonKey(odd.Key) && misreads(odd) {
				p.report(atOddity(odd), "correct the value, or "+exportAgain, "%s is %q, which the engine reads as %s", keyOf(odd), odd.Text, odd.ReadAs)
			}
		}
		for i := range p.sheet.Frames {
			if f := &p.sheet.Frames[i]; hasNegativeSize(f) {
				p.report(atFrame(f), exportAgain, "%q has a negative size (%v, from a source of %v), so the engine draws it mirrored or misplaced",
					f.Name, f.Size(), f.SourceSize)
			}
		}
	},
}

func hasNegativeSize(f *plistfmt.Frame) bool {
	return min(f.Rect.W, f.Rect.H, f.SourceSize.W, f.SourceSize.H) < 0
}

// misreads reports whether odd is a value that loses more than the fraction of an original size.
func misreads(odd plistfmt.Oddity) bool {
	if odd.Kind != plistfmt.Misread {
		return false
	}
	written, err := strconv.ParseFloat(odd.Text, 64)
	return err != nil || !strings.HasPrefix(odd.Key, "original") || fmt.Sprint(math.Trunc(written)) != odd.ReadAs
}

var duplicateFrame = Rule{
	ID: "duplicate-frame", Severity: diag.Error,
	Summary: "one name twice in a plist",
	Doc: `The later frame silently replaces the earlier, whose picture can then never be drawn. It usually comes from a
merge, or from packing two folders that hold a file of the same name.

Rename or remove one of them, or keep the folder in the frames' names.`,
	check: func(p *pass) {
		for odd := range p.oddities(plistfmt.DuplicateFrame) {
			p.report(atOddity(odd), "rename or remove one of them", "%q stands twice%s, and the engine keeps only the later", odd.Frame, firstAt(odd))
		}
	},
}

var duplicateKey = Rule{
	ID: "duplicate-key", Severity: diag.Warning,
	Summary: "a key that the engine reads, twice in one dictionary",
	Doc: `The later value replaces the earlier, and a dictionary is replaced whole: with two "frames" keys, all the frames of
the first are lost. It usually comes from a merge or an edit by hand.

Remove one of them, or export the atlas again.`,
	check: func(p *pass) {
		for odd := range p.oddities(plistfmt.DuplicateKey) {
			p.report(atOddity(odd), "remove one of them", "%s stands twice%s, and the engine keeps only the later", keyOf(odd), firstAt(odd))
		}
	},
}

var aliasConflict = Rule{
	ID: "alias-conflict", Severity: diag.Error,
	Summary: "an alias that is claimed twice, or is hidden by another frame's name",
	Doc: `The engine looks a name up among the frames first and the aliases second, so an alias that is also a frame's name
is never reached. Of two frames that claim one alias either may win, and platforms differ. A conflict between frames that
draw the same thing is let pass. Between two plists it is a name-collision, since they may never be loaded together.

Remove the alias from one of the frames.`,
	check: func(p *pass) {
		claims := map[string]*plistfmt.Frame{}
		for i := range p.sheet.Frames {
			f := &p.sheet.Frames[i]
			for _, alias := range f.Aliases {
				if owner := p.frame(alias); owner != nil && !drawAlike(owner, f) {
					p.report(atFrame(f), "remove the alias, or rename the frame",
						"the alias %q of %q is also a frame's name, so the engine draws that frame instead", alias, f.Name)
				} else if rival := claims[alias]; owner == nil && rival != nil && !drawAlike(rival, f) {
					p.report(atFrame(f), "remove the alias from one of them",
						"the alias %q is claimed by both %q and %q, and the engine may draw either", alias, rival.Name, f.Name)
				}
				claims[alias] = f
			}
		}
	},
}

func drawAlike(a, b *plistfmt.Frame) bool {
	return a.Rect == b.Rect && a.Rotated == b.Rotated && a.Offset == b.Offset && a.SourceSize == b.SourceSize
}

var platform = Rule{
	ID: "platform", Severity: diag.Warning,
	Summary: "a file that loads on Apple's systems only, or everywhere but there",
	Doc: `iOS and macOS read plists and PNGs with Apple's libraries, and every other platform with tinyxml2 and libpng. A
binary or UTF-16 plist, and a PNG that Xcode has rewritten (CgBI), load only on the former. A bare &, text between
elements and names that are not UTF-8 (often GBK) load only on the latter, and an empty key reads differently on each.

Ship UTF-8 XML and standard PNGs; take them from the project's sources, not from a built app.`,
	check: func(p *pass) {
		const appleOnly, appleRejects = "which the engine loads only on iOS and macOS", "so iOS and macOS reject the whole plist"
		switch p.sheet.Encoding {
		case plistfmt.Binary:
			p.report(at{}, "save it as XML with atlas convert", "the plist is binary, %s", appleOnly)
		case plistfmt.UTF16XML:
			p.report(at{}, "save it as UTF-8", "the plist is UTF-16, %s", appleOnly)
		case plistfmt.XML:
		}
		if p.texture != nil && p.texture.CgBI {
			p.report(p.textureKey(), "use the PNG from before Xcode compressed it", "%s is a CgBI PNG, %s", p.textureName(), appleOnly)
		}
		for _, odd := range p.sheet.Oddities {
			switch odd.Kind {
			case plistfmt.BareAmpersand:
				p.report(atOddity(odd), "write it as &amp;", "%q holds a bare &, %s", odd.Text, appleRejects)
			case plistfmt.StrayText:
				if !isConflictMarker(odd.Text) {
					p.report(atOddity(odd), "remove the text", "%q stands between elements, %s", odd.Text, appleRejects)
				}
			case plistfmt.UnnamedValue:
				p.report(atOddity(odd), "give the value a key", "a value has an empty key or none, so off iOS and macOS the engine stores it under %q", odd.Key)
			default:
			}
		}
		for i := range p.sheet.Frames {
			if f := &p.sheet.Frames[i]; !utf8.ValidString(f.Name) || !utf8.ValidString(strings.Join(f.Aliases, " ")) {
				p.report(atFrame(f), "save the plist as UTF-8",
					"%q has a name that is not UTF-8, so it does not match the same name in UTF-8 code, and iOS and macOS may reject the plist", f.Name)
			}
		}
	},
}
