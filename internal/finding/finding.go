// Package finding is the one model of something wrong, in an atlas or in a trace.
package finding

import (
	"fmt"
	"strings"
)

// Severity says how much a finding matters. Greater is worse.
type Severity uint8

// The severities. No finding is Off: that is a setting for a rule.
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

// A Finding is one fault at one place.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`            // from 1; 0 where the file has no lines
	Frame    string   `json:"frame"`           // the sprite frame's name, if it is about one
	Message  string   `json:"message"`         // what is wrong, with the numbers and what the engine does
	Fix      string   `json:"fix"`             // what to do next
	Bytes    int64    `json:"bytes,omitempty"` // the texture memory at stake
}
