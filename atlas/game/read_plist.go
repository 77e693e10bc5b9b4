package game

import (
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/plistfmt"
)

// readPlist reads an atlas, a list of animations, a particle effect, or other data.
func readPlist(r *reading, data []byte) error {
	sheet, sheetErr := plistfmt.Parse(r.path, data)
	if sheetErr == nil {
		r.atlas(sheet)
		return nil
	}
	texts, kind, err := plistfmt.ParseStrings(r.path, data)
	switch {
	case err != nil:
		return err
	case kind == plistfmt.KindAtlas:
		return sheetErr
	case kind == plistfmt.KindAnimations:
		return r.animationList(data)
	case kind == plistfmt.KindParticles:
		r.particles(texts)
	default:
		var needs Need
		if kind == plistfmt.KindBundleInfo {
			needs = NeedsFile
		}
		for _, text := range texts {
			if text.Key == "textureFilename" { // a character map (CCFontCharMap.cpp)
				r.addBeside(Use{Line: text.Line, Kind: KindTexture, Name: text.Value, As: AsFont, Certainty: Possible, Needs: NeedsLayout})
			}
			r.mention(text.Line, text.Value, needs)
		}
	}
	return nil
}

func (r *reading) atlas(sheet *plistfmt.Sheet) {
	r.sheet = &Sheet{Path: r.path, Frames: make([]Frame, len(sheet.Frames)), pixelFormat: strings.Clone(sheet.Metadata.PixelFormat)}
	for i, frame := range sheet.Frames {
		r.sheet.Frames[i] = Frame{Name: strings.Clone(frame.Name), Line: frame.Line, Size: frame.Size().Pixels(), HasMesh: atlas.Mesh(frame) != nil}
		for _, alias := range frame.Aliases {
			r.sheet.Frames[i].Aliases = append(r.sheet.Frames[i].Aliases, strings.Clone(alias))
		}
	}
	r.addBeside(Use{Line: sheet.Metadata.TextureLine, Kind: KindTexture, Name: atlas.TextureName(r.path, sheet), As: AsAtlas})
}

// animationList follows CCAnimationCache.cpp.
func (r *reading) animationList(data []byte) error {
	list, err := plistfmt.ParseAnimations(r.path, data)
	if err != nil {
		return err
	}
	for _, sheet := range list.Sheets {
		r.addBeside(Use{Kind: KindPlist, Name: sheet, As: AsAnimation})
	}
	for _, animation := range list.Animations {
		var frames []string
		for _, step := range animation.Steps {
			frames = append(frames, strings.Clone(step.Frame))
			r.add(Use{Line: step.Line, Kind: KindFrame, Name: step.Frame, As: AsAnimation})
		}
		r.animations = append(r.animations, frames)
	}
	return nil
}

// AnimationSheets finds the atlases that the animation plist at path has the engine load.
func (g *Game) AnimationSheets(file string, list *plistfmt.AnimationList) []Location {
	sheets := make([]Location, len(list.Sheets))
	for i, name := range list.Sheets {
		sheets[i] = g.Find(path.Dir(file), name)
	}
	return sheets
}

// particles follows ParticleSystem::initWithDictionary, which looks for the texture beside
// the plist whatever folder it names, and falls back on an image that the plist holds.
func (r *reading) particles(texts []plistfmt.String) {
	certainty := Certain
	if slices.ContainsFunc(texts, func(s plistfmt.String) bool { return s.Key == "textureImageData" && s.Value != "" }) {
		certainty = Possible
	}
	for _, text := range texts {
		if text.Key != "textureFileName" {
			continue
		}
		use := Use{Line: text.Line, Kind: KindTexture, As: AsParticles, Certainty: certainty, Needs: NeedsLayout | NeedsOwnAlpha}
		folder, name := path.Split(text.Value)
		use.Name = name
		r.addBeside(use)
		if folder != "" { // the folder is kept if the game names the plist without one
			use.Name, use.Certainty = text.Value, Possible
			r.add(use)
		}
	}
}
