// Package runtime is a working model of cocos2d-x 3.17.2: its reference counts
// and autorelease pools, its texture and sprite frame caches, its scene graph
// and its renderer, with a texture collector on top. It reads files and picks shaders
// as the game's engine version does, and keeps 3.17.2's cache rules for all.
//
// A [Director] is driven as a game drives the real one. Calls change the caches
// and the nodes, and then a frame runs: [Director.Step] draws it through a
// [Backend], and [Director.SkipTo] runs frames that nobody looks at.
package runtime

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/texture"
)

// Config sets up a Director. The zero value is the plain engine at 60 frames a
// second, reading files from the working folder and counting what it draws.
type Config struct {
	Assets  *Assets
	Backend Backend
	FPS     float64
	// View is the size of the screen, outside which sprites are culled. While
	// it is zero nothing is. Step replaces it by the size of its target.
	View      image.Point
	Collector *Collector
	Purge     Purge
	Hooks     Hooks
}

// Hooks are told what a Director does. Any may be nil. They may ask it
// questions, but must not change it.
type Hooks struct {
	Batch  func(BatchReport)  // Step made a draw call
	Sprite func(SpriteReport) // Step put a sprite into a batch

	// Load announces a new texture; reload says that its file had been evicted.
	Load func(t *Texture, reload bool)
	// Change comes at the end of a frame in which a texture's State or SoleFrame changed.
	Change func(*Texture)
	Evict  func(*Texture, Reason) // comes just before Free
	Free   func(*Texture)
	// OverBudget says that the collector did what it could, and memory does not fit.
	OverBudget func()

	Miss func(*MissError)
	// OverRelease names the line of a release that freed a node under its owner.
	OverRelease func(n *Node, line int)
	// Drain counts the nodes that a pool let go, those of them that died, and the memory that they freed.
	Drain func(nodes, died int, freed int64)
	// SceneChange comes at the end of a frame in which another scene began to run.
	SceneChange func()
}

// Director is one running game: its scenes, its caches and its frame loop.
// It is used by one goroutine at a time.
type Director struct {
	config  Config
	version texture.Version
	frame   int64
	line    int

	textures   textureCache
	frames     frameCache
	pools      [][]autoreleased // innermost last; never empty
	nodes      []*Node          // in order of creation, the dead among them
	deadNodes  int
	scenes     []*Node // the director's stack, newest last; never empty
	running    *Node   // the scene that the last frame drew
	animations schedule
	renderer   renderer
	boundTwin  *Texture // whose alpha twin the renderer bound last
	budget     int64
	lastUnload int64 // the last frame with an Unload that may evict
}

// New returns a director at frame 0, with empty caches and an empty scene.
func New(config Config) *Director {
	config.Assets = cmp.Or(config.Assets, &Assets{})
	config.FPS = cmp.Or(config.FPS, 60)
	d := &Director{config: config, version: config.Assets.game().Engine.Version, textures: newTextureCache(), frames: newFrameCache(), pools: make([][]autoreleased, 1)}
	if config.Collector != nil {
		d.budget = config.Collector.Budget
		for _, path := range config.Collector.Protect {
			d.Protect(AssetAt(path))
		}
	}
	d.pushScene()
	d.running = d.Scene()
	d.running.retain()
	d.drain()
	return d
}

// Close gives the backend's textures back. The backend itself stays open.
func (d *Director) Close() {
	for _, t := range d.Textures() {
		d.unbind(t)
	}
}

// Frame returns the number of the frame that runs next, or is running.
func (d *Director) Frame() int64 { return d.frame }

// NodeCount counts the live nodes, scenes included.
func (d *Director) NodeCount() int { return len(d.nodes) - d.deadNodes }

// SetLine says which line of a trace the following calls come from. The director
// keeps it with what they load, hold and remove.
func (d *Director) SetLine(line int) { d.line = line }

// Step runs one frame and draws it into target.
func (d *Director) Step(target Target) (Stats, error) {
	if view := image.Pt(target.Width, target.Height); view != d.config.View {
		d.config.View = view
		d.Scene().refresh()
	}
	return d.runFrame(&target, d.frame+1)
}

// SkipTo runs every frame before the given one, without a backend. Its cost
// follows what happens in those frames, not how many they are.
func (d *Director) SkipTo(frame int64) {
	for d.frame < frame {
		_, _ = d.runFrame(nil, frame) // only drawing can fail
		if d.frame < frame {
			d.frame = min(frame, d.animations.nextDue(), d.nextCollection())
		}
	}
}

// runFrame is the frame loop, in the order of CCDirector.cpp. Nobody will call
// the director before frame horizon.
func (d *Director) runFrame(target *Target, horizon int64) (stats Stats, err error) {
	d.animate(horizon)
	sceneChanged := d.switchScene()
	if target != nil {
		stats, err = d.render(*target)
	}
	d.drain()
	d.settleTextures()
	if sceneChanged && d.config.Hooks.SceneChange != nil {
		d.config.Hooks.SceneChange()
	}
	d.collect()
	d.frame++
	return stats, err
}

// Scene returns the newest scene, which the next frame draws.
func (d *Director) Scene() *Node { return d.scenes[len(d.scenes)-1] }

// PushScene puts an empty scene over the newest, which waits undrawn for PopScene.
func (d *Director) PushScene() error {
	if len(d.scenes) > limit.SceneDepth {
		return diag.Errorf("", 0, "more scenes are pushed than the limit of %d", limit.SceneDepth).WithFix("pop or replace them")
	}
	d.pushScene()
	return nil
}

func (d *Director) pushScene() {
	scene := d.NewNode("scene")
	scene.isScene = true
	scene.retain()
	d.scenes = append(d.scenes, scene)
	if len(d.scenes) > 1 {
		d.scenes[len(d.scenes)-2].refresh()
	}
	scene.refresh()
}

// ReplaceScene puts an empty scene in the place of the newest. The old one
// lives on until the frame is drawn, so the textures of both coexist.
func (d *Director) ReplaceScene() {
	d.pushScene()
	d.dropScene(len(d.scenes) - 2)
}

// PopScene goes back to the scene that PushScene covered.
func (d *Director) PopScene() error {
	if len(d.scenes) == 1 {
		return errors.New("no scene was pushed, so none can be popped")
	}
	d.dropScene(len(d.scenes) - 1)
	d.Scene().refresh()
	return nil
}

func (d *Director) dropScene(index int) {
	scene := d.scenes[index]
	d.scenes = slices.Delete(d.scenes, index, index+1)
	scene.refresh()
	if scene != d.running {
		scene.cleanUp()
	}
	scene.release()
}

func (d *Director) switchScene() bool {
	old := d.running
	if old == d.Scene() {
		return false
	}
	if !slices.Contains(d.scenes, old) {
		old.cleanUp()
	}
	d.running = d.Scene()
	d.running.retain()
	old.release()
	if d.config.Purge != 0 {
		d.purge()
	}
	return true
}
