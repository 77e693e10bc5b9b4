package pages

import (
	"bytes"
	"context"
	"image"
	"io"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/shrink"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/picture"
)

// picturedTextures is as many as a person looks through in five minutes.
const picturedTextures = 100

type reviewData struct {
	*shrink.Result
	Engine   string          `json:"engine"`
	Device   string          `json:"device"`
	Textures []reviewTexture `json:"textures"` // the worst first, and at the end those that were kept
}

type reviewTexture struct {
	shrink.Texture
	Change   string          `json:"change"`
	Pattern  string          `json:"pattern"`
	Pictures *reviewPictures `json:"pictures,omitempty"`
}

type reviewPictures struct {
	Size     image.Point     `json:"size"`
	Area     image.Rectangle `json:"area"`
	Before   []byte          `json:"before"` // a PNG, as are the next two
	After    []byte          `json:"after"`
	Overview []byte          `json:"overview"`
}

// Review writes the page on which a person approves a shrink. It is one file, with its pictures in it.
func Review(ctx context.Context, w io.Writer, g *game.Game, result *shrink.Result) error {
	comparisons, err := result.Compare(ctx, picturedTextures)
	if err != nil {
		return err
	}
	png := func(img *image.NRGBA) []byte {
		var file bytes.Buffer
		_ = picture.WritePNG(&file, img) // writing to memory cannot fail
		return file.Bytes()
	}
	pictures := parallel.Map(comparisons, func(c shrink.Comparison) *reviewPictures {
		return &reviewPictures{c.Size, c.Area, png(c.Before), png(c.After), png(c.Overview)}
	})
	data := reviewData{Result: result, Engine: g.Engine.Version.Title(), Device: g.Engine.Device.String()}
	kept := slices.DeleteFunc(slices.Clone(result.Textures), func(t shrink.Texture) bool { return t.Kept == "" })
	for i, t := range append(result.WorstFirst(), kept...) {
		if data.Textures = append(data.Textures, reviewTexture{t, t.Change(), g.PatternFor(t.Path), nil}); i < len(pictures) {
			data.Textures[i].Pictures = pictures[i]
		}
	}
	return write(w, "review", "Review of "+result.Output, data)
}
