package plistfmt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// ReadFile reads the atlas plist at path. See [Parse].
func ReadFile(path string) (*Sheet, error) {
	data, err := files.Read(path, limit.PlistBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads an atlas plist, using path only in errors. An error is a
// [diag.Diagnostic]: see [ErrSyntax], [ErrFormat] and [OtherKind].
func Parse(path string, data []byte) (*Sheet, error) {
	plist, encoding, err := parseTree(path, data)
	if err != nil {
		return nil, err
	}
	root := plist.nodes
	if kind := kindOf(root); kind != KindAtlas {
		return nil, WrongKind(path, kind, KindAtlas)
	}
	sheet := &Sheet{Encoding: encoding}
	d := decoder{oddities: plist.oddities}
	sheet.Other = d.others(root, "frames", "metadata")
	d.readMetadata(d.container(root.get("metadata"), typeDict), sheet)
	if sheet.Format < 0 || sheet.Format > MaxFormat {
		return nil, diag.Errorf(path, sheet.Metadata.FormatLine, "format %d is not one that the engine knows, and would crash it", sheet.Format).
			WithFix("export as format 0, 1, 2 or 3").Because(ErrFormat)
	}
	frames := root.get("frames")
	if !frames.is(typeDict) {
		d.record(Oddity{Kind: MissingKey, Line: root.line(), Key: "frames"})
		frames = nil
	}
	if err := d.readFrames(frames, sheet); err != nil {
		return nil, diag.At(path, 0, *err)
	}
	slices.SortStableFunc(d.oddities, func(a, b Oddity) int { return cmp.Compare(a.Line, b.Line) })
	sheet.Oddities = d.oddities
	return sheet, nil
}

func parseTree(path string, data []byte) (*tree, Encoding, error) {
	var (
		plist    *tree
		encoding Encoding
		err      *diag.Diagnostic
	)
	switch {
	case len(data) > limit.PlistBytes:
		err = tooMuch(0, fmt.Sprintf("the plist is larger than %v", bytesize.Size(limit.PlistBytes)))
	case bytes.HasPrefix(data, []byte(binaryMagic)):
		encoding = Binary
		plist, err = readBinary(string(data))
	default:
		if bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")) {
			encoding, data = UTF16XML, files.Text(data)
		}
		data = bytes.TrimPrefix(data, []byte("\uFEFF"))
		if plist, err = readXML(string(data)); err != nil {
			diagnose(err, data)
		}
	}
	if err != nil {
		return nil, 0, diag.At(path, 0, *err)
	}
	return plist, encoding, nil
}

// others copies the members of dict whose keys are not known, and records known keys that stand twice.
func (d *decoder) others(dict value, known ...string) (others OtherKeys) {
	seen := make([]value, len(known))
	for member := range dict.allMembers() {
		i := slices.Index(known, member.key())
		if i < 0 {
			others.add(member)
			continue
		}
		d.checkDuplicate(seen[i], member)
		seen[i] = member
	}
	return others
}

func (d *decoder) checkDuplicate(earlier, later value) {
	if earlier != nil {
		d.record(Oddity{
			Kind: DuplicateKey, Line: later.line(), FirstLine: earlier.line(),
			Key: shorten(later.key()), Text: shorten(later.text()),
		})
	}
}

func (d *decoder) readMetadata(dict value, sheet *Sheet) {
	var known []string
	get := func(key string) value {
		known = append(known, key)
		return dict.get(key)
	}
	format, name, pixelFormat, size := get("format"), get("textureFileName"), get("pixelFormat"), get("size")
	var hints decoder // the engine never reads these, so nothing about them is odd
	sheet.Format = d.int(format)
	sheet.Metadata = Metadata{
		TextureFileName:     d.string(name),
		PixelFormat:         d.string(pixelFormat),
		Size:                d.size(size),
		RealTextureFileName: hints.string(get("realTextureFileName")),
		PremultiplyAlpha:    hints.bool(get("premultiplyAlpha")) || hints.bool(dict.get("premultipliedAlpha")),
		FirstPage:           hints.string(get("firstPage")),
		FormatLine:          cmp.Or(format.line(), dict.line()),
		TextureLine:         cmp.Or(name.line(), dict.line()),
		PixelFormatLine:     cmp.Or(pixelFormat.line(), dict.line()),
		SizeLine:            cmp.Or(size.line(), dict.line()),
	}
	sheet.Metadata.Other = d.others(dict, known...)
}

func (d *decoder) readFrames(frames value, sheet *Sheet) *diag.Diagnostic {
	count := 0
	for member := range frames.members() {
		if count++; count > limit.Frames {
			return tooMuch(member.line(), fmt.Sprintf("the atlas has more than %d frames", limit.Frames))
		}
	}
	winners := make(map[string]value, count)
	for member := range frames.members() {
		if earlier := winners[member.key()]; earlier != nil {
			d.frame = strings.Clone(member.key())
			d.record(Oddity{Kind: DuplicateFrame, Line: member.line(), FirstLine: earlier.line()})
		}
		winners[member.key()] = member
	}
	sheet.Frames = make([]Frame, 0, len(winners))
	for member := range frames.members() {
		if len(winners) < count && &winners[member.key()][0] != &member[0] {
			continue
		}
		d.frame = strings.Clone(member.key())
		if d.container(member, typeDict) != nil {
			sheet.Frames = append(sheet.Frames, Frame{Name: d.frame, Line: member.line()})
			d.readFrame(member, sheet.Format, &sheet.Frames[len(sheet.Frames)-1])
		}
	}
	return nil
}

func (d *decoder) readFrame(dict value, format int, frame *Frame) {
	var found [len(frameKeys)]value
	for member := range dict.allMembers() {
		i, known := frameKeyIndex[member.key()]
		if !known || frameKeys[i].keptIn(format) {
			frame.Other.add(member)
		}
		if known && member.reachesEngine() {
			d.checkDuplicate(found[i], member)
			found[i] = member
		}
	}
	for i := range frameKeys {
		switch key, v := &frameKeys[i], found[i]; {
		case key.read == nil:
		case v != nil && key.in(format):
			key.read(d, v, frame)
		case v != nil && (v.isScalar() || len(v) > 1): // an empty list loses nothing
			d.odd(ForeignKey, v, "")
		case key.in(format) && (key.needed == nil || key.needed(frame)):
			d.record(Oddity{Kind: MissingKey, Line: frame.Line, Key: key.name})
		}
	}
}
