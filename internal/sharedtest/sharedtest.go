// Package sharedtest finds the files that tests read: the project's own
// fixtures, and the optional folder of real atlases and engine recordings.
package sharedtest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Root returns a path below the project's root.
func Root(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.Join(elem...))
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("the test is not running inside the project")
		}
		dir = parent
	}
}

// Path returns a path below ../shared, and skips the test where that folder is absent.
func Path(t testing.TB, elem ...string) string {
	t.Helper()
	shared := Root(t, "..", "shared")
	if _, err := os.Stat(filepath.Join(shared, "corpus")); err != nil {
		t.Skip("../shared, with the real atlases and the engine's recordings, is absent")
	}
	return filepath.Join(shared, filepath.Join(elem...))
}

// Recordings runs a test on the real engine's recordings of our own art, and again on those
// in ../shared. They lie in the folder "engine" below root, where their paths start too.
func Recordings(t *testing.T, test func(t *testing.T, root string)) {
	t.Run("own", func(t *testing.T) { test(t, Root(t, "testdata")) })
	t.Run("shared", func(t *testing.T) { test(t, Path(t)) })
}

// Lines decodes a JSON Lines file.
func Lines[T any](t testing.TB, path string) []T {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var records []T
	for dec := json.NewDecoder(bytes.NewReader(data)); dec.More(); {
		var record T
		if err := dec.Decode(&record); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		records = append(records, record)
	}
	return records
}
