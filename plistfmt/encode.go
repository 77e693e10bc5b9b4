package plistfmt

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"howett.net/plist"

	"github.com/atlas/atlas/diag"
)

// Encode returns the sheet as a plist in its Format: binary if its Encoding is
// [Binary], and otherwise UTF-8 XML, which every platform reads. The frames are
// converted as by [Sheet.Convert].
func (s *Sheet) Encode() ([]byte, error) {
	if err := s.checkNames(); err != nil {
		return nil, err
	}
	s, err := s.Convert(s.Format)
	if err != nil {
		return nil, err
	}
	root := s.tree()
	if s.Encoding == Binary {
		return encodeBinary(root)
	}
	return encodeXML(root), nil
}

func encodeXML(root value) []byte {
	out := bytes.NewBufferString(xmlHeader)
	writeXML(out, root, 0)
	out.WriteString("</plist>\n")
	return out.Bytes()
}

// EncodeChecked is Encode, but reads the plist back, and fails unless each name
// gives a game the same frame as before. It also returns the sheet that it read.
func (s *Sheet) EncodeChecked() ([]byte, *Sheet, error) {
	data, err := s.Encode()
	if err != nil {
		return nil, nil, err
	}
	written, err := Parse("", data)
	if err != nil {
		return nil, nil, err
	}
	return data, written, sameFrames(s, written)
}

func sameFrames(before, after *Sheet) error {
	asDrawn := func(f Frame) Frame {
		f.Name, f.Line, f.Aliases, f.Other = "", 0, nil, OtherKeys{}
		return f
	}
	was, is := before.Names(), after.Names()
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if i, ok := is[name]; !ok || !reflect.DeepEqual(asDrawn(before.Frames[was[name]]), asDrawn(after.Frames[i])) {
			return diag.Errorf("", 0, "frame %q would not read back the same from format %d", name, after.Format).WithFix("choose another format")
		}
	}
	return nil
}

func (s *Sheet) checkNames() error {
	seen := make(map[string]bool, len(s.Frames))
	for _, frame := range s.Frames {
		switch {
		case frame.Name == "":
			return diag.Errorf("", frame.Line, "a frame has no name, which the engine cannot read").WithFix("give it one")
		case seen[frame.Name]:
			return diag.Errorf("", frame.Line, "two frames are named %q", frame.Name).WithFix("rename one")
		}
		seen[frame.Name] = true
	}
	return nil
}

func (s *Sheet) tree() value {
	frames := value{{typ: typeDict}}
	for i := range s.Frames {
		dict := make(value, 1, 16)
		dict[0].typ = typeDict
		for k := range frameKeys {
			if key := &frameKeys[k]; key.in(s.Format) {
				dict = dict.with(key.name, key.write(&s.Frames[i]))
			}
		}
		frames = frames.with(s.Frames[i].Name, s.Frames[i].Other.appendTo(dict))
	}
	root := value{{typ: typeDict}}.with("frames", frames).with("metadata", s.metadataTree())
	root = s.Other.appendTo(root)
	restateSize(root, s.Metadata.Size)
	return root
}

func (s *Sheet) metadataTree() value {
	m := s.Metadata
	dict := value{{typ: typeDict}}.with("format", integerValue(s.Format))
	for _, entry := range []struct {
		key   string
		value value
		isSet bool
	}{
		{"firstPage", stringValue(m.FirstPage), m.FirstPage != ""},
		{"pixelFormat", stringValue(m.PixelFormat), m.PixelFormat != ""},
		{"premultiplyAlpha", boolValue(true), m.PremultiplyAlpha},
		{"realTextureFileName", stringValue(m.RealTextureFileName), m.RealTextureFileName != ""},
		{"size", spelled(m.Size), m.Size != Size{}},
		{"textureFileName", stringValue(m.TextureFileName), m.TextureFileName != ""},
	} {
		if entry.isSet {
			dict = dict.with(entry.key, entry.value)
		}
	}
	return m.Other.appendTo(dict)
}

// restateSize keeps true the copy of the texture's size that Zwoptex writes beside the frames.
func restateSize(root value, size Size) {
	for key, side := range map[string]float32{"width": size.W, "height": size.H} {
		if stated := root.get("texture").get(key); stated.isScalar() && side > 0 {
			stated[0].text = formatNumber(side)
		}
	}
}

const xmlHeader = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
`

// writeXML does not use howett.net/plist, which would reorder the frames and
// replace the bytes of a name in GBK or another 8-bit encoding.
func writeXML(out *bytes.Buffer, v value, depth int) {
	indent, tag := strings.Repeat("\t", depth), v[0].typ.String()
	switch {
	case v.is(typeBool):
		out.WriteString(indent + "<" + v.text() + "/>\n")
	case v.isScalar():
		out.WriteString(indent + "<" + tag + ">" + escape(v.text()) + "</" + tag + ">\n")
	case len(v) == 1:
		out.WriteString(indent + "<" + tag + "/>\n")
	default:
		out.WriteString(indent + "<" + tag + ">\n")
		for member := range v.allMembers() {
			if v.is(typeDict) {
				out.WriteString(indent + "\t<key>" + escape(member.key()) + "</key>\n")
			}
			writeXML(out, member, depth+1)
		}
		out.WriteString(indent + "</" + tag + ">\n")
	}
}

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")

func escape(text string) string {
	if text != "" && isBlank(text) { // the engine drops text that is only white space
		return fmt.Sprintf("&#%d;", text[0]) + xmlEscapes.Replace(text[1:])
	}
	return xmlEscapes.Replace(text)
}

func encodeBinary(root value) ([]byte, error) {
	for _, n := range root {
		for _, text := range [...]string{n.key, n.text} {
			if !utf8.ValidString(text) {
				return nil, diag.Errorf("", 0, "%q is not UTF-8, so a binary plist cannot hold it", text).WithFix("write XML, or rename it")
			}
		}
	}
	return plist.Marshal(native(root), plist.BinaryFormat)
}

// native gives v in the form that howett.net/plist takes.
func native(v value) any {
	switch v[0].typ {
	case typeDict:
		dict := map[string]any{}
		for member := range v.allMembers() {
			dict[member.key()] = native(member)
		}
		return dict
	case typeArray:
		list := []any{}
		for member := range v.allMembers() {
			list = append(list, native(member))
		}
		return list
	case typeBool:
		return v.text() == "true"
	case typeInteger:
		text := strings.TrimSpace(v.text())
		number, _ := strconv.ParseInt(text[:integerLength(text)], 10, 64)
		return number
	case typeData:
		data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(v.text()), ""))
		return data
	case typeDate:
		date, _ := time.Parse(time.RFC3339, strings.TrimSpace(v.text()))
		return date
	case typeReal:
		number, _ := strconv.ParseFloat(strings.TrimSpace(v.text()), 64)
		return number
	default:
		return v.text()
	}
}
