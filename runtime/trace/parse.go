package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

const exampleLine = `{"frame": 0, "op": "load_plist", "plist": "hero.plist"}`

// parse fills the event from a line, checking all that needs no other line.
func (ev *Event) parse(line []byte) (err error) {
	*ev = Event{}
	a := &ev.args
	if a.decode(line) != nil {
		if err := a.decode(essentials(line)); err != nil {
			return err
		}
	}
	if ev.op, err = findOp(a.Op); err != nil {
		return err
	}
	switch {
	case math.IsNaN(a.Frame):
		return fmt.Errorf(`%s has no "frame"; give the number of the frame in which it happens`, a.Op)
	case !isWhole(a.Frame, limit.FrameNumber):
		return fmt.Errorf("the frame is %v; it must be a whole number from 0 to the limit of %d", a.Frame, int64(limit.FrameNumber))
	case !utf8.Valid(line) && a.hasBrokenName():
		return errors.New("a name or a path is not UTF-8; save the trace as UTF-8")
	}
	for _, needed := range ev.op.needs {
		if !needed.given(a) {
			return fmt.Errorf("%s needs %s", a.Op, needed.what)
		}
	}
	ev.Frame, ev.Op, ev.Node, ev.Label = int64(a.Frame), a.Op, string(a.Node), string(a.Label)
	return nil
}

func (a *args) decode(line []byte) error {
	*a = args{Frame: math.NaN()}
	return decode(line, a)
}

// essentials rewrites a line for a second try: without the keys that its op
// does not read, which may hold anything, and with 100 for a script's 100.0.
func essentials(line []byte) []byte {
	var values map[string]json.RawMessage
	if line[0] != '{' || json.Unmarshal(line, &values) != nil {
		return line
	}
	var name string
	_ = json.Unmarshal(values["op"], &name) // the second try reports a bad one
	op := cmp.Or(ops[name], &op{})
	for key, value := range values {
		if values[key] = withoutZeroFraction(value); !op.reads(key) {
			delete(values, key)
		}
	}
	var rewritten bytes.Buffer
	encoder := json.NewEncoder(&rewritten)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(values) // each value has just been decoded
	return rewritten.Bytes()
}

func withoutZeroFraction(value []byte) []byte {
	if whole, fraction, _ := bytes.Cut(value, []byte(".")); len(bytes.Trim(fraction, "0")) == 0 {
		return whole
	}
	return value
}

func isWhole(x, most float64) bool { return x >= 0 && x <= most && x == math.Trunc(x) }

func (a *args) hasBrokenName() bool {
	return slices.ContainsFunc(append([]string{a.Plist, a.Texture, a.Sprite}, a.Sprites...),
		func(name string) bool { return strings.ContainsRune(name, utf8.RuneError) })
}

// decode is json.Unmarshal with errors in the user's terms.
func decode(line []byte, into any) error {
	if line[0] != '{' {
		return fmt.Errorf("%.40q is not an event; a trace has one JSON object a line, like %s", line, exampleLine)
	}
	err := json.Unmarshal(line, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		return fmt.Errorf("%q has the wrong kind of value (%.40s); it takes %s", key, mismatch.Value, plain.JSONKind(mismatch.Type))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		switch {
		case isUnfinished(line):
			return errors.New("the JSON object does not end on this line; write each event on one line")
		case bytes.HasSuffix(line[:max(syntax.Offset-1, 0)], []byte(`\`)):
			return fmt.Errorf("not valid JSON at column %d: %w; write a backslash twice, or use forward slashes", syntax.Offset, err)
		}
		return fmt.Errorf("not valid JSON at column %d: %w; mend the line or remove it", syntax.Offset, err)
	}
	return err
}
