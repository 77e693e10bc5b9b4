package window

import (
	"image"
	"image/color"
	"math"
	"slices"
	"unicode"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/runtime/preview"
)

// key is a typed character or, below zero, a key that types none.
type key rune

const (
	keyLeft key = -1 - iota
	keyRight
	keyUp
	keyDown
	keyEscape
)

const keyHelp = "drag: pan   wheel + -: zoom   0: fit   1: 100%   space: play   ← →: step   ↑ ↓: blur   b: background   r: reload   q: quit"

type background struct {
	name   string
	colour *color.RGBA
}

func backgrounds() []background {
	return []background{
		{}, // the source's own
		{"black", &color.RGBA{0, 0, 0, 255}},
		{"grey", &color.RGBA{128, 128, 128, 255}},
		{"white", &color.RGBA{255, 255, 255, 255}},
		{"magenta", &color.RGBA{255, 0, 255, 255}},
		{"transparent", &color.RGBA{}},
	}
}

func (v *viewer) press(k key) {
	v.dirty = true
	switch key(unicode.ToLower(rune(k))) {
	case ' ':
		v.paused = !v.paused
	case keyLeft:
		v.paused = true
		v.step(-1)
	case keyRight:
		v.paused = true
		v.step(1)
	case keyUp:
		v.settings.Blur, v.stale = min(v.settings.Blur+1, limit.BlurRadius), true
	case keyDown:
		v.settings.Blur, v.stale = max(v.settings.Blur-1, 0), true
	case 'b':
		all := backgrounds()
		v.background = (v.background + 1) % len(all)
		v.settings.Background, v.stale = all[v.background].colour, true
	case '+', '=':
		v.camera.zoomTo(v.camera.level+1, v.camera.middle())
	case '-':
		v.camera.zoomTo(v.camera.level-1, v.camera.middle())
	case '1':
		v.camera.zoomTo(0, v.camera.middle())
	case '0':
		v.camera.fit()
	case 'r':
		v.reloadAsked = true
	case 'q', keyEscape:
		v.quit = true
	default:
	}
}

// point follows the cursor.
func (v *viewer) point(at Point) {
	if v.dragging && v.cursor != nil {
		v.camera.drag(*v.cursor, at)
	}
	v.cursor, v.dirty = &at, true
}

func (v *viewer) leave() {
	if !v.dragging {
		v.cursor, v.dirty = nil, true
	}
}

// scroll zooms around the cursor, a level for each notch of the wheel.
func (v *viewer) scroll(notches float64) {
	var whole float64
	if whole, v.wheel = math.Modf(v.wheel + notches); whole == 0 {
		return
	}
	pivot := v.camera.middle()
	if v.cursor != nil {
		pivot = *v.cursor
	}
	v.camera.zoomTo(v.camera.level+int(whole), pivot)
	v.dirty = true
}

// resize ignores the empty size of a minimised window.
func (v *viewer) resize(size image.Point) {
	if size.X > 0 && size.Y > 0 {
		v.camera.window, v.dirty = size, true
		v.camera.refit()
	}
}

// hovered returns the topmost region under the cursor, or nil.
func (v *viewer) hovered() *preview.Region {
	if v.cursor == nil || v.cursor.Y >= float64(v.camera.stage().Max.Y) {
		return nil
	}
	at := v.camera.toPicture(*v.cursor)
	if size := v.camera.picture; at.X < 0 || at.Y < 0 || at.X >= float64(size.X) || at.Y >= float64(size.Y) {
		return nil
	}
	for i, region := range slices.Backward(v.picture.Regions) {
		if region.Contains(preview.Point(at)) {
			return &v.picture.Regions[i]
		}
	}
	return nil
}
