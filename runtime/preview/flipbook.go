package preview

import (
	"cmp"
	"image"
	"math"
	"time"

	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

// flipbook shows frames in turn on one sprite. As in a game, the sprite's anchor
// stands still and the engine puts each trimmed picture back in its place.
type flipbook struct {
	set   *atlasSet
	steps []flip
	scale float32

	// The picture's bounds around the anchor, y down, as last measured.
	measured *runtime.Blur
	bounds   image.Rectangle
}

type flip struct {
	chosenFrame
	anchor plistfmt.Point
	delay  time.Duration
	mesh   *chosenFrame // the latest in the loop that has one, if the sprite still draws it
}

func newFlipbook(set *atlasSet, chosen []chosenFrame, o Options) *flipbook {
	book := &flipbook{set: set, scale: cmp.Or(o.Scale, 1)}
	anchor := plistfmt.Point{X: 0.5, Y: 0.5}
	for _, c := range chosen {
		anchor = *cmp.Or(c.Anchor, &anchor) // a frame without one keeps the sprite's
		seconds := cmp.Or(o.Delay, c.seconds)
		if !(seconds > 0) {
			seconds = 0
		}
		book.steps = append(book.steps, flip{chosenFrame: c, anchor: anchor, delay: duration(min(seconds, time.Hour.Seconds()))})
	}
	var mesh *chosenFrame
	for i := 0; i < 2*len(chosen) && o.Game.Engine.Version.Plists().KeepsMesh; i++ { // the second round sees the end of the first
		step := &book.steps[i%len(chosen)]
		if step.Polygon != nil {
			mesh = &step.chosenFrame
		}
		step.mesh = mesh
	}
	return book
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds*1e6)) * time.Microsecond
}

func (f *flipbook) delays() (delays []time.Duration) {
	for _, step := range f.steps {
		delays = append(delays, step.delay)
	}
	return delays
}

// pivot is where a step's anchor lies on its untrimmed picture, scaled and y down.
func (f *flipbook) pivot(step flip) (x, y float64) {
	return float64(f.scale * step.anchor.X * step.SourceSize.W), float64(f.scale * (1 - step.anchor.Y) * step.SourceSize.H)
}

func (f *flipbook) prepare(index int, blur runtime.Blur) (setup, error) {
	// The origin is the first step's corner, which so keeps to whole pixels.
	originX, originY := f.pivot(f.steps[0])
	if f.measured == nil || *f.measured != blur {
		f.measured, f.bounds = &blur, image.Rectangle{}
		for _, step := range f.steps {
			x, y := f.pivot(step)
			box := extent(step.Frame, blur)
			if step.mesh != nil { // it stands on the bottom left of this step's box
				box = box.Union(extent(step.mesh.Frame, blur).Add(image.Pt(0, int(step.SourceSize.H-step.mesh.SourceSize.H))))
			}
			f.bounds = f.bounds.Union(transform(box, f.scale, originX-x, originY-y))
		}
	}
	step := f.steps[index]
	earlier := []scene.Picture{{Frame: f.steps[0].name}} // which picks the shader
	if step.mesh != nil {
		earlier = append(earlier, scene.Picture{Frame: step.mesh.name})
	}
	return f.set.show(f.bounds.Size(), &scene.Node{Name: f.steps[0].name, Frame: step.name, Earlier: earlier, Props: runtime.Props{
		Position: &runtime.Vec{float32(originX) - float32(f.bounds.Min.X), float32(f.bounds.Max.Y) - float32(originY)},
		Anchor:   &runtime.Vec{step.anchor.X, step.anchor.Y},
		Scale:    &runtime.Vec{f.scale, f.scale},
	}})
}

// transform scales and moves a rectangle, and returns the pixels that it then touches.
func transform(r image.Rectangle, scale float32, dx, dy float64) image.Rectangle {
	const slack, far = 1e-3, 1 << 30
	place := func(v int, by float64) float64 { return min(max(float64(float64(v)*float64(scale))+by, -far), far) }
	return image.Rect(
		int(math.Floor(place(r.Min.X, dx+slack))), int(math.Floor(place(r.Min.Y, dy+slack))),
		int(math.Ceil(place(r.Max.X, dx-slack))), int(math.Ceil(place(r.Max.Y, dy-slack))))
}
