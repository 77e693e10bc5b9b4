// Package runtime is a working model of cocos2d-x 3.17.2: its reference counts
// and autorelease pools, its texture and sprite frame caches, its scene graph
// and its renderer, with a texture collector on top.
//
// An [Engine] is driven as a game drives the real one. Calls change the caches
// and the nodes, and then a frame runs: [Engine.Step] draws it through a
// [Backend], and [Engine.SkipTo] runs frames that nobody looks at.
package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/atlas/atlas/internal/limit"
)

// Config sets up an Engine. The zero value is the plain engine at 60 frames a
// second, reading files from the working folder and counting what it draws.
type Config struct {
	Assets  *Assets
	Backend Backend
	FPS     float64
	// View is the size of the screen, outside which sprites are culled. While
	// it is zero nothing is. Step replaces it by the size of its target.
	View      image.Point
	Collector *Collector
	// PurgeOnSceneChange removes unused frames and then unused textures as each
	// scene enters, which is what games without a collector do.
	PurgeOnSceneChange bool
	Hooks              Hooks
}

// Hooks are told what an Engine does. Any may be nil. They may ask the engine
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

// Engine is one running game. It is used by one goroutine at a time.
type Engine struct {
	config Config
	frame  int64
	line   int

	textures   textureCache
	frames     frameCache
	pools      [][]autoreleased // innermost last; never empty
	nodes      []*Node          // in order of creation, the dead among them
	deadNodes  int
	scenes     []*Node // the director's stack, newest last; never empty
	running    *Node   // the scene that the last frame drew
	animations schedule
	renderer   renderer
	budget     int64
	lastUnload int64 // the last frame with an Unload that may evict
}

// New returns an engine at frame 0, with empty caches and an empty scene.
func New(config Config) *Engine {
	config.Assets = cmp.Or(config.Assets, &Assets{})
	config.FPS = cmp.Or(config.FPS, 60)
	e := &Engine{config: config, textures: newTextureCache(), frames: newFrameCache(), pools: make([][]autoreleased, 1)}
	if config.Collector != nil {
		e.budget = config.Collector.Budget
	}
	e.pushScene()
	e.running = e.Scene()
	e.running.retain()
	e.drain()
	return e
}

// Close gives the backend's textures back. The backend itself stays open.
func (e *Engine) Close() {
	for _, t := range e.Textures() {
		e.unbind(t)
	}
}

// Frame returns the number of the frame that runs next, or is running.
func (e *Engine) Frame() int64 { return e.frame }

// NodeCount counts the live nodes, scenes included.
func (e *Engine) NodeCount() int { return len(e.nodes) - e.deadNodes }

// SetLine says which line of a trace the following calls come from. The engine
// keeps it with what they load, hold and remove.
func (e *Engine) SetLine(line int) { e.line = line }

// Step runs one frame and draws it into target.
func (e *Engine) Step(target Target) (Stats, error) {
	if view := image.Pt(target.Width, target.Height); view != e.config.View {
		e.config.View = view
		e.Scene().refresh()
	}
	return e.runFrame(&target, e.frame+1)
}

// SkipTo runs every frame before the given one, without a backend. Its cost
// follows what happens in those frames, not how many they are.
func (e *Engine) SkipTo(frame int64) {
	for e.frame < frame {
		_, _ = e.runFrame(nil, frame) // only drawing can fail
		if e.frame < frame {
			e.frame = min(frame, e.animations.nextDue(), e.nextCollection())
		}
	}
}

// runFrame is the frame loop, in the order of CCDirector.cpp. Nobody will call
// the engine before frame horizon.
func (e *Engine) runFrame(target *Target, horizon int64) (stats Stats, err error) {
	e.animate(horizon)
	sceneChanged := e.switchScene()
	if target != nil {
		stats, err = e.render(*target)
	}
	e.drain()
	e.settleTextures()
	if sceneChanged && e.config.Hooks.SceneChange != nil {
		e.config.Hooks.SceneChange()
	}
	e.collect()
	e.frame++
	return stats, err
}

// Scene returns the newest scene, which the next frame draws.
func (e *Engine) Scene() *Node { return e.scenes[len(e.scenes)-1] }

// PushScene puts an empty scene over the newest, which waits undrawn for PopScene.
func (e *Engine) PushScene() error {
	if len(e.scenes) > limit.SceneDepth {
		return fmt.Errorf("more scenes are pushed than the limit of %d; pop or replace them", limit.SceneDepth)
	}
	e.pushScene()
	return nil
}

func (e *Engine) pushScene() {
	scene := e.NewNode("scene")
	scene.isScene = true
	scene.retain()
	e.scenes = append(e.scenes, scene)
	if len(e.scenes) > 1 {
		e.scenes[len(e.scenes)-2].refresh()
	}
	scene.refresh()
}

// ReplaceScene puts an empty scene in the place of the newest. The old one
// lives on until the frame is drawn, so the textures of both coexist.
func (e *Engine) ReplaceScene() {
	e.pushScene()
	e.dropScene(len(e.scenes) - 2)
}

// PopScene goes back to the scene that PushScene covered.
func (e *Engine) PopScene() error {
	if len(e.scenes) == 1 {
		return errors.New("no scene was pushed, so none can be popped")
	}
	e.dropScene(len(e.scenes) - 1)
	e.Scene().refresh()
	return nil
}

func (e *Engine) dropScene(index int) {
	scene := e.scenes[index]
	e.scenes = slices.Delete(e.scenes, index, index+1)
	scene.refresh()
	if scene != e.running {
		scene.cleanUp()
	}
	scene.release()
}

func (e *Engine) switchScene() bool {
	old := e.running
	if old == e.Scene() {
		return false
	}
	if !slices.Contains(e.scenes, old) {
		old.cleanUp()
	}
	e.running = e.Scene()
	e.running.retain()
	old.release()
	if e.config.PurgeOnSceneChange {
		e.purge()
	}
	return true
}
