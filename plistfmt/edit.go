package plistfmt

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
)

// An Edit is a few changes to an atlas plist that leave all its other bytes as they are.
type Edit struct {
	TextureFileName string // unless it is empty
	Size            Size   // unless it is zero
	AddAliases      bool   // give an empty list to each frame that has none
}

// ErrNotEditable is a plist that is binary, or is not laid out as an atlas.
var ErrNotEditable = errors.New("the plist cannot be edited in place")

// Apply returns the plist with the changes. A new key is indented like its neighbour.
func (e Edit) Apply(plist []byte) ([]byte, error) {
	for mark, order := range map[string]unicode.Endianness{"\xFF\xFE": unicode.LittleEndian, "\xFE\xFF": unicode.BigEndian} {
		if bytes.HasPrefix(plist, []byte(mark)) {
			return e.applyUTF16(plist, order)
		}
	}
	root := outlineOf(plist).rootDict()
	if root == nil {
		return nil, ErrNotEditable
	}
	s := splices{text: plist}
	if e.TextureFileName != "" {
		s.setString(s.member(root, "metadata"), "textureFileName", e.TextureFileName)
	}
	if e.Size != (Size{}) {
		s.setString(s.member(root, "metadata"), "size", e.Size.String())
	}
	if frames := s.member(root, "frames"); e.AddAliases && frames != nil {
		for _, frame := range frames.children {
			if frame.name == "dict" && s.member(frame, "aliases") == nil {
				s.insert(frame, "aliases", "<array/>")
			}
		}
	}
	return s.apply()
}

func (e Edit) applyUTF16(plist []byte, order unicode.Endianness) ([]byte, error) {
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	text, _ := utf16.NewDecoder().Bytes(plist) // what it cannot read does not come back the same
	if again, _ := utf16.NewEncoder().Bytes(text); !bytes.Equal(again, plist) {
		return nil, ErrNotEditable
	}
	edited, err := e.Apply(text)
	if err != nil {
		return nil, err
	}
	return utf16.NewEncoder().Bytes(edited)
}

// An outline says where an element and its children stand in the text.
type outline struct {
	name                            string
	start, contents, endTag, finish int
	children                        []*outline
}

// outlineOf returns the root element, or nil.
func outlineOf(text []byte) *outline {
	// The decoder takes only UTF-8 and known entities, and only the tags matter here.
	ascii := slices.Clone(text)
	for i, c := range ascii {
		if c >= 0x80 || c == '&' {
			ascii[i] = '_'
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(ascii))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var open []*outline
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, &outline{name: token.Name.Local, start: before, contents: int(decoder.InputOffset())})
		case xml.EndElement:
			closed := open[len(open)-1]
			closed.endTag, closed.finish = before, int(decoder.InputOffset())
			if open = open[:len(open)-1]; len(open) == 0 {
				return closed
			}
			open[len(open)-1].children = append(open[len(open)-1].children, closed)
		}
	}
}

func (o *outline) rootDict() *outline {
	switch {
	case o == nil || o.name == "dict":
		return o
	case len(o.children) > 0:
		return o.children[0].rootDict()
	}
	return nil
}

// splices collects replacements of parts of a text.
type splices struct {
	text []byte
	list []splice
	err  error
}

type splice struct {
	from, to int
	with     string
}

// member returns a dictionary's last value for key, or nil.
func (s *splices) member(dict *outline, key string) (found *outline) {
	for i := 0; dict != nil && i+1 < len(dict.children); i++ {
		if child := dict.children[i]; child.name == "key" && string(s.text[child.contents:child.endTag]) == key {
			found = dict.children[i+1]
		}
	}
	return found
}

func (s *splices) setString(dict *outline, key, text string) {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text)) // a buffer takes all
	element := "<string>" + escaped.String() + "</string>"
	if old := s.member(dict, key); old != nil {
		s.list = append(s.list, splice{old.start, old.finish, element})
	} else {
		s.insert(dict, key, element)
	}
}

// insert puts a key and its value before a dictionary's first, spaced as that pair is.
func (s *splices) insert(dict *outline, key, element string) {
	if dict == nil || len(dict.children) < 2 {
		s.err = ErrNotEditable
		return
	}
	first := dict.children[0].start
	s.list = append(s.list, splice{first, first, "<key>" + key + "</key>" + s.spaceBefore(dict.children[1].start) + element + s.spaceBefore(first)})
}

func (s *splices) spaceBefore(at int) string {
	return string(s.text[len(bytes.TrimRight(s.text[:at], " \t\r\n")):at])
}

func (s *splices) apply() (edited []byte, err error) {
	slices.SortStableFunc(s.list, func(a, b splice) int { return a.from - b.from })
	done := 0
	for _, splice := range s.list {
		edited, done = append(append(edited, s.text[done:splice.from]...), splice.with...), splice.to
	}
	return append(edited, s.text[done:]...), s.err
}
