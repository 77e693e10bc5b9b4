package game

import (
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// templateSources are where the engine's project templates keep code, from the folder that holds the resources.
var templateSources = []string{"Classes", "src", "scripts", "Source", "main.js", "frameworks/runtime-src/Classes"}

// sources returns the code of the game whose top folder is root.
func (g *Game) sources(root string) (found []string) {
	if len(g.Sources) > 0 {
		return g.Sources
	}
	if !isResourceFolder(root) {
		return nil // a project's folder holds its code
	}
	for _, name := range templateSources {
		if source := filepath.Join(root, "..", g.respell(filepath.Join(root, ".."), name)); files.Exists(source) {
			found = append(found, files.Slash(source))
		}
	}
	return found
}

// engineMarks are files that only a copy of the engine has, from its top folder.
var engineMarks = []string{"cocos/cocos2d.h", "cocos2dx/include/cocos2d.h", "core/axmol.h", "CCBoot.js"}

// foreignFolders returns the folders, each with its slash, that hold the engine or another's library.
func foreignFolders(paths []string) (folders []string) {
	for _, file := range paths {
		for _, mark := range engineMarks {
			if folder, ok := strings.CutSuffix(file, mark); ok && strings.HasSuffix(folder, "/") {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// isForeign reports whether a file belongs to the engine or to a library, and so says nothing of the game's art.
func (x *Index) isForeign(file string) bool {
	base := path.Base(file)
	bundled := extension(base) == ".js" && (strings.HasPrefix(base, "cocos2d-") || strings.HasPrefix(base, "jsb_"))
	return bundled || strings.Contains(file, "node_modules/") ||
		slices.ContainsFunc(x.foreign, func(folder string) bool { return strings.HasPrefix(file, folder) })
}

// systemImage matches the icons and launch images that an operating system opens, by their place or name.
var systemImage = regexp.MustCompile(`(^|/)(proj\.[^/]+|[^/]+\.(xcassets|bundle)|(drawable|mipmap)(-[^/]+)?)/|` +
	`(^|/)(Icon(-(\d[\d.x]*|Small[-\d]*))?|Default(-(\d+[hw]|Portrait|Landscape)[-\w]*)?|LaunchScreen\w*)(@\dx)?(~i\w+)?\.png$`)

func isSystemImage(file string) bool {
	return kindOfFile(file) == KindTexture && systemImage.MatchString(file)
}

// scriptArchive matches the archives in which quick ships a game's scripts.
var scriptArchive = regexp.MustCompile(`^(game|app|src|scripts?)(32|64)?\.zip$`)

func isScriptArchive(file string) bool {
	return extension(file) == ".zip" && scriptArchive.MatchString(fold(path.Base(file)))
}

var errCompiled = errors.New("compiled")

func compiled(file, how string) error {
	return diag.Errorf(file, 0, "%s", how).Because(errCompiled).WithFix("name the folder of the source as sources in atlas.toml")
}

// sourceName is the same for a script and for what it is compiled to.
func sourceName(file string) string {
	if ext := extension(file); ext == ".luac" || ext == ".jsc" {
		file = file[:len(file)-1]
	}
	return fold(path.Base(file))
}
