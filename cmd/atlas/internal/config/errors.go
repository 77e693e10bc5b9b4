package config

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

// explain words the decoder's complaint for someone who has never seen our types.
func explain(err error) diag.Diagnostic {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		key := strict.Errors[0].Key()
		return diag.Errorf("", line, "there is no key %q", strings.Join(key, ".")).WithFix("%s", keyHint(key))
	}
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return diag.Errorf("", 0, "%s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, _ := decode.Position()
	switch cause := strings.TrimPrefix(decode.Error(), "toml: "); {
	case strings.HasPrefix(cause, "cannot "):
		return diag.Errorf("", line, "%s must be %s", strings.Join(decode.Key(), "."), shape(typeOf(decode.Key())))
	case strings.Contains(cause, "escape"):
		return diag.Errorf("", line, "%s", cause).WithFix("write paths with forward slashes")
	default:
		return diag.Errorf("", line, "%s", cause)
	}
}

// keyHint says where a key belongs, or which one was meant.
func keyHint(key toml.Key) string {
	name, known := key[len(key)-1], slices.Sorted(maps.Keys(keysOf(typeOf(key[:len(key)-1]))))
	switch nearest, near := suggest.Nearest(name, slices.Values(known)); {
	case typeOf(toml.Key{name}) != nil:
		return name + " belongs above the first [table]"
	case typeOf(toml.Key{"validate", name}) != nil:
		return name + " belongs under [validate]"
	case len(key) == 1 && typeOf(toml.Key{"build", name}) != nil:
		return name + " belongs under [build] or [[atlas]]"
	case near:
		return `did you mean "` + nearest + `"?`
	case len(known) == 0:
		return "see the manual's page on atlas.toml"
	}
	return "the keys are " + plain.List(known, "and")
}

func shape(t reflect.Type) string {
	switch isTable := len(keysOf(t)) > 0; {
	case t == nil:
		return "of another type"
	case t.Kind() == reflect.Slice && isTable:
		return "a list of tables, each headed in [[double brackets]]"
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Float32:
		return "two numbers, such as [0.5, 0]"
	case t.Kind() == reflect.Slice:
		return `a list of strings, such as ["a", "b"]`
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Float64:
		return "names with their numbers, such as { hd = 1, sd = 0.5 }"
	case isTable, t.Kind() == reflect.Map:
		return "a table, headed in [single brackets]"
	case t.Kind() == reflect.Int:
		return "a whole number"
	case t.Kind() == reflect.Float64:
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	}
	return "a string in quotes"
}

// typeOf returns the type that holds a key, or nil.
func typeOf(key toml.Key) reflect.Type {
	t := reflect.TypeFor[file]()
	for _, name := range key {
		if t != nil && t.Kind() == reflect.Map {
			t = t.Elem()
		} else {
			t = keysOf(t)[name]
		}
	}
	return t
}

// keysOf lists the keys of a table, or of each table in a list.
func keysOf(t reflect.Type) map[string]reflect.Type {
	if t != nil && t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	keys := map[string]reflect.Type{}
	if t != nil && t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if name := field.Tag.Get("toml"); name != "" {
				if keys[name] = field.Type; field.Type.Kind() == reflect.Pointer {
					keys[name] = field.Type.Elem()
				}
			}
		}
	}
	return keys
}
