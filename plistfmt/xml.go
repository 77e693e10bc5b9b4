package plistfmt

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
)

// xmlReader reads XML as the engine does off Apple's systems: tinyxml2 1.0
// feeding DictMaker in CCFileUtils.cpp. Package encoding/xml cannot stand in,
// since it rejects 8-bit text that is not UTF-8, which the engine passes through.
type xmlReader struct {
	tree
	rest     string
	line     int
	elements []element // those that are open
	finished bool      // the root element has closed

	key      string // the engine keeps one key for the whole file, not one for each dictionary
	keyLine  int
	keyFresh bool            // no value has taken the key yet
	text     string          // the last piece of the scalar that is open
	earlier  strings.Builder // its other pieces, where a comment divides it
	noted    uint            // a bit for each kind of oddity that note has recorded
}

type element struct {
	name string
	line int
}

func readXML(text string) (*tree, *diag.Diagnostic) {
	r := xmlReader{rest: text, line: 1}
	// A value and its key take three or four tags. A file that may pass the limit
	// gets all its room at once, since growing would double the memory of refusing it.
	tags := strings.Count(text, "<")
	room := tags/3 + 8
	if tags >= limit.PlistValues {
		room = limit.PlistValues
	}
	r.nodes = make(value, 0, room)
	for !r.finished && r.rest != "" {
		if err := r.next(); err != nil {
			return nil, err
		}
	}
	if len(r.elements) > 0 {
		return nil, r.cutOff()
	}
	if len(r.nodes) == 0 {
		return nil, malformed(0, "the file holds no plist <dict>", "name the atlas's .plist file")
	}
	if r.skipSpace(); r.rest != "" && !strings.HasPrefix(r.rest, "<!--") {
		r.note(TrailingText, r.rest)
	}
	r.nodes = r.nodes[:1+r.nodes[0].span]
	return &r.tree, nil
}

// next reads the text up to the next markup, and then the markup.
func (r *xmlReader) next() *diag.Diagnostic {
	text, line := r.rest, r.line
	if r.skipSpace(); r.rest == "" {
		return nil
	}
	if r.rest[0] != '<' { // text that is only white space is dropped
		length := strings.IndexByte(text, '<')
		if length < 0 {
			length = len(text)
		}
		r.onText(r.unescape(text[:length]))
		r.rest, r.line = text, line
		r.advance(length)
		return nil
	}
	if len(r.rest) > 1 && r.rest[1] != '!' && r.rest[1] != '?' {
		return r.tag()
	}
	for _, markup := range [...]struct{ start, end string }{{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}, {"<!", ">"}} {
		if body, ok := strings.CutPrefix(r.rest, markup.start); ok {
			body, _, closed := strings.Cut(body, markup.end)
			if !closed {
				break
			}
			if markup.end == "]]>" {
				r.onText(body)
			}
			r.advance(len(markup.start) + len(body) + len(markup.end))
			return nil
		}
	}
	return r.cutOff()
}

func (r *xmlReader) skipSpace() {
	i := 0
	for ; i < len(r.rest) && isSpace(r.rest[i]); i++ {
		if r.rest[i] == '\n' {
			r.line++
		}
	}
	r.rest = r.rest[i:]
}

func (r *xmlReader) advance(n int) {
	r.line += strings.Count(r.rest[:n], "\n")
	r.rest = r.rest[n:]
}

func (r *xmlReader) tag() *diag.Diagnostic {
	start := 1
	closing := r.rest[1] == '/'
	if closing {
		start++
	}
	end := start
	for end < len(r.rest) && isNameByte(r.rest[end]) {
		end++
	}
	tag := element{r.rest[start:end], r.line}
	if tag.name == "" && end < len(r.rest) {
		return malformed(r.line, "a < starts no tag", "write it as &lt;")
	}
	r.rest = r.rest[end:]
	empty, ok := r.skipAttributes()
	switch {
	case !ok && r.rest == "":
		return r.cutOff()
	case !ok:
		return malformed(tag.line, fmt.Sprintf("the tag <%s has no >", shorten(tag.name)), "close the tag")
	case closing:
		return r.onEnd(tag)
	}
	if err := r.onStart(tag); err != nil || !empty {
		return err
	}
	return r.onEnd(tag)
}

// skipAttributes moves past the end of a tag, and reports whether that was "/>".
func (r *xmlReader) skipAttributes() (empty, ok bool) {
	if rest, ok := strings.CutPrefix(r.rest, ">"); ok {
		r.rest = rest
		return false, true
	}
	var quote byte
	for i := range len(r.rest) {
		switch c := r.rest[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '<':
			return false, false
		case c == '>':
			empty = r.rest[i-1] == '/'
			r.advance(i + 1)
			return empty, true
		}
	}
	r.advance(len(r.rest))
	return false, false
}

func (r *xmlReader) onStart(tag element) *diag.Diagnostic {
	if len(r.elements) > limit.PlistDepth+2 { // <plist> and a scalar are not levels
		return tooDeep(tag.line)
	}
	r.elements = append(r.elements, tag)
	switch tag.name {
	case "dict":
		return r.addValue(typeDict, "", tag)
	case "array":
		return r.addValue(typeArray, "", tag)
	}
	return nil
}

func (r *xmlReader) onEnd(tag element) *diag.Diagnostic {
	if len(r.elements) == 0 {
		return malformed(tag.line, fmt.Sprintf("</%s> closes nothing", shorten(tag.name)), fixExport)
	}
	open := r.elements[len(r.elements)-1]
	if open.name != tag.name {
		return malformed(tag.line, fmt.Sprintf("</%s> does not match the <%s> of line %d", shorten(tag.name), shorten(open.name), open.line),
			"mend the tags, or "+fixExport)
	}
	r.elements = r.elements[:len(r.elements)-1]
	r.finished = len(r.elements) == 0
	switch tag.name {
	case "dict", "array":
		r.close()
	case "true", "false":
		return r.addValue(typeBool, tag.name, open)
	case "string":
		return r.addValue(typeString, r.takeText(), open)
	case "integer":
		return r.addNumber(typeInteger, appleInteger, open)
	case "real":
		return r.addNumber(typeReal, appleReal, open)
	case "data":
		return r.addValue(typeData, r.takeText(), open)
	case "date":
		return r.addValue(typeDate, r.takeText(), open)
	}
	return nil
}

func (r *xmlReader) addNumber(typ valueType, valid func(string) bool, tag element) *diag.Diagnostic {
	text := r.takeText()
	if !valid(strings.TrimSpace(text)) {
		r.oddities = appendOddity(r.oddities, Oddity{Kind: BadNumber, Line: tag.line, Key: shorten(r.key), Text: shorten(text), ReadAs: typ.String()})
	}
	return r.addValue(typ, text, tag)
}

// appleInteger and appleReal say what parseIntegerTag and parseRealTag take, in Apple's CFPropertyList.c.
func appleInteger(text string) bool {
	digits := strings.TrimLeft(text, "+-")
	if hex, ok := strings.CutPrefix(strings.ToLower(digits), "0x"); ok {
		return hex != "" && strings.Trim(hex, "0123456789abcdef") == ""
	}
	return digits != "" && countDigits(digits) == len(digits)
}

func appleReal(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

func (r *xmlReader) onText(text string) {
	var in element
	if len(r.elements) > 0 {
		in = r.elements[len(r.elements)-1]
	}
	switch in.name {
	case "key": // where a comment divides a key, only the last piece is kept
		r.key, r.keyLine, r.keyFresh = text, in.line, true
	case "string", "integer", "real", "data", "date":
		r.earlier.WriteString(r.text)
		r.text = text
	case "", "plist", "dict", "array":
		r.note(StrayText, text)
	}
}

func (r *xmlReader) takeText() string {
	text := r.earlier.String() + r.text
	r.earlier.Reset()
	r.text = ""
	return text
}

func (r *xmlReader) addValue(typ valueType, text string, tag element) *diag.Diagnostic {
	n := node{typ: typ, text: text, line: int32(tag.line)}
	if r.inDict() {
		n.key = r.key
		if r.keyFresh {
			n.line = int32(r.keyLine)
		} else {
			r.oddities = appendOddity(r.oddities, Oddity{Kind: UnnamedValue, Line: tag.line, Key: shorten(r.key), Text: shorten(text)})
		}
		r.keyFresh = false
	}
	return r.add(n)
}

// note records the first oddity of a kind that concerns the file as a whole.
func (r *xmlReader) note(kind OddityKind, text string) {
	if r.noted&(1<<kind) == 0 {
		r.noted |= 1 << kind
		r.oddities = append(r.oddities, Oddity{Kind: kind, Line: r.line, Text: shorten(strings.TrimSpace(text))})
	}
}

func (r *xmlReader) cutOff() *diag.Diagnostic {
	cause := "the file is cut off in the middle of a tag or comment"
	if len(r.elements) > 0 {
		open := r.elements[len(r.elements)-1]
		cause = fmt.Sprintf("the file is cut off inside the <%s> of line %d", shorten(open.name), open.line)
	}
	return malformed(r.line, cause, fixExport)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *xmlReader) unescape(text string) string {
	if strings.IndexByte(text, '\r') >= 0 {
		text = lineEnds.Replace(text)
	}
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	var out strings.Builder
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "&")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		rest = after
		name, _, closed := strings.Cut(rest[:min(len(rest), len("#x0010FFFF;"))], ";")
		if char, ok := entity(name); ok && closed {
			out.WriteRune(char)
			rest = rest[len(name)+1:]
		} else {
			out.WriteByte('&')
			r.note(BareAmpersand, text)
		}
	}
}

func entity(name string) (char rune, ok bool) {
	if i := slices.Index([]string{"amp", "lt", "gt", "quot", "apos"}, name); i >= 0 {
		return rune(`&<>"'`[i]), true
	}
	digits, ok := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	return rune(code), ok && err == nil && code != 0 && utf8.ValidRune(rune(code))
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= ':' || c == '_' || c == '-' || c == '.' || c >= utf8.RuneSelf
}

// shorten copies at most a line's worth of text, for a message.
func shorten(text string) string {
	const most = 80
	if len(text) <= most {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
