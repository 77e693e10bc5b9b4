package plistfmt

import (
	"fmt"
	"iter"
	"strconv"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
)

// valueType is the type of a plist value.
type valueType uint8

const (
	typeString valueType = iota
	typeInteger
	typeReal
	typeBool
	typeData // in base 64
	typeDate // as in RFC 3339
	typeArray
	typeDict
)

func (t valueType) String() string {
	return [...]string{"string", "integer", "real", "boolean", "data", "date", "array", "dict"}[t]
}

type node struct {
	typ  valueType
	line int32 // of the key, if there is one
	span int32 // how many nodes lie below this one
	key  string
	text string // of a scalar; "true" or "false" for a boolean
}

// value is a node followed by all that lie below it, in file order. A whole
// plist is so one allocation, and keeps its duplicate keys. Nil is an absent value.
type value []node

func (v value) is(t valueType) bool { return v != nil && v[0].typ == t }

func (v value) isScalar() bool { return v != nil && v[0].typ < typeArray }

func (v value) key() string { return v[0].key }

func (v value) line() int {
	if v == nil {
		return 0
	}
	return int(v[0].line)
}

// text is a scalar's text, and empty for anything else.
func (v value) text() string {
	if v == nil {
		return ""
	}
	return v[0].text
}

// reachesEngine is false for the types that the engine's readers skip.
func (v value) reachesEngine() bool { return v[0].typ != typeData && v[0].typ != typeDate }

// members yields the values that the engine finds in an array or a dictionary.
func (v value) members() iter.Seq[value] {
	return func(yield func(value) bool) {
		for member := range v.allMembers() {
			if member.reachesEngine() && !yield(member) {
				return
			}
		}
	}
}

func (v value) allMembers() iter.Seq[value] {
	return func(yield func(value) bool) {
		for i := 1; i < len(v); {
			end := i + 1 + int(v[i].span)
			if !yield(v[i:end:end]) {
				return
			}
			i = end
		}
	}
}

// get returns a dictionary's last value for key, as the engine does.
func (v value) get(key string) (found value) {
	if !v.is(typeDict) {
		return nil
	}
	for member := range v.members() {
		if member.key() == key {
			found = member
		}
	}
	return found
}

func stringValue(text string) value { return value{{typ: typeString, text: text}} }
func boolValue(b bool) value        { return value{{typ: typeBool, text: strconv.FormatBool(b)}} }
func integerValue(n int) value      { return value{{typ: typeInteger, text: strconv.Itoa(n)}} }

// with returns v with one more member, unless that is absent.
func (v value) with(key string, member value) value {
	if member == nil {
		return v
	}
	v = append(v, member...)
	v[len(v)-len(member)].key = key
	v[0].span = int32(len(v) - 1)
	return v
}

// tree collects the nodes that a parser meets, and enforces the limits.
type tree struct {
	nodes    value
	open     []int // the containers that are not closed yet
	oddities []Oddity
}

func (t *tree) add(n node) *diag.Diagnostic {
	if len(t.nodes) == limit.PlistValues {
		return tooManyValues(int(n.line))
	}
	if n.typ >= typeArray {
		if len(t.open) == limit.PlistDepth {
			return tooDeep(int(n.line))
		}
		t.open = append(t.open, len(t.nodes))
	}
	t.nodes = append(t.nodes, n)
	return nil
}

func (t *tree) close() {
	last := len(t.open) - 1
	t.nodes[t.open[last]].span = int32(len(t.nodes) - 1 - t.open[last])
	t.open = t.open[:last]
}

func (t *tree) inDict() bool {
	return len(t.open) > 0 && t.nodes[t.open[len(t.open)-1]].typ == typeDict
}

func tooMuch(line int, cause string) *diag.Diagnostic {
	return malformed(line, cause, fixLimit)
}

func tooDeep(line int) *diag.Diagnostic {
	return tooMuch(line, fmt.Sprintf("the plist nests more than %d levels deep", limit.PlistDepth))
}

func tooManyValues(line int) *diag.Diagnostic {
	return tooMuch(line, fmt.Sprintf("the plist holds more than %d values", limit.PlistValues))
}
