package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
)

// mostUnfolded is how many findings of one rule in one file are printed singly.
const mostUnfolded = 3

// A fold is a finding that stands for others of its rule in its file.
type fold struct {
	diag.Diagnostic
	others []diag.Diagnostic
}

// folds returns the findings in order, each long run of one kind reduced to its first.
func (r *Findings) folds() []fold {
	type kind struct {
		path, rule string
		severity   diag.Severity
	}
	alike := map[kind][]diag.Diagnostic{}
	for _, f := range r.List {
		k := kind{f.Path, f.Rule, f.Severity}
		alike[k] = append(alike[k], f)
	}
	var folds []fold
	for _, f := range r.List {
		k := kind{f.Path, f.Rule, f.Severity}
		switch group, pending := alike[k]; {
		case !pending:
		case r.Unfolded || len(group) <= mostUnfolded:
			folds = append(folds, fold{Diagnostic: withFlag(f)})
		default:
			folds = append(folds, fold{withFlag(f), group[1:]})
			delete(alike, k)
		}
	}
	return folds
}

// bytes is the memory at stake in all of its findings.
func (f fold) bytes() int64 {
	bytes := f.Bytes
	for _, other := range f.others {
		bytes += other.Bytes
	}
	return bytes
}

// more describes the findings that were folded away, or is empty.
func (f fold) more() string {
	if len(f.others) == 0 {
		return ""
	}
	var names []string
	for _, other := range f.others {
		if other.Frame != "" && len(names) < mostUnfolded {
			names = append(names, strconv.Quote(other.Frame))
		}
	}
	text := fmt.Sprintf("and %d more in this file", len(f.others))
	if bytes := f.bytes(); bytes > 0 {
		text += fmt.Sprintf(", %v in all", bytesize.Size(bytes))
	}
	if len(names) == 0 {
		return text
	}
	if len(names) < len(f.others) {
		names = append(names, "...")
	}
	return text + ": " + strings.Join(names, ", ")
}

// details are the lines that follow a finding's message.
func (f fold) details() []string {
	var lines []string
	if more := f.more(); more != "" {
		lines = append(lines, more)
	}
	if f.Fix != "" {
		lines = append(lines, "fix: "+f.Fix)
	}
	return lines
}
