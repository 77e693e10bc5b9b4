package runtime

import (
	"errors"
	"math"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
)

// never is later than any frame.
const never = math.MaxInt64

// animation is a running Animate action. It holds its frames and, as the
// engine's ActionManager does, its node.
type animation struct {
	node   *Node
	line   int
	frames []*spriteFrame
	period float64 // frames of the game for each step
	steps  float64 // in all its loops; infinite if it loops for ever
	// alike counts, for each frame, the steps from it to one with another texture
	// or box. Only a picture tells those between apart. It is nil if there is none.
	alike   []int
	hasMesh bool

	step     float64 // the last one shown; -1 before the first
	start    int64   // the frame that showed step 0, moved on by each pause
	pausedAt int64
	timing
}

// Animate shows the named frames in turn, each for delay seconds, beginning
// with the next frame that runs. It loops for ever if loops is 0, and else ends
// on the last of them. It replaces the node's running animation, and pauses
// while the node is out of the scene. After a *MissError nothing has changed.
func (n *Node) Animate(names []string, delay float64, loops int) error {
	switch {
	case len(names) == 0:
		return errors.New("an animation needs at least one frame")
	case !(delay > 0):
		return diag.Errorf("", 0, "the animation's delay is %v", delay).WithFix("give the seconds that each frame lasts, such as 0.1")
	case loops < 0:
		return diag.Errorf("", 0, "the animation has %d loops", loops).WithFix("leave them out to loop for ever")
	}
	d := n.director
	frames, err := d.lookUpAll(names)
	if err != nil {
		return err
	}
	a := &animation{
		node: n, line: d.line, frames: frames, alike: countAlike(frames),
		period: min(max(delay*d.config.FPS, 1e-3), limit.FrameNumber), steps: math.Inf(1),
		step: -1, start: d.frame, pausedAt: d.frame,
		hasMesh: slices.ContainsFunc(frames, func(f *spriteFrame) bool { return f.def.Polygon != nil }),
	}
	if n.texture == nil {
		n.pickShader(nil)
	}
	if loops > 0 {
		a.steps = float64(loops) * float64(len(frames))
	}
	for _, f := range frames {
		f.retain()
	}
	n.retain()
	n.Stop()
	n.animation = a
	a.setPaused(!n.inScene)
	return nil
}

func countAlike(frames []*spriteFrame) []int {
	if !slices.ContainsFunc(frames, func(f *spriteFrame) bool { return !f.coversLike(frames[0]) }) {
		return nil
	}
	counts, run := make([]int, len(frames)), 0
	for range 2 { // the first loop only counts the run that wraps round
		for i, f := range slices.Backward(frames) {
			if run++; !f.coversLike(frames[(i+1)%len(frames)]) {
				run = 1
			}
			counts[i] = run
		}
	}
	return counts
}

// Stop ends the node's animation, if it has one, on the frame that it shows.
func (n *Node) Stop() {
	a := n.animation
	if a == nil {
		return
	}
	a.setPaused(true)
	n.animation = nil
	for _, f := range a.frames {
		f.release()
	}
	n.release()
}

func (a *animation) setPaused(paused bool) {
	d := a.node.director
	switch {
	case paused && a.scheduled:
		d.animations.remove(a)
		a.pausedAt = d.frame
		a.showAt(d.frame - 1)
	case !paused && !a.scheduled:
		a.start += d.frame - a.pausedAt
		d.animations.add(a, d.frame)
	}
}

// interrupt prepares for the game to set the node's picture, which then stays
// until the animation's next step.
func (a *animation) interrupt() {
	if a != nil && a.scheduled {
		a.setPaused(true)
		a.setPaused(false)
	}
}

// tolerance absorbs the rounding in a delay such as 0.1 s, which is 6 frames.
const tolerance = 1e-6

// frameOf returns the first frame that reaches a step.
func (a *animation) frameOf(step float64) int64 {
	elapsed := math.Ceil(float64(step*a.period) - tolerance)
	if elapsed > limit.FrameNumber {
		return never
	}
	return a.start + int64(elapsed)
}

// current returns the index of the frame that the last step showed.
func (a *animation) current() int { return int(int64(a.step) % int64(len(a.frames))) }

// showAt gives the node the picture that it has in the given frame.
func (a *animation) showAt(frame int64) {
	step := min(math.Floor((float64(frame-a.start)+tolerance)/a.period), a.steps-1)
	if step <= a.step {
		return
	}
	n, from := a.node, max(a.step+1, step-float64(len(a.frames)))
	for a.step = from; a.hasMesh && a.step < step; a.step++ { // a step that was skipped may leave its mesh
		n.takeMesh(a.frames[a.current()])
	}
	a.step = step
	blend, hadTexture := n.blend, n.texture != nil
	n.showFrame(a.frames[a.current()])
	if hadTexture || blend == BlendAdditive {
		n.blend = blend // Animate::update restores it
	}
}

// nextDue returns the next frame in which the animation may change which
// textures are drawn or held.
func (a *animation) nextDue(horizon int64) int64 {
	end, next := a.frameOf(a.steps), a.step+1
	if i := a.current(); a.node.frame == a.frames[i] && !a.node.whole {
		if a.alike == nil {
			return end
		}
		next = min(a.step+float64(a.alike[i]), a.steps)
	}
	// Its textures are held for as long as it runs, so of a long, quiet
	// stretch only the last loops can decide when they are evicted.
	const lastFrames = 3600
	lastLoops := int64(min(2*a.period*float64(len(a.frames)), limit.FrameNumber))
	return max(a.frameOf(next), min(horizon, end)-lastLoops-lastFrames)
}

// animate advances the animations that are due.
func (d *Director) animate(horizon int64) {
	for d.animations.nextDue() <= d.frame {
		a := d.animations.soonest()
		a.showAt(d.frame)
		if a.frameOf(a.steps) <= d.frame {
			a.node.Stop()
			continue
		}
		d.animations.remove(a)
		d.animations.add(a, max(d.frame+1, a.nextDue(horizon)))
	}
}
