package game

import (
	"bytes"

	"github.com/atlas/atlas/internal/files"
)

// readSpineAtlas reads the pages of a Spine atlas. Each begins the file or follows a blank line (spine/Atlas.c).
func readSpineAtlas(r *reading, data []byte) error {
	if bytes.IndexByte(files.Text(data), 0) >= 0 {
		return r.damaged(0, "the Spine atlas is not text")
	}
	line, pageDue := 0, true
	for text := range bytes.Lines(files.Text(data)) {
		line++
		switch text = bytes.TrimSpace(text); {
		case len(text) == 0:
			pageDue = true
		case pageDue && !bytes.Contains(text, []byte(":")): // Spine 4 may put settings before the first page
			r.addBeside(Use{Line: line, Kind: KindTexture, Name: string(text), As: AsSkeleton, Needs: NeedsLayout | NeedsNewShader})
			pageDue = false
		}
	}
	if len(r.uses) == 0 {
		return r.damaged(0, "the Spine atlas names no page")
	}
	return nil
}
