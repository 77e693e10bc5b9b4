package ledger

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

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

var errNoDump = errors.New("not a plist, a texture or a log with the text of getCachedTextureInfo(); name one of those")

// ReadDump reads one of the dumps in a log: that with the number, or the last for zero.
// If the log has lost some of its entries, the rest come with an error.
func ReadDump(r io.Reader, name string, number int) (*Ledger, error) {
	log := dumpLog{wanted: number}
	lines := bufio.NewScanner(files.TextReader(r))
	lines.Buffer(nil, limit.LogLineBytes)
	for lines.Scan() {
		log.line++
		if err := log.read(lines.Bytes()); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, log.line, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is past the limit of %v; check that this is a log", name, log.line+1, bytesize.Size(limit.LogLineBytes))
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case log.count == 0:
		return nil, fmt.Errorf("%s: %w", name, errNoDump)
	case log.chosen == nil:
		return nil, fmt.Errorf("%s: it holds %s, so there is no dump %d", name, plain.Count(log.count, "dump"), number)
	}
	l := newLedger(log.chosen.textures, nil)
	l.Dump = log.chosen
	l.Dump.Path, l.Dump.Count = name, log.count
	return l, l.Dump.checkWhole()
}

func (d *Dump) checkWhole() error {
	const fix = "a log cuts long messages short, so print it a line at a time"
	switch {
	case d.StatedTextures == nil && d.brokenLine > 0:
		return fmt.Errorf("%s:%d: the dump breaks off after %s; %s", d.Path, d.brokenLine, plain.Count(len(d.textures), "texture"), fix)
	case d.StatedTextures != nil && *d.StatedTextures != len(d.textures):
		return fmt.Errorf("%s:%d: the dump counts %s but lists %d; %s", d.Path, d.Line, plain.Count(*d.StatedTextures, "texture"), len(d.textures), fix)
	}
	return nil
}

// dumpLog is the state of reading a log.
type dumpLog struct {
	wanted, count, line int
	lastEntryLine       int
	open, chosen        *Dump
}

func (log *dumpLog) read(raw []byte) error {
	follows := log.open != nil && log.line == log.lastEntryLine+1
	if !follows && !bytes.Contains(raw, []byte("KB")) {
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
