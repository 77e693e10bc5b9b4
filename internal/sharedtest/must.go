package sharedtest

import "errors"

// TB is what *testing.T, *testing.B and *rapid.T have in common.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must ends the test if a step that it only prepares with has failed.
func Must(t TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatalf("%v", err)
	}
}

// Value is Must for a step that has a result. It panics, since a call that is passed on leaves no room for a TB.
func Value[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
