package software

import (
	"image"
	"math"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

const (
	bandRows = 16
	// maxQueued bounds the entries of all bands together, and so the queue's memory.
	maxQueued = 1 << 14
)

// queue sorts triangles into bands of rows and draws the bands in parallel. Each
// band keeps the order of its triangles, and no pixel depends on another, so
// the number of cores cannot show in the picture.
type queue struct {
	frame     *image.RGBA
	triangles []triangle
	bands     [][]int32 // indices into triangles
	busy      []int     // the bands that are not empty
	queued    int
}

type triangle struct {
	shape
	texture *image.RGBA // the mip level that suits it
	u, v    paint.Plane // in texels of that
	tint    rgba
	state   *drawState
}

func (t *triangle) mapTo(texture *image.RGBA, corners [3]runtime.Vertex) {
	u := func(i int) float64 { return float64(float64(corners[i].U) * float64(texture.Rect.Dx())) }
	v := func(i int) float64 { return float64(float64(corners[i].V) * float64(texture.Rect.Dy())) }
	t.texture, t.u, t.v = texture, paint.NewPlane(corners, u(0), u(1), u(2)), paint.NewPlane(corners, v(0), v(1), v(2))
}

// nearestLevel rounds the log2 of the most texels that a step of one pixel crosses.
func (t *triangle) nearestLevel() int {
	squared := func(u, v float64) float64 { return float64(u*u) + float64(v*v) }
	_, exponent := math.Frexp(max(squared(t.u.PerX, t.v.PerX), squared(t.u.PerY, t.v.PerY)))
	return max(exponent/2, 0)
}

// reset drops what is queued, and draws into frame from now on.
func (q *queue) reset(frame *image.RGBA) {
	for _, band := range q.busy {
		q.bands[band] = q.bands[band][:0]
	}
	if count := (frame.Rect.Dy() + bandRows - 1) / bandRows; count > len(q.bands) {
		q.bands = make([][]int32, count)
	}
	clear(q.triangles) // lets go of their textures
	q.frame, q.triangles, q.busy, q.queued = frame, q.triangles[:0], q.busy[:0], 0
}

func (q *queue) add(state *drawState, corners [3]runtime.Vertex) {
	if area := math.Abs(paint.Area(corners)); !(area > 0 && area <= math.MaxFloat64) {
		return
	}
	shape := newShape(corners)
	first, end := shape.rows(q.frame.Rect.Dy())
	if first >= end {
		return
	}
	for band := first / bandRows; band*bandRows < end; band++ {
		if len(q.bands[band]) == 0 {
			q.busy = append(q.busy, band)
		}
		q.bands[band] = append(q.bands[band], int32(len(q.triangles)))
		q.queued++
	}
	t := triangle{shape: shape, tint: fromColor(corners[0].Color), state: state}
	t.mapTo(state.levels[0], corners)
	if last := len(state.levels) - 1; last > 0 {
		t.mapTo(state.levels[min(t.nearestLevel(), last)], corners)
	}
	q.triangles = append(q.triangles, t)
	if q.queued >= maxQueued {
		q.flush()
	}
}

func (q *queue) flush() {
	parallel.Each(len(q.busy), func(i int) { q.drawBand(q.busy[i]) })
	q.reset(q.frame)
}

func (q *queue) drawBand(band int) {
	width, height := q.frame.Rect.Dx(), q.frame.Rect.Dy()
	var shader shader
	for _, index := range q.bands[band] {
		t := &q.triangles[index]
		first, end := t.rows(height)
		for y := max(first, band*bandRows); y < min(end, (band+1)*bandRows); y++ {
			if left, right := t.span(y, width); left < right {
				row := q.frame.Pix[(height-1-y)*q.frame.Stride:] // y runs up
				shader.drawSpan(row[4*left:4*right], t, float64(left)+0.5, float64(y)+0.5)
			}
		}
	}
}
