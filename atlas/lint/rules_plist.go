package lint

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// The rules in this file concern how a plist is written.

var unreadable = Rule{
	ID: "unreadable", Severity: diag.Error, MoreWithPixels: true,
	Summary: "an empty, truncated or malformed file",
	Doc: `The engine takes a damaged plist for an empty one, and loads no frames from a damaged texture. A merge conflict, a
Git LFS pointer and a wrong key are named as such. Without pixels, damage past a texture's header may go unseen.`,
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
		p.reportTextureFault(damaged, "so the engine cannot load it")
	},
	checkTree: (*tree).reportDamagedFiles,
}

// isConflictMarker knows the markers that leave a plist well-formed XML.
func isConflictMarker(text string) bool {
	return strings.HasPrefix(text, "=======") || strings.HasPrefix(text, ">>>>>>>") || strings.HasPrefix(text, "|||||||")
}

// positionKeys gives the formats that place a frame by each key.
var positionKeys = map[string]string{"x": "0", "frame": "1 or 2", "textureRect": "3"}

var badFormat = Rule{
	ID: "bad-format", Severity: diag.Error,
	Summary: "a format outside 0-3, or keys or types of another format",
	Doc: `The engine chooses which keys to read by metadata.format alone, and takes 0 where there is none. Under the wrong
format, frames are zero-sized or sideways. An unknown format or a wrong type crashes it. Keys that change nothing pass.`,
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
	Summary: "aliases, an anchor or a polygon that the format or the engine lacks",
	Doc: `Only format 3 has these keys, and older engines pass over anchors and polygons. An alias then finds no frame, the
anchor stays at the centre, and a polygon draws its whole rectangle. Empty aliases and an anchor at the centre pass.`,
	check: func(p *pass) {
		outcomes := map[string]string{"aliases": "finds no frame by those names", "anchor": "anchors it at the centre", "vertices": "draws its whole rectangle"}
		for odd := range p.oddities(plistfmt.ForeignKey) {
			if outcome := outcomes[odd.Key]; outcome != "" && !p.mislabelled[odd.Frame] && !centre.MatchString(odd.Text) {
				p.report(atOddity(odd), "export the atlas as format 3", "format %d ignores %s, so the engine %s", p.sheet.Format, keyOf(odd), outcome)
			}
		}
		for _, f := range p.unreadMesh {
			p.add(atFrame(f), orEngine(finding("export the atlas without polygons", "%s ignores the polygon of %q, and draws its whole rectangle", p.engine.Title(), f.Name),
				func(v texture.Version) bool { return v.Plists().Polygons }))
		}
		for i := range p.sheet.Frames {
			if f := &p.sheet.Frames[i]; !p.engine.Plists().Anchor && f.Anchor != nil && *f.Anchor != (plistfmt.Point{X: 0.5, Y: 0.5}) {
				p.add(atFrame(f), orEngine(finding("set the anchor in code", "%s ignores the anchor of %q, and anchors it at the centre", p.engine.Title(), f.Name),
					func(v texture.Version) bool { return v.Plists().Anchor }))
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
	Doc: `The engine reads an absent number as zero, so a frame loses its place or its size. From 3.0 on, a frame of format 3
without aliases crashes it. An absent rotation passes, and so does an absent offset unless the frame is trimmed.`,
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
				p.add(place, finding("add <key>aliases</key><array/> to each frame",
					"%q lacks %s; in format 3 %s crashes without aliases", place.frame, list, p.engine.Title()).WithOption("fix"))
			default:
				p.report(place, exportAgain, "%q lacks %s, which the engine reads as zero", place.frame, list)
			}
		}
	},
}

// isNeeded reports whether odd is an absent key for which zero will not do.
func (p *pass) isNeeded(odd plistfmt.Oddity) bool {
	return odd.Kind == plistfmt.MissingKey && !isRotationKey(odd.Key) && (odd.Key != "aliases" || p.engine.Plists().NeedsAliases) &&
		(!isOffsetKey(odd.Key) || isTrimmed(p.frame(odd.Frame)))
}

var badGeometry = Rule{
	ID: "bad-geometry", Severity: diag.Error,
	Summary: "a value that the engine misreads, or a negative size",
	Doc: `A flat {1,2,3,4} or a lost brace makes a whole rectangle zero. A number ends at its first stray character or seventh
decimal. The strings "NO" and "False" are true. A negative size mirrors the frame. Format 0's original sizes may have a sign or a fraction.`,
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
	Doc:     `The later frame silently replaces the earlier. The usual cause is a merge, or two packed folders with a file of one name.`,
	check: func(p *pass) {
		for odd := range p.oddities(plistfmt.DuplicateFrame) {
			p.report(atOddity(odd), "rename or remove one of them", "%q stands twice%s, and the engine keeps only the later", odd.Frame, firstAt(odd))
		}
	},
}

var duplicateKey = Rule{
	ID: "duplicate-key", Severity: diag.Warning,
	Summary: "a key that the engine reads, twice in one dictionary",
	Doc:     `The later value replaces the earlier. With two "frames" keys, all the frames of the first are lost.`,
	check: func(p *pass) {
		for odd := range p.oddities(plistfmt.DuplicateKey) {
			p.report(atOddity(odd), "remove one of them", "%s stands twice%s, and the engine keeps only the later", keyOf(odd), firstAt(odd))
		}
	},
}

var aliasConflict = Rule{
	ID: "alias-conflict", Severity: diag.Error,
	Summary: "an alias that does not lead to its frame",
	Doc: `A frame's name hides an equal alias, and of two frames that claim one alias either may win. axmol sends every alias
of a plist to the frame that it reads last. Frames that draw the same thing pass.`,
	check: func(p *pass) {
		if p.engine.Plists().MisdirectsAliases {
			p.checkMisdirectedAliases()
			return
		}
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

func (p *pass) checkMisdirectedAliases() {
	frames := p.sheet.Frames
	if !slices.ContainsFunc(frames, func(f plistfmt.Frame) bool { return !drawAlike(&f, &frames[0]) }) {
		return
	}
	for i := range frames {
		if f := &frames[i]; len(f.Aliases) > 0 {
			p.add(atFrame(f), orEngine(finding("convert the plist to format 2, where an alias is a frame of its own",
				"%s sends the alias %q to whichever frame it reads last, and not to %q", p.engine.Title(), f.Aliases[0], f.Name),
				func(v texture.Version) bool { return !v.Plists().MisdirectsAliases }))
		}
	}
}

func drawAlike(a, b *plistfmt.Frame) bool {
	return a.Rect == b.Rect && a.Rotated == b.Rotated && a.Offset == b.Offset && a.SourceSize == b.SourceSize
}
