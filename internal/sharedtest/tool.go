package sharedtest

import (
	"os"
	"os/exec"
	"testing"
)

// Tool returns the path of another program. Without it the test is skipped, or in CI fails.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(name + " is not installed")
	}
	return path
}
