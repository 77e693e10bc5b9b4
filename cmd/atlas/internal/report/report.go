// Package report prints results, so that every command's tables, JSON, colours
// and progress look alike.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/atlas/atlas/internal/plain"
)

// Version is the "version" of every command's JSON.
const Version = 1

// Output is a buffered stream that knows whether it may use colour. It keeps
// its first error for Flush, so code that prints need not check each write.
type Output struct {
	*bufio.Writer
	Color bool
}

// NewOutput wraps w. It has colour on a terminal, unless NO_COLOR is set.
func NewOutput(w io.Writer) *Output {
	return &Output{Writer: bufio.NewWriter(w), Color: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// Style is a role that text plays.
type Style string

// The styles, as ANSI parameters.
const (
	Plain   Style = ""
	Strong  Style = "1"
	Faint   Style = "2"
	Bad     Style = "1;31"
	Good    Style = "32"
	Caution Style = "33"
	Remark  Style = "36"
)

// ciCommands escapes what GitHub Actions and Azure Pipelines obey anywhere in a line of a log.
var ciCommands = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`)

// Paint makes text safe to show, and gives it a style if w is an Output with colour.
func Paint(w io.Writer, style Style, text string) string {
	text = ciCommands.Replace(plain.Text(text))
	if out, ok := w.(*Output); !ok || !out.Color || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// JSON prints a command's one object.
func JSON(w io.Writer, object any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object)
}

// List returns items, or an empty list for nil, since a JSON list is never null.
func List[S ~[]E, E any](items S) S {
	if items == nil {
		return S{}
	}
	return items
}

// Percent prints a share of one with a decimal.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Dimensions prints a width and a height.
func Dimensions(width, height int) string { return fmt.Sprintf("%dx%d", width, height) }

// Markdown makes text stand for itself in a Markdown paragraph or table cell.
func Markdown(text string) string {
	var out strings.Builder
	for _, r := range ciCommands.Replace(plain.Text(text)) {
		switch {
		case strings.ContainsRune("\\`*_[]<>|~&$#!", r):
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '@': // icon@2x.png would otherwise notify a user named 2x
			out.WriteString("@&#8203;")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
