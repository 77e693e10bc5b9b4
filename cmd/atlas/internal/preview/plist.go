package preview

import (
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
	"github.com/atlas/atlas/texture"
)

// library is the atlases that a preview of a plist draws from, loaded in an engine.
type library struct {
	engine  *runtime.Director
	atlases []*atlas.Atlas
	frames  map[string]*plistfmt.Frame // by name and by alias
}

// choice is a frame that was asked for, under the name that was used.
type choice struct {
	name string
	*plistfmt.Frame
	seconds float64 // that an animation plist gives it
}

func openPlist(o Options, config runtime.Config) (subject, error) {
	lib := &library{engine: runtime.New(config), frames: map[string]*plistfmt.Frame{}}
	var chosen []choice
	err := lib.load(o, o.Path)
	if isAnimations(err) {
		chosen, err = lib.chooseAnimation(o)
	} else if err == nil {
		chosen, err = lib.chooseFrames(o)
	}
	lib.warnOfFrames(o, chosen)
	switch {
	case err != nil:
		return nil, err
	case o.Page:
		return newPage(lib, chosen, o)
	case len(chosen) == 0:
		return nil, fmt.Errorf("%s: there are no frames to draw; export the atlas again", o.Path)
	case o.Animate:
		return newFlipbook(lib, chosen, o), nil
	}
	return newSheet(lib, chosen, o)
}

func isAnimations(err error) bool {
	other, ok := plistfmt.OtherKind(err)
	return ok && other == plistfmt.KindAnimations
}

func (l *library) load(o Options, paths ...string) error {
	for _, path := range paths {
		opened, err := o.Game.Open(path)
		if err == nil {
			err = opened.TextureErr
		}
		if err == nil {
			err = l.engine.LoadPlist(path)
		}
		if err != nil {
			return err
		}
		if opened.Misspelt {
			o.Warn("%s", opened.Misspelling())
		}
		l.atlases = append(l.atlases, opened)
		for name, i := range opened.Sheet.Names() {
			// As in the engine, the first plist wins, but any frame hides an alias.
			if earlier, frame := l.frames[name], &opened.Sheet.Frames[i]; earlier == nil || earlier.Name != name && frame.Name == name {
				l.frames[name] = frame
			}
		}
	}
	return nil
}

// chooseFrames takes the frames that the names match or, with no names, all but aliases.
func (l *library) chooseFrames(o Options) (chosen []choice, err error) {
	if err := l.load(o, o.Atlases...); err != nil {
		return nil, err
	}
	names := pick.From(maps.Keys(l.frames))
	if len(o.Names) == 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return l.frames[name].Name != name })
	} else if names, err = names.MatchAll(o.Names); err != nil {
		return nil, fmt.Errorf("%s: %w", o.Path, err)
	}
	for _, name := range names {
		chosen = append(chosen, choice{name, l.frames[name], scene.DefaultDelay})
	}
	return chosen, nil
}

// Names lists what may follow a plist on the command line: its frames or its animations.
func Names(path string) []string {
	if sheet, err := plistfmt.ReadFile(path); err == nil {
		return pick.From(maps.Keys(sheet.Names()))
	}
	if list, err := plistfmt.ReadAnimations(path); err == nil {
		return animationNames(list)
	}
	return nil
}

// show has the engine's next frame draw some nodes, and no others.
func (l *library) show(size image.Point, nodes ...*scene.Node) (pose, error) {
	if max(size.X, size.Y) > limit.ImageSide {
		return pose{}, fmt.Errorf("%s: the picture would be %dx%d, past the limit of %d pixels a side; choose fewer frames, or a smaller --scale",
			l.atlases[0].Path, size.X, size.Y, limit.ImageSide)
	}
	s := &scene.Scene{Size: image.Pt(max(size.X, 1), max(size.Y, 1)), Nodes: nodes}
	l.engine.ReplaceScene()
	_, err := s.Build(l.engine)
	return pose{engine: l.engine, target: s.Target()}, err
}

// caption says what an annotated picture shows.
func (l *library) caption(frames int, uploads texture.Engine) string {
	caption := plain.Count(frames, "frame") + " of "
	if len(l.atlases) > 1 {
		return caption + plain.Count(len(l.atlases), "atlas")
	}
	a := l.atlases[0]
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
