package scene

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

// walker reads JSON a value at a time, so that every fault has a line.
type walker struct {
	path string
	text []byte
	dec  *json.Decoder

	counted, newlines int // text[:counted] holds that many newlines
}

// newWalker checks the syntax first, which leaves only faults of meaning for the walk.
func newWalker(path string, text []byte) (*walker, error) {
	w := &walker{path: path, text: text, dec: json.NewDecoder(bytes.NewReader(text))}
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, w.errorf(0, "the file is empty").WithFix(`a scene looks like {"size": [480, 320], "plists": [], "nodes": []}`)
	case !utf8.Valid(text):
		for line := range bytes.Lines(text) {
			if w.newlines++; !utf8.Valid(line) {
				break
			}
		}
		return nil, w.errorf(w.newlines, "the text is not UTF-8").WithFix("save the file as UTF-8")
	case !json.Valid(text):
		return nil, w.syntaxError()
	}
	return w, nil
}

func (w *walker) syntaxError() error {
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(w.text, new(struct{})))
	at := max(int(syntax.Offset)-1, 0)
	before, fix := bytes.TrimSpace(w.text[:at]), "check the commas, quotes and brackets there"
	switch {
	case json.Valid(before):
		fix = "a scene is one JSON object, and a trace's name ends in .jsonl"
	case w.text[at] >= utf8.RuneSelf:
		r, _ := utf8.DecodeRune(w.text[at:])
		return w.errorf(w.lineAt(at), "%+q (%[1]c) stands outside quotes", r).WithFix("use ASCII commas, colons, quotes and spaces")
	case w.text[at] == '/':
		fix = `JSON has no comments, but a node may have a "name"`
	case bytes.HasSuffix(before, []byte(",")) && (w.text[at] == ']' || w.text[at] == '}'):
		fix = "remove the comma before it"
	case strings.Contains(syntax.Error(), "escape"):
		fix = "write paths with forward slashes"
	}
	return w.errorf(w.lineAt(at), "%v", syntax).WithFix("%s", fix)
}

func (w *walker) errorf(line int, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(w.path, line, format, args...)
}

// lineAt must be asked about offsets in rising order.
func (w *walker) lineAt(offset int) int {
	w.newlines += bytes.Count(w.text[w.counted:offset], []byte("\n"))
	w.counted = offset
	return w.newlines + 1
}

// peek returns the first byte of the next key or value, and its line.
func (w *walker) peek() (first byte, line int) {
	rest := bytes.TrimLeft(w.text[w.dec.InputOffset():], " \t\r\n,:")
	return rest[0], w.lineAt(len(w.text) - len(rest))
}

// object calls member for each key, to read its value. A null is an absent key.
func (w *walker) object(what string, keys []string, member func(key string) error) error {
	if first, line := w.peek(); first != '{' {
		return w.errorf(line, "%s must be an object, in { }", what)
	}
	w.skipToken()
	seen := make([]string, 0, 8)
	for w.dec.More() {
		_, line := w.peek()
		token, _ := w.dec.Token()
		key, _ := token.(string)
		if !slices.Contains(keys, key) {
			fix := cmp.Or(suggest.Fix(key, slices.Values(keys)), "it takes "+plain.List(keys, "and"))
			return w.errorf(line, "%s has no key %.40q", what, key).WithFix("%s", fix)
		}
		if slices.Contains(seen, key) {
			return w.errorf(line, "%s has %q twice", what, key).WithFix("remove one")
		}
		seen = append(seen, key)
		if first, _ := w.peek(); first == 'n' {
			w.skipToken()
		} else if err := member(key); err != nil {
			return err
		}
	}
	w.skipToken()
	return nil
}

// list calls item for each element, to read it.
func (w *walker) list(key string, item func(line int) error) error {
	if first, line := w.peek(); first != '[' {
		return w.errorf(line, "%q must be a list, in [ ]", key)
	}
	w.skipToken()
	for w.dec.More() {
		_, line := w.peek()
		if err := item(line); err != nil {
			return err
		}
	}
	w.skipToken()
	return nil
}

func (w *walker) skipToken() { _, _ = w.dec.Token() } // the syntax is known to be sound

// value decodes a key's value into what target points to, and then runs check, if there is one.
func (w *walker) value(key string, target any, check func() error) error {
	first, line := w.peek()
	var err error
	if first == '-' || first >= '0' && first <= '9' {
		var number json.Number
		_ = w.dec.Decode(&number)
		// Lua and Python write a whole number as 255.0.
		err = json.Unmarshal([]byte(strings.TrimSuffix(string(number), ".0")), target)
	} else {
		err = w.dec.Decode(target)
	}
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return w.errorf(line, "%s", diag.FromJSON(err, nil, strconv.Quote(key)).Message)
	}
	if err == nil && check != nil {
		err = check()
	}
	if err != nil {
		fault := diag.At(w.path, line, err)
		fault.Message = strconv.Quote(key) + ": " + fault.Message
		return fault
	}
	return nil
}
