package diag

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/atlas/atlas/internal/plain"
)

// FromJSON words the error of decoding text, with its line in text and no name of a
// Go type. The subject, such as "the manifest", stands for the whole value.
func FromJSON(err error, text []byte, subject string) Diagnostic {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Errorf("", plain.LineAt(text, int(wrong.Offset)), "%s must be %s", cmp.Or(wrong.Field, subject), jsonKind(wrong.Type))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Errorf("", plain.LineAt(text, int(syntax.Offset)-1), "this is not JSON: %w", err)
	}
	return From(err)
}

// jsonKind says what a user must write in JSON for a field of type t.
func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return jsonKind(t.Elem())
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int16, reflect.Int64, reflect.Uint16:
		return "a whole number"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice, reflect.Array:
		return "a list, in [ ]"
	case reflect.Struct:
		return "an object, in { }"
	default:
		if t == reflect.TypeFor[uint8]() { // an enumeration of that size is written by name
			return "a whole number from 0 to 255"
		}
		return "text, in quotes"
	}
}
