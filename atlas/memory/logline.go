package memory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/internal/limit"
)

var (
	// Keys are not escaped, so an entry is known by what follows its key. From v4 on, id is a pointer.
	entryTail = regexp.MustCompile(`" rc=(\d{1,9}) id=(\S+) (\d{1,5}) x (\d{1,5}) @ (\d{1,3}) bpp => \d+ KB`)
	cutTail   = regexp.MustCompile(`" rc=(\d+( |$)|$)`)
	totalLine = regexp.MustCompile(`TextureCache dumpDebugInfo: (\d{1,9}) textures`)
	// A key is a full path, which tells its opening quote from others.
	keyStart = regexp.MustCompile(`"(?:/|[A-Za-z]:[/\\]|assets/)`)
	// Android Studio exports its log as JSON, with each message in a string.
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// dumpPart is what one line of a log has of one dump.
type dumpPart struct {
	entries []cacheEntry
	total   *int // the count of textures in a dump's last line
	// startsEntry says that it ends with what may be the start of another entry.
	startsEntry bool
	// cutEntry says that it surely does.
	cutEntry bool
}

type cacheEntry struct {
	texture  Texture
	identity string // its key and its GL name
}

// parseLine yields several parts where a log has lost its line breaks.
func parseLine(raw []byte) iter.Seq[dumpPart] {
	text := strings.ReplaceAll(unescaped(validUTF8(raw)), "\u00a0", " ") // pasting from a browser leaves those
	return func(yield func(dumpPart) bool) {
		for {
			total := totalLine.FindStringSubmatchIndex(text)
			if total == nil {
				yield(parseEntries(text))
				return
			}
			part := parseEntries(text[:total[0]])
			if part.total = new(number(text[total[2]:total[3]])); !yield(part) {
				return
			}
			text = text[total[1]:]
		}
	}
}

func parseEntries(text string) (part dumpPart) {
	start := 0
	for _, match := range entryTail.FindAllStringSubmatchIndex(text, limit.CacheTextures+1) {
		group := func(n int) string { return text[match[2*n]:match[2*n+1]] }
		key, refs, width, height, bits := keyIn(text[start:match[0]]), number(group(1)), number(group(3)), number(group(4)), number(group(5))
		size := int64(width) * int64(height) * int64(bits) / 8
		part.entries = append(part.entries, cacheEntry{identity: key + " " + group(2), texture: Texture{
			Path: key, Width: width, Height: height, PixelFormat: fmt.Sprintf("%d bpp", bits),
			Bytes: size, EngineBytes: size, Cached: &Cached{Refs: refs, CacheOnly: refs == 1},
		}})
		start = match[1]
	}
	part.startsEntry = keyStart.MatchString(text[start:])
	part.cutEntry = part.startsEntry && cutTail.MatchString(text[start:])
	return part
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // the patterns admit only short numbers
	return n
}

// validUTF8 spells other bytes as a URL does, so that the keys of a log in GBK stay apart.
func validUTF8(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	var text strings.Builder
	for _, b := range raw {
		if b < utf8.RuneSelf {
			text.WriteByte(b)
		} else {
			fmt.Fprintf(&text, "%%%02X", b)
		}
	}
	return text.String()
}

// unescaped opens the JSON strings of a line whose entries stand inside one.
func unescaped(text string) string {
	if !strings.Contains(text, `\" rc`) {
		return text
	}
	return jsonString.ReplaceAllStringFunc(text, func(literal string) string {
		_ = json.Unmarshal([]byte(literal), &literal) // one that is not JSON stays as it is
		return literal
	})
}

// keyIn drops the log's prefix, which may quote a path of its own, and the opening quote.
func keyIn(text string) string {
	if starts := keyStart.FindAllStringIndex(text, -1); starts != nil {
		return text[starts[len(starts)-1][0]+1:]
	}
	return cmp.Or(text[strings.LastIndexByte(text, '"')+1:], "(no key)")
}
