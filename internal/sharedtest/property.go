package sharedtest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Tests draw the same cases in every run, unless -rapid.seed asks for others.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Property checks that a property holds for generated cases.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
