package pack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

// notes gathers warnings from any goroutine. Those about frames fold into one for each kind.
type notes struct {
	mu     sync.Mutex
	frames map[diag.Diagnostic][]string
}

func warning(format string, args ...any) diag.Diagnostic {
	return diag.Warningf("", 0, format, args...)
}

func (n *notes) add(d diag.Diagnostic, frames ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.frames == nil {
		n.frames = map[diag.Diagnostic][]string{}
	}
	d.Err = nil // which need not be comparable
	n.frames[d] = append(n.frames[d], frames...)
}

// list places at path the notes that have no place of their own.
func (n *notes) list(path string) (list []diag.Diagnostic) {
	for d, names := range n.frames {
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > 0 {
			d.Frame, d.Message = names[0], fmt.Sprintf("frame %q%s: %s", names[0], plain.AndMore(len(names)-1), d.Message)
		}
		d.Path = cmp.Or(d.Path, path)
		list = append(list, d)
	}
	slices.SortFunc(list, func(a, b diag.Diagnostic) int { return strings.Compare(a.Error(), b.Error()) })
	return list
}

// allow turns what a write would lose into warnings if the write is forced, and into its refusal if not.
func allow(force bool, losses ...diag.Diagnostic) (warnings []diag.Diagnostic, err error) {
	var errs []error
	for _, d := range losses {
		if force {
			d.Severity, d.Fix, d.Option = diag.Warning, "written all the same", "force"
			warnings = append(warnings, d)
			continue
		}
		if d.Severity = diag.Error; d.Option == "" {
			d.Fix, d.Option = d.Fix+", or write all the same", "force"
		}
		errs = append(errs, d)
	}
	return warnings, firstFew(errs)
}

// firstFew joins errors, without burying the first under hundreds of its kind.
func firstFew(errs []error) error {
	const shown = 10
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	if len(errs) == 1 {
		return errs[0]
	}
	if more := len(errs) - shown; more > 0 {
		errs = append(errs[:shown], diag.Errorf("", 0, "and %s", plain.Count(more, "more error")))
	}
	return errors.Join(errs...)
}

// errorIn names the file and the frame that an error is about.
func errorIn(s *sprite, format string, args ...any) diag.Diagnostic {
	d := diag.Errorf(s.source, s.Frame.Line, "frame %q %s", s.Frame.Name, fmt.Sprintf(format, args...))
	d.Frame = s.Frame.Name
	return d
}
