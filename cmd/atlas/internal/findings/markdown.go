package findings

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/atlas/atlas/internal/plain"
)

// Markdown writes the summary and a list of the findings, for a comment on a pull request.
func (r *Report) Markdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "**%s**\n", escape(r.summary()))
	if len(r.Findings) > 0 {
		b.WriteByte('\n')
	}
	for _, f := range r.folds() {
		fmt.Fprintf(&b, "- **%s** %s: %s (`%s`)\n", f.Severity, escape(place(f.Finding)), escape(f.Message), f.Rule)
		for _, line := range f.details() {
			fmt.Fprintf(&b, "  - %s\n", escape(line))
		}
	}
	return writeString(w, &b)
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#@!]")

func escape(text string) string { return markup.ReplaceAllString(plain.Text(text), `\$0`) }
