package plain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// JSONKind says what a user must write in JSON for a field of type t.
func JSONKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return JSONKind(t.Elem())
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

// Unmarshal is json.Unmarshal with errors that name no Go type, and give the line of bad syntax.
func Unmarshal(text []byte, into any) error {
	err := json.Unmarshal(text, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must be %s", cmp.Or(wrong.Field, "it"), JSONKind(wrong.Type))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", LineAt(text, int(syntax.Offset)), err)
	}
	return err
}

// JSONPair reads exactly two numbers. An array alone would take a longer or a shorter
// list in silence, and would read as zero the null that JavaScript writes for NaN.
func JSONPair(data []byte) (pair [2]float32, ok bool) {
	numbers := make([]float32, 0, len(pair))
	if json.Unmarshal(data, &numbers) != nil || len(numbers) != len(pair) || bytes.Contains(data, []byte("null")) {
		return pair, false
	}
	return [2]float32(numbers), true
}
