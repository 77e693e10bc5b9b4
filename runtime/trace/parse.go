package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/runtime"
)

const exampleLine = `{"frame": 0, "op": "load_plist", "plist": "hero.plist"}`

// parse fills the event from a line, checking all that needs no other line.
func (ev *Event) parse(line []byte, recorded bool) (err error) {
	*ev = Event{}
	a := &ev.args
	if a.decode(line) != nil {
		if err := a.decode(essentials(line, recorded)); err != nil {
			return err
		}
	}
	if !recorded { // in any other trace these keys are the user's own
		a.Shape = runtime.Shape{}
	}
	if ev.op, err = findOp(a.Op); err != nil {
		return err
	}
	switch {
	case math.IsNaN(a.Frame):
		return badLine(`%s has no "frame"`, a.Op).WithFix("give the number of the frame in which it happens")
	case !isWhole(a.Frame, limit.FrameNumber):
		return badLine("the frame is %v", a.Frame).WithFix("it must be a whole number from 0 to the limit of %d", int64(limit.FrameNumber))
	case !utf8.Valid(line) && a.hasBrokenName():
		return badLine("a name or a path is not UTF-8").WithFix("save the trace as UTF-8")
	}
	for _, needed := range ev.op.needs {
		if !needed.given(a) {
			return badLine("%s needs %s", a.Op, needed.what)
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
func essentials(line []byte, recorded bool) []byte {
	var values map[string]json.RawMessage
	if line[0] != '{' || json.Unmarshal(line, &values) != nil {
		return line
	}
	var name string
	_ = json.Unmarshal(values["op"], &name) // the second try reports a bad one
	op := cmp.Or(ops[name], &op{})
	for key, value := range values {
		if values[key] = withoutZeroFraction(value); !op.reads(key) || !recorded && shape.has(key) {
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
		return badLine("%.40q is not an event", line).WithFix("a trace has one JSON object a line, like %s", exampleLine)
	}
	err := json.Unmarshal(line, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		mismatch.Field = strconv.Quote(mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]) // without the embedded struct's name
		wrong := diag.FromJSON(mismatch, line, "the event")
		wrong.Line = 0 // it counted from this line
		return wrong
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		invalid := badLine("not valid JSON at column %d: %w", syntax.Offset, err)
		switch {
		case isUnfinished(line):
			return badLine("the JSON object does not end on this line").WithFix("write each event on one line")
		case bytes.HasSuffix(line[:max(syntax.Offset-1, 0)], []byte(`\`)):
			return invalid.WithFix("write a backslash twice, or use forward slashes")
		}
		return invalid.WithFix("mend the line or remove it")
	}
	return err
}
