package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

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

	textures []Texture
	keys     map[string]bool
}

// Cached is what a dump says of a texture.
type Cached struct {
	Refs int `json:"refs"`
	// CacheOnly marks a texture that removeUnusedTextures would free.
	CacheOnly bool `json:"cacheOnly"`
}

var errNoDump = errors.New("not a plist, a texture or a log with the text of getCachedTextureInfo(); name one of those")

var (
	// Keys are not escaped, so an entry is known by what follows its key. From v4 on, id is a pointer.
	entryTail = regexp.MustCompile(`" rc=(\d{1,9}) id=\S+ (\d{1,5}) x (\d{1,5}) @ (\d{1,3}) bpp => \d+ KB`)
	totalLine = regexp.MustCompile(`TextureCache dumpDebugInfo: (\d{1,9}) textures`)
	// A key is a full path, which tells its opening quote from one in the log's prefix.
	keyStart = regexp.MustCompile(`"(?:/|[A-Za-z]:[/\\]|assets/)`)
)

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
	if d.StatedTextures == nil || *d.StatedTextures == len(d.textures) {
		return nil
	}
	return fmt.Errorf("%s:%d: the dump counts %s but lists %d; a log cuts long messages short, so print it a line at a time",
		d.Path, d.Line, plain.Count(*d.StatedTextures, "texture"), len(d.textures))
}

// dumpLog is the state of reading a log.
type dumpLog struct {
	wanted, count, line int
	open, chosen        *Dump
}

func (log *dumpLog) read(line []byte) error {
	if !bytes.Contains(line, []byte(" KB")) {
		return nil
	}
	text, start := strings.ToValidUTF8(string(line), "\ufffd"), 0 // as JSON will have it
	for _, match := range entryTail.FindAllStringSubmatchIndex(text, limit.CacheTextures+1) {
		number := func(group int) int {
			n, _ := strconv.Atoi(text[match[2*group]:match[2*group+1]]) // the pattern admits only short numbers
			return n
		}
		log.add(cachedTexture(keyIn(text[start:match[0]]), number(1), number(2), number(3), number(4)))
		if len(log.open.textures) > limit.CacheTextures {
			return fmt.Errorf("the dump is past the limit of %s", plain.Count(limit.CacheTextures, "texture"))
		}
		start = match[1]
	}
	if total := totalLine.FindStringSubmatch(text[start:]); total != nil {
		stated, _ := strconv.Atoi(total[1])
		log.current().StatedTextures, log.open = &stated, nil
	}
	return nil
}

func (log *dumpLog) add(t Texture) {
	if log.current().keys[t.Path] { // the dump before was cut short of its total
		log.open = nil
	}
	d := log.current()
	d.keys[t.Path], d.textures = true, append(d.textures, t)
	if t.CacheOnly {
		d.CacheOnlyBytes += t.Bytes
	}
}

func (log *dumpLog) current() *Dump {
	if log.open == nil {
		log.count++
		log.open = &Dump{Line: log.line, Number: log.count, keys: map[string]bool{}}
		if log.wanted == 0 || log.wanted == log.count {
			log.chosen = log.open
		}
	}
	return log.open
}

// keyIn drops the log's prefix and the opening quote.
func keyIn(text string) string {
	if at := keyStart.FindStringIndex(text); at != nil {
		return text[at[0]+1:]
	}
	return cmp.Or(text[strings.LastIndexByte(text, '"')+1:], "(no key)")
}

func cachedTexture(key string, refs, width, height, bitsPerPixel int) Texture {
	size := int64(width) * int64(height) * int64(bitsPerPixel) / 8
	return Texture{
		Path: key, Width: width, Height: height, PixelFormat: fmt.Sprintf("%d bpp", bitsPerPixel),
		Bytes: size, EngineBytes: size, Cached: &Cached{Refs: refs, CacheOnly: refs == 1},
	}
}
