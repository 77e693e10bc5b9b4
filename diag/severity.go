package diag

import (
	"fmt"
	"strings"
)

// Severity says how much a diagnostic matters. Greater is worse.
type Severity uint8

// The severities. Of a finding, Error means that the engine fails to load, crashes or draws
// wrongly on some platform; Warning, that it probably does; Note, that memory could be
// saved or that something went unchecked. Off is only a setting for a rule.
const (
	Off Severity = iota
	Note
	Warning
	Error
)

var severityNames = [...]string{Off: "off", Note: "note", Warning: "warning", Error: "error"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText writes the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name.
func (s *Severity) UnmarshalText(text []byte) error {
	for known := range Error + 1 {
		if strings.EqualFold(string(text), known.String()) {
			*s = known
			return nil
		}
	}
	return fmt.Errorf("%q is not a severity; use error, warning, note or off", text)
}
