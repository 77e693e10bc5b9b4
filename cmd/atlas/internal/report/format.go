package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/atlas/atlas/diag"
)

// A Report is one command's result, in each form that the command offers.
type Report struct {
	JSON     any
	Page     func(*Page) // for text and Markdown
	Findings *Findings   // for the formats of CI services
	HTML     func(io.Writer) error

	Warnings []diag.Diagnostic // what went to standard error, which JSON repeats
	Failed   bool              // the exit code is 1
}

// Write prints the report in one of the formats. This is the only place that tells them apart.
func (r Report) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return r.json(w)
	case "sarif":
		return r.Findings.sarif(w)
	case "junit":
		return r.Findings.junit(w)
	case "html":
		return r.HTML(w)
	case "github":
		r.Findings.github(w)
	default:
		r.Page(&Page{out: w, Markdown: format == "markdown"})
	}
	return nil
}

// json adds the key that every command's object ends with.
func (r Report) json(w io.Writer) error {
	var object, end bytes.Buffer
	if err := errors.Join(JSON(&object, r.JSON), JSON(&end, map[string][]string{"warnings": Sentences(r.Warnings)})); err != nil {
		return err
	}
	object.Truncate(object.Len() - len("\n}\n"))
	object.WriteByte(',')
	object.Write(end.Bytes()[len("{"):])
	_, err := object.WriteTo(w)
	return err
}

var severityStyles = [...]Style{diag.Note: Remark, diag.Warning: Caution, diag.Error: Bad}

// Tell prints a diagnostic as a line of its own, for standard error.
func Tell(w io.Writer, d diag.Diagnostic) {
	fmt.Fprintf(w, "atlas: %s: %s\n", Paint(w, severityStyles[d.Severity], d.Severity.String()), Paint(w, Plain, withFlag(d).Error()))
}

// withFlag has a diagnostic name the flag that carries out its fix.
func withFlag(d diag.Diagnostic) diag.Diagnostic {
	switch {
	case d.Option == "":
	case d.Fix == "":
		d.Message += " (--" + d.Option + ")"
	default:
		d.Fix += " (--" + d.Option + ")"
	}
	d.Option = ""
	return d
}

// WithFlags readies diagnostics for JSON: each names its flag, and the list is never null.
func WithFlags(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	list := make([]diag.Diagnostic, len(diagnostics))
	for i, d := range diagnostics {
		list[i] = withFlag(d)
	}
	return list
}

// Sentences is WithFlags for a JSON key that holds a line of text for each.
func Sentences(diagnostics []diag.Diagnostic) []string {
	lines := make([]string, len(diagnostics))
	for i, d := range diagnostics {
		lines[i] = withFlag(d).Error()
	}
	return lines
}
