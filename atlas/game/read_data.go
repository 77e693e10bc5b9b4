package game

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// readJSON reads what Cocos Studio exports, or else a table of data.
func readJSON(r *reading, data []byte) error {
	root, err := r.parseJSON(data)
	switch {
	case root.get("armature_data").key != "", root.get("config_file_path").key != "":
		r.armature(root)
	case root.get("widgetTree").key != "", root.get("nodeTree").key != "", root.get("gameobjects").key != "":
		r.studio1(root)
	case root.get("Content").get("Content").get("ObjectData").key != "":
		r.studio2(root)
	case root.get("bones").key != "" && root.get("slots").key != "": // a Spine skeleton names regions of its own atlas
	case len(bytes.TrimSpace(data)) == 0 && extension(r.path) == ".json":
		return nil
	default:
		r.table(root)
	}
	return err
}

func readXML(r *reading, data []byte) error {
	root, err := r.parseXML(data)
	// The engine's XML reader takes more than XML, such as an element whose name is a number.
	if text := bytes.TrimSpace(files.Text(data)); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && isText(text) &&
		bytes.HasPrefix(text, []byte("<")) == bytes.HasSuffix(text, []byte(">")) {
		return readText(r, data)
	}
	r.table(root)
	return err
}

func (r *reading) table(root *node) {
	// The sheets of DragonBones, and of TexturePacker for other engines, address a texture by coordinates.
	for _, page := range []*node{root.get("imagePath"), root.get("meta").get("image")} {
		r.addBeside(Use{Line: page.line, Kind: KindTexture, Name: page.text, As: AsSkeleton, Certainty: Possible, Needs: NeedsLayout})
	}
	for n := range root.all() {
		if n.quoted {
			r.mention(n.line, n.text, 0)
		}
		if IsArt(n.key) {
			r.mention(n.line, n.key, 0)
		}
	}
}

// readText reads a table with a record to a line, such as CSV.
func readText(r *reading, data []byte) error { return r.lines(data, 0) }

// readWebPage reads a page, whose images a web view opens. One of atlas's own reports is no part of the game.
func readWebPage(r *reading, data []byte) error {
	if bytes.Contains(data[:min(len(data), 256)], []byte(`<meta name="generator" content="atlas">`)) {
		return nil
	}
	return r.lines(data, NeedsFile)
}

func (r *reading) lines(data []byte, needs Need) error {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil // a designer's spreadsheet under the wrong name, which no game reads
	}
	if data = files.Text(data); !isText(data) {
		return r.damaged(0, "the table is not text, so it may be encrypted")
	}
	line := 0
	for text := range strings.Lines(string(data)) {
		line++
		for cell := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(",;\t\"\r\n", c) }) {
			if needs == 0 || strings.Contains(cell, ".") {
				r.mention(line, strings.TrimSpace(cell), needs)
			}
		}
	}
	return nil
}

// readStrings takes the runs of text in any file for possible names, if they end like one.
func readStrings(r *reading, data []byte) error {
	for run := range bytes.FieldsFuncSeq(data, func(c rune) bool { return c < ' ' || strings.ContainsRune(`"'<>`, c) }) {
		if bytes.IndexByte(run, '.') > 0 && IsArt(string(run)) {
			r.mention(0, string(run), 0)
		}
	}
	return nil
}
