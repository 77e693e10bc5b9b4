package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

// layers are the rows of docs/architecture.md, from the top. A folder stands for all below it that is not listed.
var layers = [][]string{
	{"cmd", "tools", "recorder", "collector"},
	{"runtime"},
	{"atlas/shrink", "atlas/build", "atlas/gallery"},
	{"atlas/lint", "atlas/memory", "atlas/diff", "atlas/pack", "atlas/convert", "atlas/inspect", "atlas/uses"},
	{"atlas/game"},
	{"atlas"},
	{"plistfmt", "texture", "blur"},
	{"diag"},
	{"internal"},
}

func layerOf(dir string) (layer int, folder string) {
	for ; dir != "."; dir = path.Dir(dir) {
		if i := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, dir) }); i >= 0 {
			return i, dir
		}
	}
	return -1, ""
}

// eachSource visits the project's Go files, without the tests.
func eachSource(t *testing.T, visit func(name string, file *ast.File)) {
	root, count := os.DirFS(sharedtest.Root(t)), 0
	sharedtest.Must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if (name == "bin" || name == ".git") && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			visit(name, sharedtest.Value(parser.ParseFile(token.NewFileSet(), name, sharedtest.Value(fs.ReadFile(root, name)), 0)))
			count++
		}
		return err
	}))
	if count == 0 {
		t.Fatal("found no source")
	}
}

func TestEachLayerImportsOnlyThoseBelowIt(t *testing.T) {
	eachSource(t, func(name string, file *ast.File) {
		layer, folder := layerOf(path.Dir(name))
		if layer < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, spec := range file.Imports {
			dir, ours := strings.CutPrefix(sharedtest.Value(strconv.Unquote(spec.Path.Value)), "github.com/atlas/atlas/")
			if other, otherFolder := layerOf(dir); ours && other <= layer && otherFolder != folder && layer > 0 {
				t.Errorf("%s imports %s", name, dir)
			}
		}
	})
}

func TestLibrariesNameNoFlag(t *testing.T) {
	flag := regexp.MustCompile("[\"` (]--[a-z]")
	eachSource(t, func(name string, file *ast.File) {
		if layer, _ := layerOf(path.Dir(name)); layer == 0 {
			return
		}
		for node := range ast.Preorder(file) {
			if text, ok := node.(*ast.BasicLit); ok && flag.MatchString(text.Value) {
				t.Errorf("%s has %.80s", name, text.Value)
			}
		}
	})
}
