package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Slash cleans a path and spells it with forward slashes, which every system
// accepts, so that reports are the same everywhere.
func Slash(path string) string { return filepath.ToSlash(filepath.Clean(path)) }

// FromWindows takes the backslashes of a path for slashes, on whichever system it is read.
func FromWindows(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// HasExt reports whether name ends in one of the lower-case extensions, in any case.
func HasExt(name string, exts ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(exts, func(ext string) bool { return strings.HasSuffix(name, ext) })
}

// TrimExt drops a path's last extension.
func TrimExt(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// Abs makes path absolute, unless there is no working folder.
func Abs(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// Real is Abs with the links resolved, if path exists.
func Real(path string) string {
	if path = filepath.Clean(path); strings.HasPrefix(path, "..") { // goes up from where the working folder really is
		path = filepath.Join(Real("."), path)
	}
	path = Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// WillBe is Real for a path whose end may not exist yet.
func WillBe(path string) string {
	if path = Abs(path); Exists(path) || path == filepath.Dir(path) {
		return Real(path)
	}
	return filepath.Join(WillBe(filepath.Dir(path)), filepath.Base(path))
}

// Holds reports whether path is dir or lies below it, once links are resolved. Neither need exist.
func Holds(dir, path string) bool {
	_, ok := Below(WillBe(dir), WillBe(path))
	return ok
}

// Below returns the path of a file from a folder, and whether the folder holds it or is it.
func Below(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(Abs(dir), Abs(path))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Exists reports whether path leads to a file or a folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Same reports whether two paths name one existing file.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// CheckOutput refuses an output that is one of the inputs, under any name.
func CheckOutput(output string, inputs ...string) error {
	if slices.ContainsFunc(inputs, func(input string) bool { return Same(output, input) }) {
		return WouldOverwrite(output)
	}
	return nil
}

// WouldOverwrite is the error for an output that is an input.
func WouldOverwrite(path string) error {
	return &Error{Path: path, Err: errors.New("is an input, and would be overwritten"), Fix: "choose another output"}
}
