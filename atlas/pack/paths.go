package pack

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/atlas/atlas/internal/files"
)

func checkOutputName(out string) error {
	if !files.HasExt(out, ".plist") {
		return fmt.Errorf("the output %s is not a plist; name one, such as %s", out, files.Slash(filepath.Join(out, "sheet.plist")))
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

// pageSuffix matches all that plistPath adds.
var pageSuffix = regexp.MustCompile(`^(@[\d.e-]+x)?(-\d+)?$`)
