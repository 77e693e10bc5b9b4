package game

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// fontPage matches a page of a text font, and of the XML form that other engines read.
var fontPage = regexp.MustCompile(`^\s*<?page\s.*?\bfile\s*=\s*"([^"]*)"`)

// readFont reads a bitmap font of AngelCode's BMFont, as CCFontFNT.cpp does.
func readFont(r *reading, data []byte) error {
	if blocks, ok := bytes.CutPrefix(data, []byte("BMF")); ok {
		return r.binaryFont(blocks)
	}
	line := 0
	for text := range bytes.Lines(files.Text(data)) {
		if line++; bytes.HasPrefix(text, []byte("char ")) {
			continue
		}
		if page := fontPage.FindSubmatch(text); page != nil {
			r.fontPage(line, string(page[1]))
		}
	}
	if len(r.uses) == 0 {
		return r.damaged(0, "the font names no page")
	}
	return nil
}

func (r *reading) binaryFont(data []byte) error {
	const version, pagesBlock, blockHeader = 3, 3, 5
	if len(data) == 0 || data[0] != version {
		return r.damaged(0, "the binary font is not of version %d, the one that the engine reads", version)
	}
	for data = data[1:]; len(data) >= blockHeader; {
		block, size := data[blockHeader:], binary.LittleEndian.Uint32(data[1:])
		if uint64(size) > uint64(len(block)) {
			return r.damaged(0, "the binary font is cut off")
		}
		if data[0] == pagesBlock {
			for name := range strings.SplitSeq(string(block[:size]), "\x00") {
				r.fontPage(0, name)
			}
		}
		data = block[size:]
	}
	if len(r.uses) == 0 {
		return r.damaged(0, "the font names no page")
	}
	return nil
}

func (r *reading) fontPage(line int, name string) {
	r.addBeside(Use{Line: line, Kind: KindTexture, Name: name, As: AsFont, Needs: NeedsLayout})
}
