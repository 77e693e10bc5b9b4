package game

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// Unused is art that nothing names.
type Unused struct {
	Kind Kind   // a frame, a plist for a whole atlas, or a texture for a loose image
	Name string // of the frame, or of the file without its folder
	Path string // of the file, or of the frame's plist
	// Texture is the page that goes with a whole atlas, unless something else needs it.
	Texture string

	// Bytes is the texture memory, and FileBytes the size on disk. A frame has its share of its page's, by area.
	Bytes, FileBytes int64
}

// Doubts returns why [Index.Unused] may list what the game does use: there
// is no code to read, or a file that Options.Ignore does not list is unread.
func (x *Index) Doubts() (doubts []diag.Diagnostic) {
	for _, unread := range x.Unread {
		if !x.legible[unread.Path] && !x.Game.Matches(x.Game.Ignore, unread.Path) {
			doubts = append(doubts, unread)
		}
	}
	if !x.hasCode {
		doubts = append(doubts, diag.Errorf("", 0, "found no source code that names art").WithFix("name its folder as sources in atlas.toml"))
	}
	return doubts
}

// Unused returns what nothing names among some files and their frames, by memory from the largest.
// A use of any certainty keeps a thing off the list. So does a pattern too vague to be a use, such
// as "*.png", if strings of the game or numbers can fill it. Heed [Index.Doubts] before you delete.
func (x *Index) Unused(paths []string) []Unused {
	s := sweep{x, x.vaguelyNamed()}
	unused := slices.Concat(parallel.Map(paths, func(file string) []Unused {
		switch sheet := x.Sheet(file); {
		case x.isForeign(file):
		case sheet != nil:
			return s.ofSheet(sheet)
		case kindOfFile(file) == KindTexture:
			return s.ofImage(file)
		}
		return nil
	})...)
	slices.SortStableFunc(unused, func(a, b Unused) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(b.FileBytes, a.FileBytes))
	})
	return unused
}

// vaguelyNamed returns the keys of the things that a vague pattern can make.
func (x *Index) vaguelyNamed() map[string]bool {
	fills := func(text string) bool {
		return x.words[text] || !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	}
	// Most things have a use, and need no further reason.
	doubtful := names{tails: slices.DeleteFunc(slices.Clone(x.names.tails), func(t tail) bool {
		return x.ofFile[t.thing.key] != nil || x.ofFrame[t.thing.key] != nil
	})}
	named := map[string]bool{}
	for _, things := range parallel.Map(slices.Collect(maps.Keys(x.vague)), func(pattern string) []*thing { return doubtful.matching(pattern, fills) }) {
		for _, t := range things {
			named[t.key] = true
		}
	}
	return named
}

type sweep struct {
	*Index
	vaguely map[string]bool
}

func (s sweep) fileNamed(file string) bool {
	id := s.Game.identity(file)
	return s.ofFile[id] != nil || s.vaguely[id]
}

func (s sweep) frameNamed(frame Frame) bool {
	return s.ofFrame[frame.Name] != nil || s.vaguely[frame.Name]
}

func (s sweep) sheetNamed(sheet *Sheet) bool {
	return s.fileNamed(sheet.Path) || slices.ContainsFunc(sheet.Frames, s.frameNamed)
}

func (s sweep) ofSheet(sheet *Sheet) (unused []Unused) {
	frames := slices.DeleteFunc(slices.Clone(sheet.Frames), s.frameNamed)
	if len(frames) == 0 && s.sheetNamed(sheet) {
		return nil
	}
	var page Unused
	var area int64
	if textures := s.Textures(sheet.Path); textures != nil {
		page, area = s.price(textures[0], sheet.pixelFormat)
		// A font or a map that reads the page by coordinates may read any frame.
		if _, addressed := s.Of(page.Path).Needing(NeedsLayout); addressed {
			return nil
		}
	}
	if !s.sheetNamed(sheet) {
		whole := Unused{Kind: KindPlist, Name: path.Base(sheet.Path), Path: sheet.Path, FileBytes: fileSize(sheet.Path)}
		if page.Path != "" && !slices.ContainsFunc(s.Of(page.Path), func(use Use) bool { return use.From != sheet.Path }) {
			whole.Texture, whole.Bytes, whole.FileBytes = page.Path, page.Bytes, whole.FileBytes+page.FileBytes
		}
		return []Unused{whole}
	}
	for _, frame := range frames {
		share := min(1, float64(frame.Size.X)*float64(frame.Size.Y)/float64(max(1, area)))
		unused = append(unused, Unused{
			Kind: KindFrame, Name: frame.Name, Path: sheet.Path,
			Bytes: int64(math.Round(share * float64(page.Bytes))), FileBytes: int64(math.Round(share * float64(page.FileBytes))),
		})
	}
	return unused
}

func (s sweep) ofImage(file string) []Unused {
	if s.fileNamed(file) || strings.HasSuffix(file, texture.TwinSuffix) {
		return nil
	}
	// The game may pass a plist's namesake under a name that it puts together.
	if s.Sheet(TrimImageExt(file)+".plist") != nil {
		return nil
	}
	image, _ := s.price(file, "")
	return []Unused{image}
}

// price reads a texture's header. One that cannot be read takes no memory.
func (s sweep) price(file, pixelFormat string) (image Unused, area int64) {
	image = Unused{Kind: KindTexture, Name: path.Base(file), Path: file, FileBytes: fileSize(file) + fileSize(file+texture.TwinSuffix)}
	if info, err := texture.Probe(file, s.Game.Key); err == nil {
		image.Bytes, area = s.Game.Engine.Upload(info, pixelFormat).Bytes, int64(info.Width)*int64(info.Height)
	}
	return image, area
}

func fileSize(file string) int64 {
	info, err := os.Stat(file)
	if err != nil {
		return 0
	}
	return info.Size()
}
