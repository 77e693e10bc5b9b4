package config

import (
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

// A keyChecker finds the first unknown key. The decoder's strict mode would not
// do: it loses the table that an inline key is in, and knows nothing of rule ids.
type keyChecker struct {
	unstable.Parser
	line      int
	complaint string
}

// checkKeys leaves bad syntax to the decoder.
func (c *Config) checkKeys(data []byte) error {
	var k keyChecker
	var table toml.Key
	for k.Reset(data); k.complaint == "" && k.NextExpression(); {
		if node := k.Expression(); node.Kind == unstable.KeyValue {
			k.check(table, node)
		} else {
			table = k.extend(nil, node)
		}
	}
	if k.complaint != "" {
		return c.errorf(k.line, "%s", k.complaint)
	}
	return nil
}

func (k *keyChecker) check(table toml.Key, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		k.check(k.extend(table, node), node.Value())
		return
	}
	for members := node.Children(); k.complaint == "" && members.Next(); {
		k.check(table, members.Node())
	}
}

// extend adds the parts of a node's key to those of its table.
func (k *keyChecker) extend(key toml.Key, node *unstable.Node) toml.Key {
	for parts := node.Key(); k.complaint == "" && parts.Next(); {
		if key = append(slices.Clip(key), string(parts.Node().Data)); typeOf(key) == nil {
			k.line, k.complaint = k.Shape(parts.Node().Raw).Start.Line, unknownKey(key)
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
