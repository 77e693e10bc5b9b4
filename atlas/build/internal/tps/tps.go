// Package tps reads the XML of a TexturePacker project into a tree. It knows no setting.
package tps

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// A Value is a setting, a group of settings, or an item of a list.
type Value struct {
	Keys    []string // equal values of a map are stored once, after all their keys
	Line    int
	Text    string // of a scalar; "true" or "false" for a switch
	Members []*Value
}

// Parse returns the project's settings. It uses path only in errors.
func Parse(path string, data []byte) (*Value, error) {
	if bytes.HasPrefix(data, []byte("\x00\x00\x00\x1a\x00T\x00e\x00x")) {
		return nil, diag.Errorf(path, 0, "is a binary project of TexturePacker 2").WithFix("open it in version 3 or later, and save it")
	}
	p := parser{xml.NewDecoder(bytes.NewReader(files.Text(data))), 0}
	document, err := p.value("", 0)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, diag.Errorf(path, syntax.Line, "is not well-formed XML: %s", syntax.Msg).WithFix("look there for a damaged line or a merge conflict")
	} else if err != nil {
		return nil, diag.At(path, p.line(), err)
	}
	if len(document.Members) == 1 && len(document.Members[0].Members) == 1 && document.Members[0].Members[0].Get("fileFormatVersion") != nil {
		return document.Members[0].Members[0], nil
	}
	return nil, diag.Errorf(path, 0, "is not a TexturePacker project").WithFix("name a file that TexturePacker saved")
}

type parser struct {
	*xml.Decoder
	values int
}

func (p *parser) line() int {
	line, _ := p.InputPos()
	return line
}

// value reads up to the end of the element that has just begun.
func (p *parser) value(element string, depth int) (*Value, error) {
	if p.values++; depth > limit.PlistDepth || p.values > limit.PlistValues {
		return nil, diag.Errorf("", 0, "is past the limit of %d values, or of %d levels", limit.PlistValues, limit.PlistDepth).WithFix("check that it is the right file")
	}
	v := &Value{Line: p.line()}
	var (
		text strings.Builder
		keys []string
	)
	for {
		token, err := p.Token()
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			member, err := p.value(token.Name.Local, depth+1)
			if err != nil {
				return nil, err
			}
			if token.Name.Local == "key" {
				keys = append(keys, member.Text)
			} else {
				member.Keys, keys = keys, nil
				v.Members = append(v.Members, member)
			}
		case xml.EndElement, nil:
			switch element {
			case "true", "false":
				v.Text = element
			case "string", "filename", "key":
				v.Text = text.String()
			default:
				v.Text = strings.TrimSpace(text.String())
			}
			if len(keys) > 0 { // a line that a bad merge left behind
				return nil, diag.Errorf("", 0, "the key %q has no value", keys[0]).WithFix("save the project again in TexturePacker")
			}
			return v, nil
		}
	}
}

// Get follows a path of keys. It returns nil where that ends, and may be called on nil.
func (v *Value) Get(keys ...string) *Value {
	if v == nil || len(keys) == 0 {
		return v
	}
	for _, member := range v.Members {
		if slices.Contains(member.Keys, keys[0]) {
			return member.Get(keys[1:]...)
		}
	}
	return nil
}

// String is the text, or empty for nil.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// Items are the members, or none for nil.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.Members
}
