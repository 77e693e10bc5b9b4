package window

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/preview"
)

// The status bar has two lines: what is under the cursor, and the keys.
const (
	barMargin = 4
	barHeight = 2*picture.LineHeight + 2*barMargin
)

// shrunk is the picture at a zoom below 100%, kept for panning.
type shrunk struct {
	level int
	image *image.NRGBA
}

// repaint returns the window's pixels, or nil if they have not changed.
func (v *viewer) repaint() *image.NRGBA {
	if !v.dirty {
		return nil
	}
	v.dirty = false
	screen := picture.New(v.camera.window, picture.Paper)
	v.paintPicture(screen)

	status, colour := "", picture.Ink
	if region := v.hovered(); region != nil {
		status = describe(region)
		for i, from := range region.Outline {
			to := region.Outline[(i+1)%len(region.Outline)]
			picture.Line(screen, v.camera.toWindow(Point(from)), v.camera.toWindow(Point(to)), picture.Accent)
		}
	}
	if failure := v.failure(); failure != "" {
		status, colour = failure, picture.Alarm
	}
	bar := image.Rect(0, v.camera.stage().Max.Y, screen.Rect.Max.X, screen.Rect.Max.Y)
	at, width := bar.Min.Add(image.Pt(barMargin, barMargin)), bar.Dx()-2*barMargin
	picture.Fill(screen, bar, picture.Plate.WithAlpha(255))
	picture.Label(screen, at, picture.Shorten(status, width), colour)
	picture.Label(screen, at.Add(image.Pt(0, picture.LineHeight)), keyHelp, picture.Faint)
	return screen
}

// paintPicture repeats pixels when zoomed in, and averages them when zoomed out.
func (v *viewer) paintPicture(screen *image.NRGBA) {
	src, level := v.picture.Image, v.camera.level
	if level < 0 {
		if v.shrunk.level != level {
			size := src.Rect.Size()
			v.shrunk = shrunk{level, imaging.Resize(src, max(size.X>>-level, 1), max(size.Y>>-level, 1), imaging.Box)}
		}
		src, level = v.shrunk.image, 0
	}
	origin := v.camera.origin()
	shown := image.Rectangle{origin, origin.Add(src.Rect.Size().Mul(1 << level))}.Intersect(v.camera.stage())
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		from, to := src.Pix[(y-origin.Y)>>level*src.Stride:], screen.Pix[y*screen.Stride:]
		for x := shown.Min.X; x < shown.Max.X; x++ {
			*(*[4]uint8)(to[4*x:]) = [4]uint8(from[4*((x-origin.X)>>level):])
		}
	}
	picture.Checkerboard(screen, shown)
}

func (v *viewer) failure() string { return cmp.Or(v.loadFailure, v.drawFailure) }

// describe writes the rectangle as a plist does, with the upright size.
func describe(r *preview.Region) string {
	width, height, note := r.Rect.Dx(), r.Rect.Dy(), ""
	if r.Rotated {
		width, height, note = height, width, " rotated"
	}
	return fmt.Sprintf("%s {{%d,%d},{%d,%d}}%s", plain.Text(r.Name), r.Rect.Min.X, r.Rect.Min.Y, width, height, note)
}

func (v *viewer) title() string {
	parts := []string{plain.Text(v.options.Title)}
	if v.picture.Uncounted == "" {
		parts = append(parts, plain.Count(v.picture.Stats.DrawCalls, "draw call"))
	}
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	add("%.4g%%", 100*v.camera.zoom())
	if steps := len(v.delays); steps > 1 {
		state := "playing"
		if v.paused {
			state = "paused"
		}
		add("%s %d/%d", state, v.settings.Step+1, steps)
	}
	if v.settings.Blur > 0 {
		add("blur %g", v.settings.Blur)
	}
	if v.settings.Background != nil {
		add("on %s", backgrounds()[v.background].name)
	}
	if region := v.hovered(); region != nil {
		add("%s", describe(region))
	}
	if v.failure() != "" {
		add("out of date")
	}
	return strings.Join(parts, " | ")
}
