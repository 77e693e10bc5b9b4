package pack

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// pagePattern stands for the page's number in the name of an output: {n} counts from 0, and {n1} from 1.
var pagePattern = regexp.MustCompile(`\{n1?\}`)

func checkOutputName(out string) error {
	if !files.HasExt(out, ".plist") {
		return diag.Errorf("", 0, "the output %s is not a plist", out).WithFix("name one, such as %s", files.Slash(filepath.Join(out, "sheet.plist")))
	}
	if pagePattern.MatchString(filepath.Dir(out)) {
		return diag.Errorf("", 0, "the output %s has the page's number in a folder", out).WithFix("put it in the file's name")
	}
	return nil
}

// PagePath is the path of a page, which counts from 0, of the atlas that is written to out. The
// number replaces {n}, or {n1} from 1. Without those, the pages are hero.plist, hero-2.plist and so on.
func PagePath(out string, page int) string {
	if page == 0 || pagePattern.MatchString(out) {
		return withPageNumber(out, page)
	}
	return fmt.Sprintf("%s-%d%s", files.TrimExt(out), page+1, filepath.Ext(out))
}

func withPageNumber(path string, page int) string {
	return strings.NewReplacer("{n}", strconv.Itoa(page), "{n1}", strconv.Itoa(page+1)).Replace(path)
}

// plistPath names a page of a variant: hero.plist, hero@0.5x-2.plist.
func (j *job) plistPath(scale float64, page int) string {
	return PagePath(files.TrimExt(j.pattern)+j.scaleSuffix(scale)+filepath.Ext(j.pattern), page)
}

func (j *job) scaleSuffix(scale float64) string {
	if len(j.Scales) > 1 && scale != 1 {
		return fmt.Sprintf("@%gx", scale)
	}
	return ""
}

// texturePath names a page's texture after its plist, unless it is given or takes the place of an input's.
func (j *job) texturePath(plistPath string, page int) string {
	switch {
	case j.Texture != "":
		return files.Slash(withPageNumber(j.Texture, page))
	case plistPath == j.out && j.repack != nil && j.repack.texturePath != "":
		return j.repack.texturePath
	}
	return files.TrimExt(plistPath) + j.target.Extension()
}

// pageNames matches the name, without its extension, of each page that may be written for out.
func pageNames(out string) (prefix string, names *regexp.Regexp) {
	parts := pagePattern.Split(files.TrimExt(filepath.Base(out)), -1)
	prefix, suffix := parts[0], `(@[\d.e-]+x)?`
	if len(parts) == 1 {
		suffix += `(-\d+)?`
	}
	for i := range parts {
		parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(parts[i], "\uFFFD"))
	}
	return prefix, regexp.MustCompile("^" + strings.Join(parts, `\d+`) + suffix + "$")
}
