package lint

import (
	"errors"
	"image"
	"io/fs"
	"math/bits"
	"path"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
)

// This file judges whether a texture is the one that a plist describes.

func (p *pass) fits() bool {
	return p.texture != nil && !p.hasFramesOutside() && (!p.sizeDiffers() || p.artLiesInFrames()) && len(p.cutThrough()) == 0
}

func (p *pass) hasFramesOutside() bool {
	return slices.ContainsFunc(p.sound, func(f *plistfmt.Frame) bool { return !atlas.Sampled(*f).In(p.bounds()) })
}

func (p *pass) sizeDiffers() bool {
	return p.texture != nil && p.sheet.Metadata.Size != (plistfmt.Size{}) && p.sheet.Metadata.Size.Pixels() != p.bounds().Size()
}

// artLiesInFrames reports whether the frames are known to lie on the texture, and to hold all its art.
// Without pixels, that is so if they reach its far edges, which they would not after any scaling.
func (p *pass) artLiesInFrames() bool {
	const margin = 4 // pixels, of a packer's border
	if p.hasFramesOutside() {
		return false
	}
	if p.image != nil {
		return atlas.UnframedPixels(p.image, p.sheet.Frames) == 0
	}
	var reach image.Rectangle
	for _, f := range p.sound {
		reach = reach.Union(f.Footprint())
	}
	return p.statesLargestPage() || p.bounds().Max.In(image.Rectangle{Max: reach.Max.Add(image.Pt(margin+1, margin+1))})
}

// statesLargestPage knows the exports of Cocos Studio 1: format 0 with the
// metadata of later formats, on a page that was cropped around its frames.
func (p *pass) statesLargestPage() bool {
	declared := p.sheet.Metadata.Size.Pixels()
	return p.sheet.Format == 0 && p.sheet.Metadata.RealTextureFileName != "" &&
		declared.X == declared.Y && bits.OnesCount(uint(declared.X)) == 1 && p.bounds().In(image.Rectangle{Max: declared})
}

// cutThrough returns the frames that cut through the art, if so many do that the texture looks stale.
func (p *pass) cutThrough() (cut []*plistfmt.Frame) {
	if p.image == nil {
		return nil
	}
	frames := make([]plistfmt.Frame, len(p.sound))
	for i, f := range p.sound {
		frames[i] = *f
	}
	for _, f := range atlas.CutThrough(p.image, frames) {
		cut = append(cut, &f)
	}
	return cut
}

// findNamesakes returns the images that have the plist's name and fit it, where its own texture does not.
// bare is the pass without a texture.
func (p *pass) findNamesakes(bare *pass) (fitting []string) {
	others := slices.DeleteFunc(p.Game.NamesakesOf(p.path), func(file string) bool { return file == p.atlas.TexturePath })
	if len(others) == 0 || p.passed || p.texture == nil && !errors.Is(p.textureErr, fs.ErrNotExist) {
		return nil
	}
	if p.decode(); p.fits() {
		return nil
	}
	return slices.DeleteFunc(others, func(file string) bool {
		other := bare.withTexture(file)
		other.decode()
		return !other.fits()
	})
}

// withNamesake has a finding about a texture that is missing or does not fit name the plist's namesake, if that fits.
func (p *pass) withNamesake(f diag.Diagnostic) diag.Diagnostic {
	if namesakes := p.namesakes(); len(namesakes) > 0 {
		name := path.Base(namesakes[0])
		f.Message += "; the plist's namesake " + name + " fits"
		f = f.WithFix("name %s in the plist; or, if the game passes it to the engine, set namesake-textures = true in atlas.toml", name).WithOption("")
	}
	return f
}
