package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"image"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/atlas/atlas/diag"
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
	// Recorder is the one that wrote the trace, "cpp" or "lua". It is empty in a typed trace, and in an old one.
	Recorder string
}

// Reader reads a trace an event at a time, so a trace of any length fits in memory.
type Reader struct {
	Header Header
	Paths  Paths // set by [Source.Open]

	input    io.Closer
	path     string
	text     *bufio.Reader
	line     int
	unread   []byte // a line that was looked at and put back
	done     bool
	needsEnd bool // without an end event, the trace is cut off between two lines
	warnings []diag.Diagnostic

	lastLine int // of the last event
	frame    int64
	endLine  int
	created  map[nodeKey]struct{} // tells a misspelt node from a destroyed one
	seed     maphash.Seed

	numbered, placed bool // some node has a name as recorders give them; some node has a position
}

// NewReader starts reading a trace, plain or gzipped. The path is for messages.
func NewReader(path string, source io.Reader) (*Reader, error) {
	r := &Reader{Header: Header{FPS: 60}, path: path, created: map[nodeKey]struct{}{}, seed: maphash.MakeSeed()}
	raw := bufio.NewReaderSize(source, 64<<10)
	source = raw
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		inflated, err := gzip.NewReader(raw)
		if err != nil {
			return nil, r.fail(badLine("the gzip header is damaged (%w)", err).WithFix("copy the trace again"))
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
		Trace    float64     `json:"trace"`
		FPS      float64     `json:"fps"`
		Root     string      `json:"root"`
		Size     runtime.Vec `json:"size"`
		Recorder any         `json:"recorder"` // version 1 lets a key of the user's own hold anything
	}{FPS: r.Header.FPS}
	if err := decode(line, &header); err != nil {
		return err
	}
	switch width, height := header.Size[0], header.Size[1]; {
	case header.Trace != version:
		return badLine("the trace has version %v, and this atlas reads version %d", header.Trace, version).WithFix("use a newer atlas")
	case header.FPS < 1 || header.FPS > limit.FramesPerSecond:
		return badLine(`"fps" is %v`, header.FPS).WithFix("it must be from 1 to %d", limit.FramesPerSecond)
	case header.Size != runtime.Vec{} && (min(width, height) < 1 || max(width, height) > limit.ImageSide):
		return badLine(`"size" is %vx%v`, width, height).WithFix("each side must be from 1 to %d", limit.ImageSide)
	}
	r.Header = Header{FPS: header.FPS, Root: header.Root, Size: image.Pt(int(header.Size[0]), int(header.Size[1]))}
	r.Header.Recorder, _ = header.Recorder.(string)
	return nil
}

// Read fills ev with the next event. It returns io.EOF after the last, and
// otherwise a [diag.Diagnostic]. A trace that was cut off ends at the cut, with a warning.
func (r *Reader) Read(ev *Event) error {
	line, err := r.nextLine()
	if err == nil {
		err = ev.parse(line, r.Header.Recorder != "")
	}
	if err == nil {
		ev.Line = r.line
		err = r.follow(ev)
	}
	switch {
	case err == nil:
		r.lastLine = r.line
		return nil
	case !errors.Is(err, io.EOF):
		return r.fail(err)
	case r.lastLine == 0:
		return diag.Errorf(r.path, 0, "the trace has no events").WithFix("each is a line like %s", exampleLine)
	case r.needsEnd && r.endLine == 0:
		r.needsEnd = false
		r.warnings = append(r.warnings, diag.Warningf(r.path, r.lastLine, "the recording was never stopped, so the game may have gone on after frame %d", r.frame))
	}
	return io.EOF
}

// follow checks an event against those before it.
func (r *Reader) follow(ev *Event) (err error) {
	switch {
	case r.endLine > 0 && ev.Frame > r.frame:
		r.stop("this line and the rest are not replayed, since line %d ends the trace", r.endLine)
		return io.EOF
	case ev.Frame < r.frame:
		return badLine("frame %d comes after frame %d", ev.Frame, r.frame).WithFix("frames never fall, so sort the lines or split the trace")
	case ev.Op == "end":
		r.endLine = r.line
	}
	r.frame = ev.Frame
	r.noteLayout(ev)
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
		return 0, badLine("no node %.80q was created before this line", name).WithFix("check its name")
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
		padded := bytes.HasSuffix(line, []byte{0}) // as a crash can leave a file
		line = bytes.TrimSpace(bytes.TrimRight(line, "\x00"))
		switch {
		case err == nil:
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, badLine("the line is past the limit of %v", bytesize.Size(limit.TraceLineBytes)).WithFix("a trace has one event a line")
		case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF) && isUnfinished(line):
			r.stop("the trace is cut off here, as by a crash; it is replayed up to frame %d", r.frame)
			return nil, io.EOF
		case errors.Is(err, io.EOF):
			r.done, r.needsEnd = true, padded || r.Header.Recorder != ""
		default:
			return nil, badLine("the trace cannot be read from here on (%w)", err).WithFix("copy it again")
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

func (r *Reader) stop(format string, args ...any) {
	r.done = true
	r.warnings = append(r.warnings, diag.Warningf(r.path, r.line, format, args...))
}

func (r *Reader) fail(err error) error { return diag.At(r.path, r.line, err) }

// badLine makes an error to which the reader or the player adds the place.
func badLine(format string, args ...any) diag.Diagnostic { return diag.Errorf("", 0, format, args...) }

// Path returns the path that NewReader was given.
func (r *Reader) Path() string { return r.path }

// Warnings says where the events that were read stop short of the whole play, as at a cut.
func (r *Reader) Warnings() []diag.Diagnostic { return r.warnings }

// Reaches returns an error if the trace has been read to its end, and that
// came before the given frame.
func (r *Reader) Reaches(frame int64) error {
	if !r.done || frame <= r.frame {
		return nil
	}
	return diag.Errorf(r.path, 0, "the trace ends at frame %d, before frame %d", r.frame, frame).WithFix("choose an earlier one")
}
