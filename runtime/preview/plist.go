package preview

import (
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
	"github.com/atlas/atlas/texture"
)

// atlasSet is the atlases that a preview of a plist draws from, loaded in a director.
type atlasSet struct {
	director *runtime.Director
	assets   *runtime.Assets
	atlases  []*atlas.Atlas
	frames   map[string]*plistfmt.Frame // by name and by alias
	warnings *warnings
}

// chosenFrame is a frame that was asked for, under the name that was used.
type chosenFrame struct {
	name string
	*plistfmt.Frame
	seconds float64 // that an animation plist gives it
}

func openPlist(o Options, config runtime.Config, w *warnings) (content, error) {
	set := &atlasSet{director: runtime.New(config), assets: config.Assets, frames: map[string]*plistfmt.Frame{}, warnings: w}
	var chosen []chosenFrame
	err := set.load(o.Path)
	if isAnimations(err) {
		chosen, err = set.chooseAnimation(o)
	} else if err == nil {
		chosen, err = set.chooseFrames(o)
	}
	set.warnOfFrames(o, chosen)
	switch {
	case err != nil:
		return nil, err
	case o.Page:
		return newPage(set, chosen, o)
	case len(chosen) == 0:
		return nil, diag.Errorf(o.Path, 0, "there are no frames to draw").WithFix("export the atlas again")
	case o.Animate:
		return newFlipbook(set, chosen, o), nil
	}
	return newSheet(set, chosen, o)
}

func isAnimations(err error) bool {
	other, ok := plistfmt.OtherKind(err)
	return ok && other == plistfmt.KindAnimations
}

func (s *atlasSet) load(paths ...string) error {
	for _, path := range paths {
		opened, err := s.assets.Atlas(path)
		if err == nil {
			err = opened.TextureErr
		}
		if err == nil {
			err = s.director.LoadPlist(path)
		}
		if err != nil {
			return err
		}
		if opened.Misspelt {
			s.warnings.add(opened.Misspelling())
		}
		s.atlases = append(s.atlases, opened)
		for name, i := range opened.Sheet.Names() {
			// As in the engine, the first plist wins, but any frame hides an alias.
			if earlier, frame := s.frames[name], &opened.Sheet.Frames[i]; earlier == nil || earlier.Name != name && frame.Name == name {
				s.frames[name] = frame
			}
		}
	}
	return nil
}

// chooseFrames takes the frames that the names match or, with no names, all but aliases.
func (s *atlasSet) chooseFrames(o Options) (chosen []chosenFrame, err error) {
	if err := s.load(o.Atlases...); err != nil {
		return nil, err
	}
	names := pick.From(maps.Keys(s.frames))
	if len(o.Names) == 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return s.frames[name].Name != name })
	} else if names, err = names.MatchAll(o.Names); err != nil {
		return nil, diag.At(o.Path, 0, err)
	}
	for _, name := range names {
		chosen = append(chosen, chosenFrame{name, s.frames[name], scene.DefaultDelay})
	}
	return chosen, nil
}

// Names lists what Options.Names may hold for a plist: its frames or its animations.
func Names(path string) []string {
	if sheet, err := plistfmt.ReadFile(path); err == nil {
		return pick.From(maps.Keys(sheet.Names()))
	}
	if list, err := plistfmt.ReadAnimations(path); err == nil {
		return animationNames(list)
	}
	return nil
}

// show has the director's next frame draw some nodes, and no others.
func (s *atlasSet) show(size image.Point, nodes ...*scene.Node) (setup, error) {
	if max(size.X, size.Y) > limit.ImageSide {
		return setup{}, diag.Errorf(s.atlases[0].Path, 0, "the picture would be %dx%d, past the limit of %d pixels a side", size.X, size.Y, limit.ImageSide).
			WithFix("choose fewer frames, or a smaller scale").WithOption("scale")
	}
	shown := &scene.Scene{Size: image.Pt(max(size.X, 1), max(size.Y, 1)), Nodes: nodes}
	s.director.ReplaceScene()
	_, err := shown.Build(s.director)
	return setup{director: s.director, target: shown.Target()}, err
}

// caption says what an annotated picture shows.
func (s *atlasSet) caption(frames int, uploads texture.Engine) string {
	caption := plain.Count(frames, "frame") + " of "
	if len(s.atlases) > 1 {
		return caption + plain.Count(len(s.atlases), "atlas")
	}
	a := s.atlases[0]
	return fmt.Sprintf("%s%s, on %s (%dx%d, %s)", caption, filepath.Base(a.Path), filepath.Base(a.TexturePath),
		a.Texture.Width, a.Texture.Height, a.Upload(uploads).Format)
}

// extent bounds what a frame draws, with its halo, on its untrimmed picture, y down.
func extent(f *plistfmt.Frame, b runtime.Blur) image.Rectangle {
	// The untrimmed box counts even if it is empty, since the engine culls by it.
	box := image.Rectangle{Max: f.SourceSize.Pixels()}
	box.Max = image.Pt(max(box.Max.X, 1), max(box.Max.Y, 1))
	box = box.Union(f.Trim())
	if mesh := atlas.Mesh(*f); mesh != nil {
		box = raster.Bounds(append([]image.Point{box.Min, box.Max}, mesh.Vertices...))
	}
	if b.IsClean() {
		box = box.Inset(-blur.Reach(b.Radius))
	}
	return box
}
