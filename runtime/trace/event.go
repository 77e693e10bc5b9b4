// Package trace reads the record of a play-through and plays it on a
// [runtime.Director]. A trace is JSON Lines, one event a line; docs/trace.md
// describes it.
package trace

import (
	"bytes"
	"encoding/json"

	"github.com/atlas/atlas/runtime"
)

// Event is one line of a trace, as a Reader has checked it. Playing it does not
// change it, so many players may share one.
type Event struct {
	Line  int // from 1
	Frame int64
	Op    string
	Node  string // if the op has one
	Label string // of a mark

	op   *op
	args args
}

// Asset returns the plist or the texture that the event names, if it names one.
func (ev *Event) Asset() runtime.Asset { return ev.args.Asset }

// args are the keys of a line.
type args struct {
	Frame   float64  `json:"frame"` // scripts write 60.0 for 60
	Op      string   `json:"op"`
	Node    label    `json:"node"`
	Parent  label    `json:"parent"`
	Label   label    `json:"label"`
	Sprite  string   `json:"sprite"`
	Sprites []string `json:"sprites"`
	Delay   float64  `json:"delay"`
	Loops   int      `json:"loops"`
	Bytes   *float64 `json:"bytes"`
	Cleanup *bool    `json:"cleanup"`
	runtime.Asset
	runtime.Props
	runtime.Shape

	node, parent nodeKey // the reader fills these in
}

// nodeKey is a hash of a node's name, so that each line's is hashed once however
// many play it, and that remembering all the names of a long trace costs little.
type nodeKey uint64

// label is a name that only the trace gives meaning to. It may be a number, and
// its bytes are kept as they are, so names in a legacy encoding stay distinct.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	switch first := data[0]; {
	case first == '"' && bytes.IndexByte(data, '\\') < 0:
		*l = label(data[1 : len(data)-1])
	case first == '-' || '0' <= first && first <= '9':
		*l = label(withoutZeroFraction(data))
	default:
		return json.Unmarshal(data, (*string)(l))
	}
	return nil
}
