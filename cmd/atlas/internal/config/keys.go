package config

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

// A keyChecker finds the first unknown key, and the lines that the decoder does
// not tell. Its strict mode would not do: that loses the table that an inline
// key is in, and knows nothing of rule ids.
type keyChecker struct {
	unstable.Parser
	line      int
	complaint string
	entries   map[string][]unstable.Range // where each table of a list such as [[overrides]] starts
	version   unstable.Range
}

// checkKeys leaves bad syntax to the decoder.
func checkKeys(data []byte) *keyChecker {
	k := &keyChecker{entries: map[string][]unstable.Range{}}
	var table toml.Key
	for k.Reset(data); k.complaint == "" && k.NextExpression(); {
		if node := k.Expression(); node.Kind == unstable.KeyValue {
			k.check(table, node)
		} else if table = k.extend(nil, node); len(table) == 1 {
			k.entries[table[0]] = append(k.entries[table[0]], startOf(node))
		}
	}
	return k
}

// startOf is the first part of a node's key.
func startOf(node *unstable.Node) unstable.Range {
	parts := node.Key()
	parts.Next()
	return parts.Node().Raw
}

// lineOf gives 0 for what was not seen.
func (k *keyChecker) lineOf(r unstable.Range) int {
	if r.Length == 0 {
		return 0
	}
	return plain.LineAt(k.Data(), int(r.Offset))
}

func (k *keyChecker) entryLine(list string, i int) int {
	if i >= len(k.entries[list]) {
		return 0
	}
	return k.lineOf(k.entries[list][i])
}

func (k *keyChecker) check(table toml.Key, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		k.checkPair(k.extend(table, node), node)
		return
	}
	if node.Kind == unstable.InlineTable && len(table) == 1 {
		k.entries[table[0]] = append(k.entries[table[0]], node.Raw)
	}
	for members := node.Children(); k.complaint == "" && members.Next(); {
		k.check(table, members.Node())
	}
}

func (k *keyChecker) checkPair(key toml.Key, pair *unstable.Node) {
	if k.complaint != "" {
		return
	}
	if slices.Equal(key, toml.Key{"version"}) {
		k.version = startOf(pair)
	}
	// The decoder hands a bare number or boolean over as text, and drops the line of a refusal.
	value := pair.Value()
	checked, ok := reflect.New(typeOf(key)).Interface().(encoding.TextUnmarshaler)
	if ok && (value.Kind == unstable.Bool || value.Kind == unstable.Integer || value.Kind == unstable.Float) {
		if err := checked.UnmarshalText(value.Data); err != nil {
			k.line, k.complaint = k.lineOf(startOf(pair)), err.Error()
		}
	}
	k.check(key, value)
}

// extend adds the parts of a node's key to those of its table.
func (k *keyChecker) extend(key toml.Key, node *unstable.Node) toml.Key {
	for parts := node.Key(); k.complaint == "" && parts.Next(); {
		if key = append(slices.Clip(key), string(parts.Node().Data)); typeOf(key) == nil {
			k.line, k.complaint = k.lineOf(parts.Node().Raw), unknownKey(key)
		}
	}
	return key
}

func unknownKey(key toml.Key) string {
	table, name := typeOf(key[:len(key)-1]), key[len(key)-1]
	known := slices.Sorted(maps.Keys(keysOf(table)))
	complaint := fmt.Sprintf("there is no key %q", strings.Join(key, "."))
	switch hint := suggest.Hint(name, slices.Values(known)); {
	case typeOf(toml.Key{name}) != nil:
		return complaint + "; " + name + " belongs above the first [table]"
	case typeOf(toml.Key{"validate", name}) != nil:
		return complaint + "; " + name + " belongs under [validate]"
	case table == reflect.TypeFor[severities]():
		_, err := lint.FindRule(name)
		return err.Error()
	case hint != "":
		return complaint + hint
	case len(known) == 0:
		return complaint + "; " + key[len(key)-2] + " must be " + shape(table)
	}
	return complaint + "; the keys are " + plain.List(known, "and")
}

// typeOf returns the type that holds a key, or nil.
func typeOf(key toml.Key) reflect.Type {
	t := reflect.TypeFor[file]()
	for _, name := range key {
		t = keysOf(t)[name]
	}
	return t
}

// keysOf lists the keys of a table, or of each table in a list.
func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	switch {
	case t == nil:
	case t == reflect.TypeFor[severities]():
		for _, rule := range allRules() {
			keys[rule.ID] = t.Elem()
		}
	case t.Kind() == reflect.Slice:
		return keysOf(t.Elem())
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if name := field.Tag.Get("toml"); name != "" {
				keys[name] = field.Type
			}
		}
	}
	return keys
}

var allRules = sync.OnceValue(lint.Rules)
