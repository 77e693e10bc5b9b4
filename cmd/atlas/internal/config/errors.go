package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

func (c *Config) errorf(line int, format string, args ...any) error {
	place := c.Path
	if line > 0 {
		place = fmt.Sprintf("%s:%d", c.Path, line)
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

// explain words the decoder's complaint for someone who has never seen our types.
func (c *Config) explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return c.errorf(line, "%s", unknownKey(first.Key()))
	}
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return c.errorf(0, "%s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, _ := decode.Position()
	switch cause := strings.TrimPrefix(decode.Error(), "toml: "); {
	case strings.HasPrefix(cause, "cannot "):
		return c.errorf(line, "%s must be %s", strings.Join(decode.Key(), "."), shape(typeOf(decode.Key())))
	case strings.Contains(cause, "escape"):
		return c.errorf(line, "%s; write paths with forward slashes", cause)
	default:
		return c.errorf(line, "%s", cause)
	}
}

func unknownKey(key toml.Key) string {
	for len(key) > 1 && typeOf(key[:len(key)-1]) == nil {
		key = key[:len(key)-1]
	}
	table, name := key[:len(key)-1], key[len(key)-1]
	known := slices.Sorted(maps.Keys(keysOf(typeOf(table))))
	complaint := fmt.Sprintf("there is no key %q", strings.Join(key, "."))
	switch hint := suggest.Hint(name, slices.Values(known)); {
	case hint != "":
		return complaint + hint
	case typeOf(toml.Key{name}) != nil:
		return complaint + "; " + name + " belongs above the first [table]"
	case typeOf(toml.Key{"validate", name}) != nil:
		return complaint + "; " + name + " belongs under [validate]"
	}
	return complaint + "; the keys are " + plain.List(known, "and")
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
	keys := map[string]reflect.Type{}
	if t != nil && t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t != nil && t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if name := field.Tag.Get("toml"); name != "" {
				keys[name] = field.Type
			}
		}
	}
	return keys
}

func shape(t reflect.Type) string {
	switch isTable := len(keysOf(t)) > 0; {
	case t == nil:
		return "of another type"
	case t.Kind() == reflect.Slice && isTable:
		return "a list of tables, each headed in [[double brackets]]"
	case t.Kind() == reflect.Slice:
		return `a list of strings, such as ["a", "b"]`
	case t.Kind() == reflect.Map, isTable:
		return "a table, headed in [single brackets]"
	case t.Kind() == reflect.Pointer:
		return "a whole number"
	}
	return "a string in quotes"
}
