package pack

import (
	"bytes"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Kept says why an atlas is left as it is. It is the error of [Repacker.Plan] for such an atlas.
type Kept struct {
	Path   string `json:"path"`
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"` // a sentence, with the names and the numbers
	Bytes  int64  `json:"bytes"`  // its memory, in a [Summary]; 0 if another atlas has counted its texture
}

func (k *Kept) Error() string { return k.Path + ": " + k.Reason }

func (k *Kept) diagnostic() diag.Diagnostic { return diag.Warningf(k.Path, 0, "%s", k.Reason) }

// Cause is a kind of reason to leave an atlas as it is.
type Cause string

// The causes. With the first six, a new layout could hurt the game.
const (
	SharedTexture  Cause = "shared-texture" // another plist has frames on it
	Addressed      Cause = "addressed"      // a font, a map, a UI file or code depends on the layout
	SecondTexture  Cause = "second-texture" // the game may load the plist with another texture
	Stale          Cause = "stale"          // the texture does not fit the plist
	UnframedArt    Cause = "unframed-art"
	FaultyPlist    Cause = "faulty-plist"
	LossyEncoding  Cause = "lossy-encoding"
	NoGain         Cause = "no-gain"
	LargerDownload Cause = "larger-download"
)

func (in input) keep(cause Cause, format string, args ...any) *Kept {
	return &Kept{Path: in.Path, Cause: cause, Reason: fmt.Sprintf(format, args...)}
}

// plistMismatch finds what the plist and the texture's header show to be wrong. A repack
// keeps what the engine draws, so the art that was meant would be gone for good.
func (in input) plistMismatch() *Kept {
	lost, stated := in.Sheet.LostSizes(), in.Sheet.Metadata.Size.Pixels()
	for _, frame := range in.Sheet.Frames {
		_, sizeLost := lost[frame.Name]
		switch past := in.overhang(frame); {
		case sizeLost:
			return in.keep(FaultyPlist, "the engine reads the size of frame %q as zero, so a new layout would lose its art", frame.Name)
		case frame.Polygon != nil && atlas.Mesh(frame) == nil:
			return in.keep(FaultyPlist, "the polygon lists of frame %q do not agree, so a new layout could lose its art", frame.Name)
		case past > 1: // some packers are off by one, which loses no art
			return in.keep(Stale, "the texture looks stale: frame %q reaches %d pixels past the edge of %s", frame.Name, past, in.TexturePath)
		case frame.Polygon != nil && stated != in.size(): // the engine divides a polygon's UVs by the stated size
			return in.otherSize(stated)
		}
	}
	return nil
}

func (in input) otherSize(stated image.Point) *Kept {
	return in.keep(Stale, "the texture looks stale: %s is %dx%d, and the plist was made for %dx%d",
		in.TexturePath, in.Texture.Width, in.Texture.Height, stated.X, stated.Y)
}

// pixelMismatch finds art that the frames cut through or leave out.
func (in input) pixelMismatch(page *texture.Image) *Kept {
	if cut := atlas.CutThrough(page, in.Sheet.Frames); len(cut) > 0 {
		return in.keep(Stale, "the texture looks stale: the art of %s runs across the edges of %s", in.TexturePath, plain.Count(len(cut), "frame"))
	}
	unframed := atlas.UnframedPixels(page, in.Sheet.Frames)
	if unframed == 0 {
		return nil
	}
	if stated := in.Sheet.Metadata.Size.Pixels(); stated.X > 0 && stated.Y > 0 && !(image.Rectangle{Max: in.size()}).In(image.Rectangle{Max: stated}) {
		return in.otherSize(stated)
	}
	return in.keep(UnframedArt, "%s of %s lie under no frame", plain.Count(unframed, "visible pixel"), in.TexturePath)
}

// MayMove reports whether no other file of the game depends on where the frames of a lie.
func (r *Repacker) MayMove(a *atlas.Atlas) bool { return r.dependents(input{a}) == nil }

// dependents finds another file that depends on the layout of an input.
func (r *Repacker) dependents(in input) *Kept {
	x := r.Index
	if use, ok := x.Of(in.TexturePath).Needing(game.NeedsLayout | game.NeedsPixels | game.NeedsUncompressed | game.NeedsFile); ok {
		return in.keep(Addressed, "%s %s", in.TexturePath, addressedBy(use))
	}
	for _, plist := range x.Plists(in.TexturePath) {
		if !files.Same(plist, in.Path) {
			return in.keep(SharedTexture, "%s is also the texture of %s", in.TexturePath, plist)
		}
	}
	for _, unread := range r.unread() {
		if unread.shut {
			return in.keep(Addressed, "%s cannot be opened, and may depend on the layout of %s", unread.path, in.TexturePath)
		}
		if bytes.Contains(unread.text, []byte(strings.ToLower(path.Base(in.TexturePath)))) {
			return in.keep(Addressed, "%s is named in %s, which cannot be read", in.TexturePath, unread.path)
		}
	}
	if others := x.OtherTextures(in.Atlas); len(others) > 0 {
		return in.keep(SecondTexture, "the game may load the plist with %s in place of %s", others[0], in.TexturePath)
	}
	for _, frame := range in.Sheet.Frames {
		if use, ok := readsPastFrame(x, frame); ok {
			return in.keep(Addressed, "%s uses the trimmed frame %q as a bar, which also draws what lies beside it", plain.Place(use.From, use.Line), frame.Name)
		}
	}
	return nil
}

// readsPastFrame finds a use as a loading bar of a frame that is trimmed at its sides.
// The bar samples the untrimmed width from the trimmed rectangle (UILoadingBar.cpp).
func readsPastFrame(x *game.Index, frame plistfmt.Frame) (game.Use, bool) {
	const border = 1 // pixel, which moves with the frame
	uses := x.OfFrame(frame.Name)
	i := slices.IndexFunc(uses, func(use game.Use) bool { return use.As == game.AsBar })
	if i < 0 || frame.SourceSize.W-frame.Rect.W <= border {
		return game.Use{}, false
	}
	return uses[i], true
}

// addressedBy continues a sentence about a texture.
func addressedBy(use game.Use) string {
	place := plain.Place(use.From, use.Line)
	switch use.As {
	case game.AsAtlas:
		return "is the texture of " + use.From
	case game.AsCode, game.AsSprite:
		return "is used as a whole or by its coordinates in " + place
	default:
		return fmt.Sprintf("is used by its coordinates in %s (%s)", place, use.As)
	}
}
