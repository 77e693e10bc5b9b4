package sharedtest

import "testing"

// Must ends the test if a step that it only prepares with has failed.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
