// Package diag has the one form in which atlas tells a user anything: an error,
// a warning, a note, a piece of advice or a finding.
package diag

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
)

// A Diagnostic is a place, a cause and a fix. It is also an error.
type Diagnostic struct {
	Rule     string   `json:"rule"` // users filter on it, so it never changes; empty outside a check
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`            // from 1; 0 where the file has no lines
	Frame    string   `json:"frame"`           // the sprite frame's name, if it is about one
	Message  string   `json:"message"`         // what is wrong, with the numbers and what the engine does
	Fix      string   `json:"fix"`             // what to do next, in words that name no flag
	Bytes    int64    `json:"bytes,omitempty"` // the texture memory at stake

	// Option is the option that carries out the fix, with any value: "search-path",
	// "texture-format png". A program shows it in the way that its users set it.
	Option string `json:"-"`
	// Err is the cause, for [errors.Is].
	Err error `json:"-"`
}

// Errorf makes an error. The path may be empty, the line zero, and the format may hold a %w.
func Errorf(path string, line int, format string, args ...any) Diagnostic {
	cause := fmt.Errorf(format, args...)
	return Diagnostic{Severity: Error, Path: path, Line: line, Message: cause.Error(), Err: errors.Unwrap(cause)}
}

// Warningf makes a warning.
func Warningf(path string, line int, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Warning, Path: path, Line: line, Message: fmt.Sprintf(format, args...)}
}

// WithFix returns d with that fix.
func (d Diagnostic) WithFix(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// WithOption returns d with the option that carries out its fix.
func (d Diagnostic) WithOption(option string) Diagnostic {
	d.Option = option
	return d
}

// Because returns d with a cause that its message need not repeat.
func (d Diagnostic) Because(cause error) Diagnostic {
	d.Err = cause
	return d
}

// Error gives the one-line form, "path:line: message; fix".
func (d Diagnostic) Error() string {
	text := d.Message
	if d.Path != "" {
		text = plain.Place(d.Path, d.Line) + ": " + text
	}
	if d.Fix != "" {
		text += "; " + d.Fix
	}
	return text
}

func (d Diagnostic) Unwrap() error { return d.Err }

// From returns any error as a diagnostic.
func From(err error) Diagnostic {
	switch err := err.(type) { //nolint:errorlint // a wrapper's own words belong to the message
	case Diagnostic:
		return err
	case *files.Error:
		return Diagnostic{Severity: Error, Path: err.Path, Message: err.Cause(), Fix: err.Fix, Err: err}
	}
	inner, _ := errors.AsType[Diagnostic](err)
	return Diagnostic{Severity: Error, Message: err.Error(), Option: inner.Option, Err: err}
}

// At says where an error arose. One about another file keeps its own place, inside the message.
func At(path string, line int, err error) Diagnostic {
	d := From(err)
	if d.Path != "" && d.Path != path {
		d.Message, d.Line = plain.Place(d.Path, d.Line)+": "+d.Message, 0
	}
	d.Path, d.Line = path, cmp.Or(d.Line, line)
	return d
}
