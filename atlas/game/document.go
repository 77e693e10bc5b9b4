package game

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// A node is a value of JSON, or an element or attribute of XML. Cocos Studio
// saves one layout in both, so one tree lets one reader serve them.
type node struct {
	key, text string // a member of an array has no key
	line      int
	quoted    bool // the text is a string, and not a number or a boolean
	children  []node
}

// get returns the first child with that key, or an empty node.
func (n *node) get(key string) *node {
	for i := range n.children {
		if n.children[i].key == key {
			return &n.children[i]
		}
	}
	return &noNode
}

var noNode node

// all yields n and each node below it, in file order.
func (n *node) all() iter.Seq[*node] { return func(yield func(*node) bool) { n.visit(yield) } }

func (n *node) visit(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for i := range n.children {
		if !n.children[i].visit(yield) {
			return false
		}
	}
	return true
}

// A builder puts nodes together as a parser meets them.
type builder struct {
	nodes []node // the open nodes, each followed by its children so far
	open  []int
	kept  int
}

func (b *builder) start(n node) {
	b.open, b.nodes = append(b.open, len(b.nodes)), append(b.nodes, n)
}

// end closes a node. It drops one that holds no string, as most of an armature's do.
func (b *builder) end() {
	at := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	children := b.nodes[at+1:]
	if slices.ContainsFunc(children, func(n node) bool { return n.quoted || n.children != nil }) {
		b.nodes[at].children, b.kept, at = slices.Clone(children), b.kept+len(children), at+1
	}
	b.nodes = b.nodes[:at]
}

func (b *builder) tooLarge() bool {
	return len(b.open) > limit.SceneDepth || b.kept+len(b.nodes) > limit.ScannedValues
}

// root closes whatever is open, and returns the outermost node.
func (b *builder) root() *node {
	for len(b.open) > 0 {
		b.end()
	}
	if len(b.nodes) == 1 {
		return &b.nodes[0]
	}
	return &node{children: b.nodes}
}

// parseXML returns as much of the tree as it could read, even with an error.
func (r *reading) parseXML(data []byte) (*node, error) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(files.Text(data), []byte("\uFFFD"))))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // the engine heeds no declared encoding
	var b builder
	for seen := false; !b.tooLarge(); {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			seen = true
			b.start(node{key: token.Name.Local, line: line})
			for _, attr := range token.Attr {
				b.nodes = append(b.nodes, node{key: attr.Name.Local, text: attr.Value, line: line, quoted: true})
			}
		case xml.EndElement:
			b.end()
		case xml.CharData:
			if text := bytes.TrimSpace(token); len(text) > 0 {
				b.nodes = append(b.nodes, node{text: string(text), line: line, quoted: true})
			}
		}
		syntax, malformed := errors.AsType[*xml.SyntaxError](err)
		switch {
		case malformed && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
			return b.root(), r.damaged(syntax.Line, "the XML is cut off: %w", io.ErrUnexpectedEOF)
		case malformed:
			return b.root(), r.damaged(syntax.Line, "the XML is damaged: %s", syntax.Msg)
		case errors.Is(err, io.EOF) && seen:
			return b.root(), nil
		case err != nil:
			return b.root(), r.damaged(0, "the file is not XML")
		}
	}
	return b.root(), r.tooLarge()
}

// parseJSON is parseXML for JSON. Unlike package json it keeps lines, and it passes over the
// comments and spare commas of hand-written tables: it checks only that the brackets close.
func (r *reading) parseJSON(data []byte) (*node, error) {
	var b builder
	text, line, key := string(files.Text(data)), 1, ""
	if start := strings.TrimSpace(text); start == "" || !strings.ContainsAny(start[:1], "{[/") {
		return b.root(), r.damaged(0, "the file is not JSON")
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case ' ', '\t', '\r', ',':
			continue
		case '\n':
			line++
			continue
		case ':':
			if last := len(b.nodes) - 1; last >= 0 && !slices.Contains(b.open[max(0, len(b.open)-1):], last) {
				key, b.nodes = b.nodes[last].text, b.nodes[:last]
			}
			continue
		case '{', '[':
			b.start(node{key: key, line: line})
		case '}', ']':
			if len(b.open) == 0 {
				return b.root(), r.damaged(line, "the JSON closes a bracket that is not open")
			}
			b.end()
		case '"':
			value, length := jsonString(text[i:])
			b.nodes, i = append(b.nodes, node{key: key, text: value, line: line, quoted: true}), i+length-1
		default:
			end := i + 1
			for end < len(text) && text[end] != '\n' && (c == '/' && text[i:min(i+2, len(text))] == "//" || !endsScalar(text[end])) {
				end++
			}
			b.nodes, i = append(b.nodes, node{key: key, text: text[i:end], line: line}), end-1
		}
		if key = ""; b.tooLarge() {
			return b.root(), r.tooLarge()
		}
	}
	if len(b.open) > 0 {
		return b.root(), r.damaged(line, "the JSON is cut off")
	}
	return b.root(), nil
}

func endsScalar(c byte) bool {
	return c <= ' ' || c == ',' || c == ':' || c == '"' || c == '{' || c == '}' || c == '[' || c == ']'
}

// jsonString returns the value of the string that text starts with, and how long it is in the file.
func jsonString(text string) (value string, length int) {
	end, escaped := 1, false
	for ; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	if end >= len(text) {
		return "", len(text)
	}
	if escaped {
		var plain string
		if json.Unmarshal([]byte(text[:end+1]), &plain) == nil {
			return plain, end + 1
		}
	}
	return text[1:end], end + 1
}
