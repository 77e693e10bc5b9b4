// Package preview draws what a game would draw: an atlas's frames, an animation,
// a scene, or one frame of a trace.
//
// [Draw] does it in one call. [Open] is for a viewer, which asks for many pictures of one file.
package preview

import (
	"image"
	"image/color"
	"slices"
	"time"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/trace"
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
	case game.IsPlist(path):
		return Plist, nil
	case files.HasExt(path, ".json"):
		return Scene, nil
	case files.HasExt(path, ".jsonl", ".ndjson", ".gz") || path == "-":
		return Trace, nil
	}
	return "", diag.Errorf(path, 0, "cannot preview this").WithFix("name an atlas or animations (.plist), a scene (.json) or a trace (.jsonl)")
}

// Options says what to preview. Zero values leave the choice to the input.
type Options struct {
	Path string
	Game *game.Game // may be nil

	// For a plist.
	Names   []string // frames and globs, or an animation
	Atlases []string // further plists that hold frames
	Page    bool     // show the texture as it is packed
	Labels  bool
	Scale   float32
	Delay   float64 // in seconds

	// For a scene or a trace.
	AtFrame  int64
	Size     image.Point
	Duration float64      // in seconds
	Trace    trace.Source // where a trace's files are; its Path and Game default to those above

	Animate  bool
	Overdraw bool
	Raw      bool // give the framebuffer's bytes, with no labels or marks
	Regions  bool // say where each frame lies in the picture
	Settings

	// For Draw.
	Backend      canvas.Kind // the default is auto
	Output       string      // a .png or, with Animate, a .gif; empty for none
	Expect       Expectation
	MaxDrawCalls *int
}

// Settings is what may differ between two pictures of one input.
type Settings struct {
	Step       int          // of the animation
	Blur       runtime.Blur // for every sprite, unless its radius is zero
	Background *color.RGBA  // with straight alpha; nil leaves the choice to the input
}

// content puts one kind of input into a director. From there on all are drawn alike.
type content interface {
	// delays says how long each step of the animation lasts. A still picture has none.
	delays() []time.Duration
	// prepare readies a director whose next frame shows a step. It leaves room
	// for the blur, which the caller applies.
	prepare(step int, blur runtime.Blur) (setup, error)
}

// still is the part of a content that has no animation.
type still struct{}

func (still) delays() []time.Duration { return nil }

type setup struct {
	director *runtime.Director
	target   runtime.Target
	// annotate, if there is one, puts the sprites on a backdrop and adds labels.
	annotate func(sprites *image.NRGBA, backdrop backdrop) *image.NRGBA
	// regions, if there are any, replace those of the sprites.
	regions []Region
	// unplaced says that the input tells neither where its nodes are nor in which order they are drawn.
	unplaced bool
}

// Preview is an open input.
type Preview struct {
	options  Options
	assets   *runtime.Assets
	content  content
	drawn    *drawList
	warnings warnings

	// What the hooks were told of the latest frame.
	staleMesh *runtime.SpriteReport // the first sprite that has one
	batches   []runtime.BatchReport
	regions   []Region
}

// Open reads an input, which it will draw with painter.
func Open(options Options, painter *Painter) (*Preview, error) {
	input, err := InputOf(options.Path)
	if err != nil {
		return nil, err
	}
	if options.Game == nil {
		options.Game = &game.Game{}
	}
	p := &Preview{options: options, drawn: newDrawList(painter), assets: &runtime.Assets{Game: options.Game}}
	config := runtime.Config{Assets: p.assets, Backend: p.drawn}
	config.Hooks.Batch = func(batch runtime.BatchReport) { p.batches = append(p.batches, batch) }
	config.Hooks.Sprite = p.noteSprite
	switch input {
	case Plist:
		p.content, err = openPlist(options, config, &p.warnings)
	case Scene:
		p.content, err = openScene(options, config)
	case Trace:
		p.content = &traceFrame{options: options, config: config, warnings: &p.warnings}
	}
	return p, err
}

func (p *Preview) noteSprite(sprite runtime.SpriteReport) {
	if p.options.Regions {
		p.regions = append(p.regions, regionOf(sprite, p.drawn.target.Height))
	}
	if sprite.StaleMesh != "" && p.staleMesh == nil {
		p.staleMesh = new(sprite)
	}
}

// Close gives the painter's textures back.
func (p *Preview) Close() { p.drawn.freeAll() }

// Files lists the files that have been read so far.
func (p *Preview) Files() []string { return append(p.assets.Files(), p.options.Path) }

// Delays says how long each step of the animation lasts. A still picture has none.
func (p *Preview) Delays() []time.Duration { return p.content.delays() }

// Warnings says, once each, where the pictures so far may mislead.
func (p *Preview) Warnings() []diag.Diagnostic {
	return slices.Concat(p.drawn.painter.warnings(), p.assets.Warnings(), p.warnings.list)
}

// Picture is one drawing of an input, with what it took to draw it.
type Picture struct {
	Image    *image.NRGBA
	Stats    runtime.Stats
	Calls    Calls
	Overdraw *Overdraw
	Regions  []Region // in draw order
	// Uncounted says why the engine's draw calls and vertices cannot be told, if they cannot.
	Uncounted string
}

// Picture draws the input.
func (p *Preview) Picture(settings Settings) (*Picture, error) {
	ready, err := p.content.prepare(settings.Step, settings.Blur)
	if err != nil {
		return nil, err
	}
	if settings.Blur.Radius > 0 {
		if err := blurBelow(ready.director.Scene(), settings.Blur); err != nil {
			return nil, err
		}
	}
	if settings.Background != nil && ready.annotate == nil {
		ready.target.Background = *settings.Background
	}
	p.batches, p.regions, p.staleMesh = p.batches[:0], nil, nil
	stats, err := ready.director.Step(ready.target)
	if err != nil {
		return nil, err
	}
	textures := ready.director.Textures()
	p.warnOfTextures(textures)
	p.warnOfSprites(textures)
	if err := p.refuseCheck(); err != nil {
		return nil, err
	}
	result := &Picture{Stats: stats, Calls: explain(p.batches, textures), Regions: p.regions}
	if ready.regions != nil {
		result.Regions = ready.regions
	}
	switch {
	case p.options.Overdraw:
		result.Image, result.Overdraw, err = p.drawn.overdraw(p.options.Raw)
	case p.options.Raw:
		result.Image, err = p.drawn.raw()
	default:
		result.Image, err = p.drawn.straight()
	}
	result.leaveUncounted(ready)
	if err == nil && ready.annotate != nil {
		result.Image = ready.annotate(result.Image, backdrop{settings.Background})
	}
	return result, err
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
