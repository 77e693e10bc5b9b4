package replay

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A Call is the statement that starts the collector in a game. If the trace says
// which recorder wrote it, the other language's is empty.
type Call struct {
	Cpp string `json:"cpp,omitempty"`
	Lua string `json:"lua,omitempty"`
}

func newCall(c *runtime.Collector, recorder string) (call Call) {
	if recorder != "lua" {
		call.Cpp = cppCall(c)
	}
	if recorder != "cpp" {
		call.Lua = luaCall(c)
	}
	return call
}

const mib = 1 << 20

func cppCall(c *runtime.Collector) string {
	text := fmt.Sprintf("AtlasCollector::start(AtlasCollector::Settings().idle(%d)", c.Idle)
	if c.Interval != DefaultInterval {
		text += fmt.Sprintf(".interval(%d)", max(c.Interval, 1))
	}
	if c.Budget%mib != 0 {
		text += fmt.Sprintf(".budget(%d)", c.Budget)
	} else if c.Budget > 0 {
		text += fmt.Sprintf(".budget(%d * AtlasCollector::MiB)", c.Budget/mib)
	}
	if c.KeepUndrawn {
		text += ".keepUndrawn()"
	}
	lines := []string{text}
	for _, path := range c.Protect {
		// Compilers disagree on a source file's encoding, and ??/ is a backslash before C++17.
		lines = append(lines, "    .protect("+quote(path, `\%03o`, func(r rune) bool { return r <= unicode.MaxASCII && r != '?' })+")")
	}
	return strings.Join(lines, "\n") + ");"
}

func luaCall(c *runtime.Collector) string {
	text := fmt.Sprintf(`require("AtlasCollector").start{idle = %d`, c.Idle)
	if c.Interval != DefaultInterval {
		text += fmt.Sprintf(", interval = %d", max(c.Interval, 1))
	}
	if c.Budget%mib != 0 {
		text += fmt.Sprintf(", budget = %d", c.Budget)
	} else if c.Budget > 0 {
		text += fmt.Sprintf(", budget = %d * 2^20", c.Budget/mib)
	}
	if c.KeepUndrawn {
		text += ", keepUndrawn = true"
	}
	if len(c.Protect) == 0 {
		return text + "}"
	}
	lines := []string{text + ", protect = {"}
	for _, path := range c.Protect {
		lines = append(lines, "    "+quote(path, `\%03d`, func(r rune) bool { return r != unicode.ReplacementChar })+",")
	}
	return strings.Join(lines, "\n") + "\n}}"
}

// quote makes a string literal of a path. It escapes byte by byte what is not safe in the
// language, and what a terminal, a CI log or Markdown could take for a command.
func quote(path, byteEscape string, safe func(rune) bool) string {
	var literal strings.Builder
	for _, r := range trace.InBundle(path) {
		switch {
		case r == '"' || r == '\\':
			literal.WriteString(`\` + string(r))
		case safe(r) && unicode.IsPrint(r) && r != '#' && r != '`':
			literal.WriteRune(r)
		default:
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&literal, byteEscape, b)
			}
		}
	}
	return `"` + literal.String() + `"`
}
