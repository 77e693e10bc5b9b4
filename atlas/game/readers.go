package game

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// readers has a reader for each kind of file that names art, by extension in lower case.
var readers = map[string]func(r *reading, data []byte) error{
	".plist":      readPlist,
	".fnt":        readFont,
	".tmx":        readTileMap,
	".tsx":        readTileMap,
	".atlas":      readSpineAtlas,
	".exportjson": readJSON,
}

// NamesArt reports whether an [Index] reads files of that kind. It goes by the name.
func NamesArt(file string) bool { return readers[extension(file)] != nil }

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// A reading is what a reader finds in one file.
type reading struct {
	path  string
	uses  []Use
	sheet *Sheet // if the file is an atlas
	err   error
}

func read(file string) *reading {
	r := &reading{path: file}
	data, err := files.Read(file, limit.ScannedBytes)
	if err == nil {
		err = readers[extension(file)](r, data)
	}
	r.err = err
	return r
}

// add records a use whose name the engine looks for on its search paths, or among its frames.
func (r *reading) add(use Use) {
	if use.Name != "" {
		// The copies let go of the file's text.
		use.From, use.Name, use.With = r.path, strings.Clone(use.Name), strings.Clone(use.With)
		r.uses = append(r.uses, use)
	}
}

// addBeside records a use whose name starts at the folder of the file.
func (r *reading) addBeside(use Use) {
	use.beside = true
	r.add(use)
}

// damaged is the error for a file that its reader cannot follow to the end.
func (r *reading) damaged(line int, format string, args ...any) error {
	return diag.Errorf(r.path, line, format, args...).WithFix("export it again, or restore it from version control")
}

// An element is an XML start tag.
type element struct {
	xml.StartElement
	line  int
	depth int // 0 for the root
}

func (e element) attr(name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// eachElement visits the start tags of an XML file.
func (r *reading) eachElement(data []byte, visit func(element)) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(files.Text(data), []byte("\uFFFD"))))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // the engine heeds no declared encoding
	for depth, seen := 0, false; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if depth == limit.SceneDepth {
				return r.damaged(line, "its elements nest more than %d deep", limit.SceneDepth)
			}
			visit(element{token, line, depth})
			depth, seen = depth+1, true
		case xml.EndElement:
			depth--
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return r.damaged(syntax.Line, "the XML is damaged: %s", syntax.Msg)
		}
		switch {
		case errors.Is(err, io.EOF) && seen:
			return nil
		case err != nil:
			return r.damaged(0, "the file is not XML")
		}
	}
}
