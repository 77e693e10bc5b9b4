package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/runtime"
)

const version = 1

// Header is what a trace's first line says, or the defaults.
type Header struct {
	FPS  float64
	Root string      // the folder of the game's files, relative to the trace
	Size image.Point // of the screen; zero if nothing is to be culled
}

// Reader reads a trace an event at a time, so a trace of any length fits in memory.
type Reader struct {
	Header Header

	path     string
	text     *bufio.Reader
	line     int
	unread   []byte // a line that was looked at and put back
	done     bool
	warnings []error

	events  int
	frame   int64
	endLine int
	created map[nodeKey]struct{} // tells a misspelt node from a destroyed one
	seed    maphash.Seed
}

// NewReader starts reading a trace, plain or gzipped. The path is for messages.
func NewReader(path string, source io.Reader) (*Reader, error) {
	r := &Reader{Header: Header{FPS: 60}, path: path, created: map[nodeKey]struct{}{}, seed: maphash.MakeSeed()}
	raw := bufio.NewReaderSize(source, 64<<10)
	source = raw
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		inflated, err := gzip.NewReader(raw)
		if err != nil {
			return nil, r.fail(fmt.Errorf("the gzip header is damaged (%w); copy the trace again", err))
		}
		source = inflated
	}
	r.text = bufio.NewReaderSize(files.TextReader(source), limit.TraceLineBytes+len("\r\n"))
	first, err := r.nextLine()
	if err == nil {
		err = r.readHeader(first)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, r.fail(err)
	}
	return r, nil
}

func (r *Reader) readHeader(line []byte) error {
	var kind struct{ Trace, Op json.RawMessage }
	if decode(line, &kind) != nil || kind.Trace == nil || kind.Op != nil {
		r.unread = line
		return nil //nolint:nilerr // Read reports it, as for any other event
	}
	header := struct {
		Trace float64     `json:"trace"`
		FPS   float64     `json:"fps"`
		Root  string      `json:"root"`
		Size  runtime.Vec `json:"size"`
	}{FPS: r.Header.FPS}
	if err := decode(line, &header); err != nil {
		return err
	}
	switch width, height := header.Size[0], header.Size[1]; {
	case header.Trace != version:
		return fmt.Errorf("the trace has version %v, and this atlas reads version %d; use a newer atlas", header.Trace, version)
	case header.FPS < 1 || header.FPS > limit.FramesPerSecond:
		return fmt.Errorf(`"fps" is %v; it must be from 1 to %d`, header.FPS, limit.FramesPerSecond)
	case header.Size != runtime.Vec{} && (min(width, height) < 1 || max(width, height) > limit.ImageSide):
		return fmt.Errorf(`"size" is %vx%v; each side must be from 1 to %d`, width, height, limit.ImageSide)
	}
	r.Header = Header{FPS: header.FPS, Root: header.Root, Size: image.Pt(int(header.Size[0]), int(header.Size[1]))}
	return nil
}

// Read fills ev with the next event. It returns io.EOF after the last, and
// otherwise an *Error. A trace that was cut off ends at the cut, with a warning.
func (r *Reader) Read(ev *Event) error {
	line, err := r.nextLine()
	if err == nil {
		err = ev.parse(line)
	}
	if err == nil {
		ev.Line = r.line
		err = r.follow(ev)
	}
	switch {
	case err == nil:
		r.events++
		return nil
	case !errors.Is(err, io.EOF):
		return r.fail(err)
	case r.events == 0:
		return &Error{Path: r.path, Err: errors.New("the trace has no events; each is a line like " + exampleLine)}
	}
	return io.EOF
}

// follow checks an event against those before it.
func (r *Reader) follow(ev *Event) (err error) {
	switch {
	case r.endLine > 0 && ev.Frame > r.frame:
		r.stop(fmt.Sprintf("this line and the rest are not replayed, since line %d ends the trace", r.endLine))
		return io.EOF
	case ev.Frame < r.frame:
		return fmt.Errorf("frame %d comes after frame %d; frames never fall, so sort the lines or split the trace", ev.Frame, r.frame)
	case ev.Op == "end":
		r.endLine = r.line
	}
	r.frame = ev.Frame
	switch a := &ev.args; {
	case ev.op.onNew != nil:
		a.node = r.key(a.Node)
		r.created[a.node] = struct{}{}
	case ev.op.onNode != nil:
		if a.node, err = r.createdKey(a.Node); err == nil && a.Parent != "" && ev.Op == "add_child" {
			a.parent, err = r.createdKey(a.Parent)
		}
	}
	return err
}

func (r *Reader) key(name label) nodeKey { return nodeKey(maphash.String(r.seed, string(name))) }

func (r *Reader) createdKey(name label) (nodeKey, error) {
	key := r.key(name)
	if _, known := r.created[key]; !known {
		return 0, fmt.Errorf("no node %.80q was created before this line; check its name", name)
	}
	return key, nil
}

// nextLine returns the next line that is not blank, valid until the next call.
func (r *Reader) nextLine() ([]byte, error) {
	if line := r.unread; line != nil {
		r.unread = nil
		return line, nil
	}
	for !r.done {
		line, err := r.text.ReadSlice('\n')
		r.line++
		line = bytes.TrimSpace(bytes.TrimRight(line, "\x00")) // a crash can leave a file padded with zeros
		switch {
		case err == nil:
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, fmt.Errorf("the line is past the limit of %v; a trace has one event a line", bytesize.Size(limit.TraceLineBytes))
		case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF) && isUnfinished(line):
			r.stop(fmt.Sprintf("the trace is cut off here, as by a crash; it is replayed up to frame %d", r.frame))
			return nil, io.EOF
		case errors.Is(err, io.EOF):
			r.done = true
		default:
			return nil, fmt.Errorf("the trace cannot be read from here on (%w); copy it again", err)
		}
		if len(line) > 0 {
			return line, nil
		}
	}
	return nil, io.EOF
}

// isUnfinished reports whether text is the beginning of a JSON value.
func isUnfinished(text []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

func (r *Reader) stop(warning string) {
	r.done = true
	r.warnings = append(r.warnings, r.fail(errors.New(warning)))
}

func (r *Reader) fail(err error) error { return &Error{Path: r.path, Line: r.line, Err: err} }

// Path returns the path that NewReader was given.
func (r *Reader) Path() string { return r.path }

// Warnings says what the events read so far leave out, such as a line that was cut off.
func (r *Reader) Warnings() []error { return r.warnings }

// Reaches returns an *Error if the trace has been read to its end, and that
// came before the given frame.
func (r *Reader) Reaches(frame int64) error {
	if !r.done || frame <= r.frame {
		return nil
	}
	return &Error{Path: r.path, Err: fmt.Errorf("the trace ends at frame %d, before frame %d; choose an earlier one", r.frame, frame)}
}
