package pack

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

func checkOutputName(out string) error {
	if !files.HasExt(out, ".plist") {
		return diag.Errorf("", 0, "the output %s is not a plist", out).WithFix("name one, such as %s", files.Slash(filepath.Join(out, "sheet.plist")))
	}
	return nil
}

// plistPath names a page: hero.plist, hero-2.plist, hero@0.5x.plist, hero@0.5x-2.plist.
func (j *job) plistPath(scale float64, page int) string {
	stem := files.TrimExt(j.out)
	if len(j.Scales) > 1 && scale != 1 {
		stem += fmt.Sprintf("@%gx", scale)
	}
	if page > 0 {
		stem += fmt.Sprintf("-%d", page+1)
	}
	return stem + filepath.Ext(j.out)
}

// texturePath names a page's texture after its plist, unless it takes the place of an input's.
func (j *job) texturePath(plistPath string) string {
	if plistPath == j.out && j.repack != nil && j.repack.texturePath != "" {
		return j.repack.texturePath
	}
	return files.TrimExt(plistPath) + j.target.Extension()
}

// pageSuffix matches all that plistPath adds.
var pageSuffix = regexp.MustCompile(`^(@[\d.e-]+x)?(-\d+)?$`)
