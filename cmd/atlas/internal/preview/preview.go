// Package preview makes the pictures of atlas preview. Each kind of input is a
// subject that puts nodes into the engine; from there on all are drawn alike.
package preview

import (
	"fmt"
	"image"
	"image/color"
	"time"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/window"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/runtime"
)

// Input is a kind of file that can be previewed.
type Input string

// The inputs, as a sentence names them.
const (
	Plist Input = "a plist"
	Scene Input = "a scene"
	Trace Input = "a trace"
)

// InputOf tells the kind of a file by its name.
func InputOf(path string) (Input, error) {
	switch {
	case files.HasExt(path, ".plist"):
		return Plist, nil
	case files.HasExt(path, ".json"):
		return Scene, nil
	case files.HasExt(path, ".jsonl", ".ndjson", ".gz") || path == "-":
		return Trace, nil
	}
	return "", fmt.Errorf("%s: cannot preview this; name an atlas or animations (.plist), a scene (.json) or a trace (.jsonl)", path)
}

// Options says what to preview. Zero values leave the choice to the input.
type Options struct {
	Path  string
	Input Input

	// For a plist.
	Names   []string // frames and globs, or an animation
	Atlases []string // further plists that hold frames
	Page    bool
	Labels  bool
	Scale   float32
	Delay   float64 // in seconds

	// For a scene or a trace.
	AtFrame  int64
	Size     image.Point
	Duration float64 // in seconds
	Replay   Replay

	Animate  bool
	Overdraw bool
	Raw      bool

	Game *game.Game
	Warn func(format string, args ...any)
}

// subject is something to draw.
type subject interface {
	// delays says how long each step of the animation lasts. A still picture has none.
	delays() []time.Duration
	// pose readies an engine whose next frame shows a step. The blur is on its
	// way: the subject only leaves room for it.
	pose(step int, blur runtime.Blur) (pose, error)
}

// still is the part of a subject that has no animation.
type still struct{}

func (still) delays() []time.Duration { return nil }

type pose struct {
	engine *runtime.Director
	target runtime.Target
	// annotate, if there is one, puts the sprites on a backdrop and adds labels.
	annotate func(sprites *image.NRGBA, backdrop backdrop) *image.NRGBA
	// regions, if there are any, replace those of the sprites.
	regions []window.Region
}

// Preview is an open input.
type Preview struct {
	options Options
	assets  *runtime.Assets
	subject subject
	tape    *tape

	// What the hooks were told of the latest frame.
	batches       []runtime.BatchReport
	regions       []window.Region
	followSprites bool // only a window needs their regions
}

// Open reads an input, which it will draw with painter.
func Open(options Options, painter *Painter) (p *Preview, err error) {
	// A game remembers folders, and a window must see them afresh.
	options.Game = &game.Game{Options: options.Game.Options}
	p = &Preview{options: options, tape: newTape(painter), assets: &runtime.Assets{Game: options.Game}}
	config := runtime.Config{Assets: p.assets, Backend: p.tape, Hooks: runtime.Hooks{
		Batch: func(batch runtime.BatchReport) { p.batches = append(p.batches, batch) },
		Sprite: func(sprite runtime.SpriteReport) {
			if p.followSprites {
				p.regions = append(p.regions, regionOf(sprite, p.tape.target.Height))
			}
		},
	}}
	switch options.Input {
	case Plist:
		p.subject, err = openPlist(options, config)
	case Scene:
		p.subject, err = openScene(options, config)
	case Trace:
		p.subject = &moment{options: options, config: config}
	}
	return p, err
}

// Close gives the painter's textures back.
func (p *Preview) Close() { p.tape.freeAll() }

// Files lists the files that have been read so far.
func (p *Preview) Files() []string { return append(p.assets.Files(), p.options.Path) }

// Settings is what may differ between two pictures of one input.
type Settings struct {
	Step       int
	Blur       runtime.Blur // for every sprite, unless its radius is zero
	Background *color.RGBA  // with straight alpha; nil leaves the choice to the input
}

// shot is one picture, with what it took to draw it.
type shot struct {
	image    *image.NRGBA
	stats    runtime.Stats
	calls    Calls
	overdraw *Overdraw
	regions  []window.Region
}

func (p *Preview) shoot(settings Settings) (*shot, error) {
	pose, err := p.subject.pose(settings.Step, settings.Blur)
	if err != nil {
		return nil, err
	}
	if settings.Blur.Radius > 0 {
		if err := blurBelow(pose.engine.Scene(), settings.Blur); err != nil {
			return nil, err
		}
	}
	if settings.Background != nil && pose.annotate == nil {
		pose.target.Background = *settings.Background
	}
	p.batches, p.regions = p.batches[:0], nil
	stats, err := pose.engine.Step(pose.target)
	if err != nil {
		return nil, err
	}
	textures := pose.engine.Textures()
	p.warnOfTextures(textures)
	s := &shot{stats: stats, calls: explain(p.batches, textures), regions: p.regions}
	if pose.regions != nil {
		s.regions = pose.regions
	}
	switch {
	case p.options.Overdraw:
		s.image, s.overdraw, err = p.tape.overdraw(p.options.Raw)
	case p.options.Raw:
		s.image, err = p.tape.raw()
	default:
		s.image, err = p.tape.straight()
	}
	if err == nil && pose.annotate != nil {
		s.image = pose.annotate(s.image, backdrop{settings.Background})
	}
	return s, err
}

func blurBelow(parent *runtime.Node, blur runtime.Blur) error {
	for _, node := range parent.Children() {
		if err := node.Set(runtime.Props{Blur: &blur}); err != nil {
			return err
		}
		if err := blurBelow(node, blur); err != nil {
			return err
		}
	}
	return nil
}
