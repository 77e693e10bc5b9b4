// Package source divides Lua, JavaScript and C++ into tokens, without their comments.
// It accepts any text: a game's sources come in every dialect, and in GBK as well as UTF-8.
package source

import (
	"slices"
	"strings"
)

// Language is a family of source text.
type Language uint8

// The languages.
const (
	Lua Language = iota
	JavaScript
	CPP
)

// Kind is the kind of a token.
type Kind uint8

// The kinds of token.
const (
	End Kind = iota
	Name
	Number
	String
	Template // a JavaScript string with ${...} in it
	Symbol
)

// A Token is a piece of source. The text of a string is its value.
type Token struct {
	Kind Kind
	Text string
	Line int
}

// A Scanner yields the tokens of a text.
type Scanner struct {
	language Language
	rest     string
	line     int
	last     Token
}

// NewScanner starts at the top of a text.
func NewScanner(language Language, text string) *Scanner {
	return &Scanner{language: language, rest: text, line: 1}
}

// Next returns the next token, and from the end of the text on one of kind End.
func (s *Scanner) Next() Token {
	s.skipSpace()
	for s.skipComment() {
		s.skipSpace()
	}
	line := s.line
	kind, text := s.token()
	s.last = Token{kind, text, line}
	return s.last
}

// symbols are those of several characters that matter to a reader of names, the longer first.
var symbols = []string{"===", "!==", "...", "..", "::", "->", "==", "~=", "!=", "<=", ">=", "+=", "||", "&&", "<<", "=>"}

func (s *Scanner) token() (Kind, string) {
	if s.rest == "" {
		return End, ""
	}
	switch c := s.rest[0]; {
	case c == '"', c == '\'':
		return String, s.quoted(c)
	case c == '`' && s.language == JavaScript:
		text := s.between(1, "`")
		if strings.Contains(text, "${") {
			return Template, text
		}
		return String, text
	case c == '[' && s.language == Lua:
		if text, ok := s.longBracket(0); ok {
			return String, text
		}
	case c == '/' && s.language == JavaScript && s.expectsValue():
		s.quoted('/')
		return Number, "" // a regular expression: a value that names nothing
	case c == 'R' && s.language == CPP && strings.HasPrefix(s.rest, `R"`):
		const longestDelimiter = 16
		if delimiter, _, ok := strings.Cut(s.rest[2:min(len(s.rest), 3+longestDelimiter)], "("); ok {
			return String, s.between(3+len(delimiter), ")"+delimiter+`"`)
		}
		return Name, s.take(1)
	case c >= '0' && c <= '9':
		return Number, s.take(s.wordLength(s.language == CPP))
	case inWord(c):
		return Name, s.take(s.wordLength(false))
	}
	if len(s.rest) > 1 && strings.IndexByte("=.:>|&<", s.rest[1]) >= 0 {
		for _, symbol := range symbols {
			if strings.HasPrefix(s.rest, symbol) {
				return Symbol, s.take(len(symbol))
			}
		}
	}
	return Symbol, s.take(1)
}

func inWord(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

func (s *Scanner) wordLength(withSeparators bool) (n int) {
	for n < len(s.rest) && (inWord(s.rest[n]) || withSeparators && s.rest[n] == '\'') {
		n++
	}
	return n
}

// expectsValue tells the slash that opens a regular expression from one that divides.
func (s *Scanner) expectsValue() bool {
	return s.last.Kind == End || s.last.Kind == Name && s.last.Text == "return" ||
		s.last.Kind == Symbol && !slices.Contains([]string{")", "]", "}", "+", "-", "<"}, s.last.Text)
}

func (s *Scanner) take(n int) string {
	text := s.rest[:n]
	s.rest = s.rest[n:]
	return text
}

func (s *Scanner) skipSpace() {
	n := 0
	for ; n < len(s.rest) && s.rest[n] <= ' '; n++ {
		if s.endsLine(n) {
			s.line++
		}
	}
	s.rest = s.rest[n:]
}

func (s *Scanner) endsLine(at int) bool {
	return s.rest[at] == '\n' || s.rest[at] == '\r' && !strings.HasPrefix(s.rest[at+1:], "\n")
}

func (s *Scanner) skipComment() bool {
	lua := s.language == Lua
	switch {
	case lua && strings.HasPrefix(s.rest, "--"):
		if _, long := s.longBracket(2); !long {
			s.skipLine()
		}
	case !lua && strings.HasPrefix(s.rest, "//"):
		s.skipLine()
	case !lua && strings.HasPrefix(s.rest, "/*"):
		s.between(2, "*/")
	default:
		return false
	}
	return true
}

func (s *Scanner) skipLine() {
	if end := strings.IndexAny(s.rest, "\r\n"); end >= 0 {
		s.rest = s.rest[end:]
	} else {
		s.rest = ""
	}
}

// between takes the text from start up to a closing mark, or to the end.
func (s *Scanner) between(start int, closing string) (text string) {
	text, s.rest, _ = strings.Cut(s.rest[start:], closing)
	s.line += strings.Count(text, "\n")
	return text
}

// longBracket takes Lua's [[text]] or [==[text]==], if one stands at start.
func (s *Scanner) longBracket(start int) (string, bool) {
	after, opens := strings.CutPrefix(s.rest[start:], "[")
	level := len(after) - len(strings.TrimLeft(after, "="))
	if !opens || !strings.HasPrefix(after[level:], "[") {
		return "", false
	}
	return s.between(start+level+2, "]"+after[:level]+"]"), true
}

var unescape = strings.NewReplacer(`\\`, `\`, `\/`, `/`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t")

// quoted takes a string. The end of the line ends it too, so that one stray quote does not turn the file inside out.
func (s *Scanner) quoted(quote byte) string {
	end, escaped := 1, false
	for ; end < len(s.rest) && s.rest[end] != quote && s.rest[end] != '\n'; end++ {
		if s.rest[end] == '\\' && end+1 < len(s.rest) {
			if end, escaped = end+1, true; strings.HasPrefix(s.rest[end:], "\r\n") {
				end++
			}
		}
	}
	text := s.take(end)[1:]
	s.rest = strings.TrimPrefix(s.rest, string(quote))
	if escaped {
		s.line += strings.Count(text, "\n")
		return unescape.Replace(text)
	}
	return text
}
