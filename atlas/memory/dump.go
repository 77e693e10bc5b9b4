package memory

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

// Dump says where in a log the text of getCachedTextureInfo stands.
type Dump struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Number int    `json:"number"` // among the log's dumps, from 1
	Count  int    `json:"count"`
	// StatedTextures is the count in the dump's last line, if it has that line.
	StatedTextures *int  `json:"statedTextures,omitempty"`
	CacheOnlyBytes int64 `json:"cacheOnlyBytes"`

	textures   []Texture
	seen       map[string]bool // by identity
	namesakes  map[string]int  // by key
	brokenLine int             // where an entry is cut in two
}

// Cached is what a dump says of a texture.
type Cached struct {
	Refs int `json:"refs"`
	// CacheOnly marks a texture that removeUnusedTextures would free.
	CacheOnly bool `json:"cacheOnly"`
}

// readDump reads one of the dumps in a log: that with the number, or the last for zero.
func readDump(input io.Reader, name string, number int) (*Report, error) {
	log := dumpLog{wanted: number}
	lines := bufio.NewScanner(files.TextReader(input))
	lines.Buffer(nil, limit.LogLineBytes)
	for lines.Scan() {
		log.line++
		if err := log.read(lines.Bytes()); err != nil {
			return nil, diag.At(name, log.line, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, diag.Errorf(name, log.line+1, "the line is past the limit of %v", bytesize.Size(limit.LogLineBytes)).
			Because(errNoLog).WithFix("check that this is a log")
	case err != nil:
		return nil, diag.At(name, 0, err)
	case log.count == 0:
		return nil, unknownKind(name)
	case log.chosen == nil:
		return nil, diag.Errorf(name, 0, "it holds %s, so there is no dump %d", plain.Count(log.count, "dump"), number)
	}
	r := newReport(log.chosen.textures)
	r.Dump = log.chosen
	r.Dump.Path, r.Dump.Count = name, log.count
	return r, nil
}

// checkDump finds out whether the log has lost a part of its dump.
func (r *Report) checkDump(checked bool) {
	const fix = "a log cuts long messages short, so print it a line at a time"
	switch d, listed := r.Dump, len(r.Textures); {
	case d.StatedTextures == nil && d.brokenLine > 0:
		r.Problems = append(r.Problems, diag.Errorf(d.Path, d.brokenLine, "the dump breaks off after %s", plain.Count(listed, "texture")).WithFix(fix))
	case d.StatedTextures == nil:
		r.doubt(checked, diag.Errorf(d.Path, d.Line, "the dump lacks its last line, the total, so it may be cut short").WithFix(fix))
	case *d.StatedTextures != listed:
		r.Problems = append(r.Problems, diag.Errorf(d.Path, d.Line, "the dump counts %s but lists %d", plain.Count(*d.StatedTextures, "texture"), listed).WithFix(fix))
	default:
		return
	}
	r.Incomplete = true
}

// dumpLog is the state of reading a log.
type dumpLog struct {
	wanted, count, line int
	lastEntryLine       int
	open, chosen        *Dump
}

func (log *dumpLog) read(raw []byte) error {
	follows := log.open != nil && log.line == log.lastEntryLine+1
	if !follows && !bytes.Contains(raw, []byte("KB")) && !bytes.Contains(raw, []byte(`" rc`)) {
		return nil
	}
	for part := range parseLine(raw) {
		for _, entry := range part.entries {
			if log.add(entry); len(log.open.textures) > limit.CacheTextures {
				return fmt.Errorf("the dump is past the limit of %s", plain.Count(limit.CacheTextures, "texture"))
			}
		}
		switch {
		case part.total != nil:
			log.current().StatedTextures, log.open = part.total, nil
		case part.startsEntry && log.open != nil && (follows || part.entries != nil):
			log.open.brokenLine = log.line
		case part.cutEntry: // in the first entry of a dump, or after other lines
			log.current().brokenLine = log.line
		}
	}
	return nil
}

func (log *dumpLog) add(entry cacheEntry) {
	if log.current().seen[entry.identity] { // the dump before was cut short of its total
		log.open = nil
	}
	d, t := log.current(), entry.texture
	// A Windows console prints ? for each character that it lacks, so that two keys can look alike.
	for d.namesakes[t.Path]++; d.namesakes[t.Path] > 1; d.namesakes[t.Path]++ {
		t.Path = fmt.Sprintf("%s (%d)", t.Path, d.namesakes[t.Path])
	}
	d.seen[entry.identity], d.textures = true, append(d.textures, t)
	if t.CacheOnly {
		d.CacheOnlyBytes += t.Bytes
	}
	log.lastEntryLine = log.line
}

func (log *dumpLog) current() *Dump {
	if log.open == nil {
		log.count++
		log.open = &Dump{Line: log.line, Number: log.count, seen: map[string]bool{}, namesakes: map[string]int{}}
		if log.wanted == 0 || log.wanted == log.count {
			log.chosen = log.open
		}
	}
	return log.open
}

// errNoLog is the cause where a file may be of another kind.
var errNoLog = errors.New("the file is not a log")

func unknownKind(path string) error {
	return diag.Errorf(path, 0, "not a plist, a texture, a screen or a log with the text of getCachedTextureInfo()").
		Because(errNoLog).WithFix("name one of those, and name a log alone")
}
