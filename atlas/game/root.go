package game

import (
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/internal/files"
)

// ConfigName is the file that holds a game's settings, and marks its top folder.
const ConfigName = "atlas.toml"

// resourceFolders are the names that the engine's project templates and packages give a resource root.
var resourceFolders = []string{"res", "resources", "resource", "assets"}

func isResourceFolder(dir string) bool {
	return slices.Contains(resourceFolders, fold(filepath.Base(files.Abs(dir))))
}

// Root returns the top folder of the game that holds dir: the folder of its
// atlas.toml, else its resource root, else dir itself.
func (g *Game) Root(dir string) string {
	if _, inside := files.Below(g.Dir, dir); inside && g.Dir != "" {
		return files.Slash(g.Dir)
	}
	if top, ok := upFrom(dir, func(dir string) bool { return files.Exists(filepath.Join(dir, ConfigName)) }); ok {
		return top
	}
	top, _ := upFrom(dir, func(dir string) bool { // Cocos Studio's template has Resources/res
		return isResourceFolder(dir) && !isResourceFolder(filepath.Join(dir, ".."))
	})
	return top
}

// upFrom returns the nearest of dir and the folders above it that is wanted, or dir.
func upFrom(dir string, wanted func(dir string) bool) (string, bool) {
	for up := filepath.Clean(dir); ; up = filepath.Join(up, "..") {
		if wanted(up) {
			return files.Slash(up), true
		}
		if abs := files.Abs(up); abs == filepath.Dir(abs) || !filepath.IsAbs(abs) {
			return files.Slash(dir), false
		}
	}
}
