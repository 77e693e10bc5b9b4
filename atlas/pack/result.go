package pack

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Result is files that are proven and not yet written.
type Result struct {
	Pages []Page // none from Unpack
	Files []File // a texture comes before its plist
	// Warnings say what could not be kept as it was, or done as it is by default.
	Warnings []string

	out    string   // the plist that was asked for
	inputs []string // the files that it was made from
}

// File is one output.
type File struct {
	Path string
	Data []byte
}

// Page describes a plist and its texture.
type Page struct {
	Plist   string  `json:"plist"`
	Texture string  `json:"texture"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Scale   float64 `json:"scale"`
	Frames  int     `json:"frames"`
	// Occupancy is the share of the page, from 0 to 1, that lies under a frame. Borders do not count.
	Occupancy float64 `json:"occupancy"`
	// PixelFormat and Bytes are what an unchanged engine puts on the GPU.
	PixelFormat texture.PixelFormat `json:"pixelFormat"`
	Bytes       int64               `json:"bytes"`
	// LargestError is how far any channel of a frame is from its source, from 0
	// to 255, with colour weighted by alpha. Scaling does not count.
	LargestError int `json:"largestError"`
}

func checkOutputName(out string) error {
	if !files.HasExt(out, ".plist") {
		return fmt.Errorf("the output %s is not a plist; name one, such as %s", out, files.Slash(filepath.Join(out, "sheet.plist")))
	}
	return nil
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// plistPath names a page: hero.plist, hero-2.plist, hero@0.5x.plist, hero@0.5x-2.plist.
func (j *job) plistPath(scale float64, page int) string {
	stem := withoutExtension(j.out)
	if len(j.Scales) > 1 && scale != 1 {
		stem += fmt.Sprintf("@%gx", scale)
	}
	if page > 0 {
		stem += fmt.Sprintf("-%d", page+1)
	}
	return stem + filepath.Ext(j.out)
}

// pageSuffix matches all that plistPath adds.
var pageSuffix = regexp.MustCompile(`^(@[\d.e-]+x)?(-\d+)?$`)

// An earlierPage is a plist on the disk that belongs to an output.
type earlierPage struct{ plist, texture string }

// earlierPages lists out, if it is there, and the pages that name it as their first.
func earlierPages(out string) (pages []earlierPage) {
	dir, first := filepath.Split(out)
	entries, _ := os.ReadDir(filepath.Dir(out)) // a folder that cannot be listed shows no earlier run
	for _, entry := range entries {
		suffix, ok := strings.CutPrefix(withoutExtension(entry.Name()), withoutExtension(first))
		if !ok || filepath.Ext(entry.Name()) != filepath.Ext(first) || !pageSuffix.MatchString(suffix) {
			continue
		}
		plist := dir + entry.Name()
		if sheet, err := plistfmt.ReadFile(plist); err == nil && (suffix == "" || sheet.Metadata.FirstPage == first) {
			pages = append(pages, earlierPage{plist, dir + atlas.TextureName(plist, sheet)})
		}
	}
	return pages
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
