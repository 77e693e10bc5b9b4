package config

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/atlas/atlas/internal/plain"
)

func (c *Config) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", plain.Place(c.Path, line), fmt.Sprintf(format, args...))
}

// explain words the decoder's complaint for someone who has never seen our types.
func (c *Config) explain(err error) error {
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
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

func shape(t reflect.Type) string {
	switch isTable := len(keysOf(t)) > 0; {
	case t == nil:
		return "of another type"
	case t.Kind() == reflect.Slice && isTable:
		return "a list of tables, each headed in [[double brackets]]"
	case t.Kind() == reflect.Slice:
		return `a list of strings, such as ["a", "b"]`
	case isTable:
		return "a table, headed in [single brackets]"
	case t.Kind() == reflect.Pointer:
		return "a whole number"
	}
	return "a string in quotes"
}
