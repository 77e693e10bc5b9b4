package game

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// A reader finds the uses in one kind of file.
type reader struct {
	class class
	read  func(r *reading, data []byte) error
}

// A class says who opens a kind of file.
type class uint8

const (
	asset class = iota + 1 // one of the engine's loaders
	table                  // the game's own code, as a rule
	code
)

// readerOf has a reader for each kind of file that names art, by its extension.
func readerOf(file string) reader {
	switch extension(file) {
	case ".plist":
		return reader{asset, readPlist}
	case ".fnt":
		return reader{asset, readFont}
	case ".tmx", ".tsx":
		return reader{asset, readTileMap}
	case ".atlas":
		return reader{asset, readSpineAtlas}
	case ".csb":
		return reader{asset, readCSB}
	case ".csd":
		return reader{asset, readCSD}
	case ".ccbi":
		return reader{asset, readCCBI}
	case ".exportjson":
		return reader{asset, readJSON}
	case ".json":
		return reader{table, readJSON}
	case ".xml", ".csi", ".ccb": // the last two are the editors' own, and name the art that they publish
		return reader{table, readXML}
	case ".csv", ".tsv", ".txt", ".ini", ".cfg", ".yaml", ".yml", ".material", ".mtl", ".c3t", ".pu":
		return reader{table, readText}
	case ".c3b":
		return reader{table, readStrings}
	case ".html", ".htm", ".css":
		return reader{table, readWebPage}
	case ".lua", ".luac": // some games only rename their scripts
		return reader{code, readLua}
	case ".js", ".jsc", ".ts":
		return reader{code, readJavaScript}
	case ".cpp", ".cc", ".cxx", ".h", ".hpp", ".m", ".mm":
		return reader{code, readCPP}
	}
	return reader{}
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// NamesArt reports whether a file is of a kind that [Game.Scan] reads, by its name.
func NamesArt(file string) bool { return readerOf(file).read != nil }

// IsTable reports whether a file's name is one that any data may have, such as .json or .txt.
func IsTable(file string) bool { return readerOf(file).class == table }

// ErrDamaged is the cause of an entry of [Index.Unread] that the engine cannot load
// either. The others are tables, compiled scripts and files of other versions.
var ErrDamaged = errors.New("the file is damaged")

// A reading is what a reader finds in one file.
type reading struct {
	path  string
	uses  []Use
	sheet *Sheet // if the file is an atlas
	err   error

	animations [][]string // the frames of each
	labels     []label
	references []reference
	checksums  int
	legible    bool      // despite err, no name can have been lost
	answers    []*answer // of each use, once they are resolved
}

func read(file string) *reading {
	r := &reading{path: file}
	switch {
	case isScriptArchive(file):
		r.err = compiled(file, "the scripts are in an archive")
	case !NamesArt(file): // an icon or a launch image, which the system opens by its name
		r.addBeside(Use{Kind: KindTexture, Name: path.Base(file), Certainty: Possible, Needs: NeedsFile})
	default:
		data, err := files.Read(file, limit.ScannedBytes)
		if r.err = err; err == nil {
			r.read(data)
		}
	}
	return r
}

func (r *reading) read(data []byte) {
	kind := readerOf(r.path)
	if r.err = kind.read(r, data); r.err != nil {
		_ = readStrings(r, data) // what can still be made out counts as used
	}
	// A hot update's manifest lists every file with its checksum, and uses none.
	if named := len(Uses(r.uses).Where(func(u Use) bool { return IsArt(u.Name) })); r.checksums > 1 && 2*r.checksums > named {
		r.uses = slices.DeleteFunc(r.uses, func(u Use) bool { return u.Certainty == Possible && u.Kind == kindAny })
	}
}

// add records a use whose name the engine looks for on its search paths, or among its frames.
func (r *reading) add(use Use) {
	if use.Name != "" && len(use.Name) <= limit.NameBytes {
		use.From = r.path
		r.uses = append(r.uses, use)
	}
}

// addBeside records a use whose name starts at the folder of the file.
func (r *reading) addBeside(use Use) {
	use.beside = true
	r.add(use)
}

// separators divide a string that lists several names, or holds one in markup.
const separators = ",;|:=\"'<>[]{}() \t\r\n"

var checksum = regexp.MustCompile(`^[0-9a-fA-F]{32,}$`)

// mention records a string of code or data that may be a name, or hold some.
func (r *reading) mention(line int, text string, needs Need) {
	add := func(name string) {
		switch name = strings.TrimPrefix(name, "#"); {
		case len(name) >= 32 && checksum.MatchString(name):
			r.checksums++
		case strings.Trim(name, "0123456789.-") != "": // numbers are everywhere: see [Index.Unused]
			r.add(Use{Line: line, Kind: kindAny, Name: name, Certainty: Possible, Needs: needs})
		}
	}
	add(text)
	if strings.ContainsAny(text, separators) {
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(separators, c) }) {
			add(word)
		}
	}
}

// IsArt reports whether a name has the extension of an image, or of a file that leads to some.
func IsArt(name string) bool {
	ext := extension(name)
	return ext != "" && (readerOf(ext).class == asset || ext == ".json" || texture.HasExtension(name))
}

// isText tells text, in any 8-bit encoding, from bytecode and cipher text.
func isText(text []byte) bool {
	start := bytes.TrimRight(text[:min(len(text), 4096)], "\x00\x1a")
	controls := 0
	for _, c := range start {
		if c < '\t' || c > '\r' && c < ' ' {
			controls++
		}
	}
	return !bytes.HasPrefix(text, []byte("\x1bL")) && (controls == 0 || controls <= len(start)/100 || controls < 3 && utf8.Valid(start))
}

// damaged is the error for a file that its reader cannot follow to the end.
func (r *reading) damaged(line int, format string, args ...any) error {
	err := diag.Errorf(r.path, line, format, args...).WithFix("export it again, or restore it from version control")
	if readerOf(r.path).class == asset {
		return err.Because(ErrDamaged)
	}
	return err
}

func (r *reading) otherVersion(format string, args ...any) error {
	return diag.Errorf(r.path, 0, format, args...).WithFix("publish it again with the editor that goes with the engine")
}

func (r *reading) tooLarge() error {
	return diag.Errorf(r.path, 0, "the file nests more than %s deep, or holds more than %s",
		plain.Count(limit.SceneDepth, "level"), plain.Count(limit.ScannedValues, "value")).WithFix("check that it is the right one")
}
