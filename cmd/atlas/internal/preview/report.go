package preview

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/canvas"
)

// Report is what a preview drew, and the command's JSON.
type Report struct {
	Version      int         `json:"version"`
	Input        string      `json:"input"`
	Output       string      `json:"output,omitempty"`
	Width        int         `json:"width"`
	Height       int         `json:"height"`
	Backend      canvas.Kind `json:"backend"`
	Renderer     string      `json:"renderer"`
	DrawCalls    int         `json:"drawCalls"`
	Vertices     int         `json:"vertices"`
	Sprites      int         `json:"sprites"`
	Culled       int         `json:"culled"`
	MaxDrawCalls *int        `json:"maxDrawCalls,omitempty"`
	Animation    *Animation  `json:"animation,omitempty"`
	Overdraw     *Overdraw   `json:"overdraw,omitempty"`
	Expected     *Comparison `json:"expected,omitempty"`
	Calls
}

// Animation describes a film.
type Animation struct {
	Pictures int     `json:"pictures"`
	Seconds  float64 `json:"seconds"`
	Busiest  int     `json:"busiest"` // the picture, from 0, that the counts are of
}

func (r *Report) count(s *shot) {
	r.DrawCalls, r.Vertices, r.Sprites, r.Culled = s.stats.DrawCalls, s.stats.Vertices, s.stats.Sprites, s.stats.Culled
	r.Calls, r.Overdraw = s.calls, s.overdraw
}

func (r *Report) tooManyCalls() bool { return r.MaxDrawCalls != nil && r.DrawCalls > *r.MaxDrawCalls }

// Failed reports whether a gate or a comparison failed.
func (r *Report) Failed() bool { return r.tooManyCalls() || r.Expected != nil && !r.Expected.Matches }

// Text prints the report. It lists the draw calls if asked to, or if they are too many.
func (r *Report) Text(w io.Writer, explain bool) {
	counts := []string{plain.Count(r.DrawCalls, "draw call"), plain.Count(r.Sprites, "sprite"), plain.Number(r.Vertices) + " vertices"}
	if r.Culled > 0 {
		counts[1] += fmt.Sprintf(" (%s culled)", plain.Number(r.Culled))
	}
	what := report.Dimensions(r.Width, r.Height)
	if a := r.Animation; a != nil {
		what += fmt.Sprintf(", %s in %g s", plain.Count(a.Pictures, "picture"), a.Seconds)
		counts[0] = "at most " + counts[0]
	}
	report.Line(w, report.Strong, "%s: %s", r.Input, strings.Join(counts, ", "))
	if r.Output != "" {
		report.Line(w, report.Plain, "Wrote %s (%s).", r.Output, what)
	} else if !explain && r.Expected == nil && r.MaxDrawCalls == nil {
		report.Line(w, report.Plain, "To see the picture (%s), add -o FILE.png or --window.", what)
	}
	report.Line(w, report.Faint, "Backend: %s (%s)", r.Backend, r.Renderer)
	if r.Overdraw != nil {
		report.Line(w, report.Plain, "%s", r.Overdraw)
	}
	if (explain || r.tooManyCalls()) && r.DrawCalls > 0 {
		fmt.Fprintln(w)
		r.listBatches(w, explain)
	}
	if r.tooManyCalls() {
		report.Line(w, report.Bad, "Failed: %s, and --max-draw-calls is %d.", plain.Count(r.DrawCalls, "draw call"), *r.MaxDrawCalls)
	} else if r.MaxDrawCalls != nil {
		report.Line(w, report.Good, "Within --max-draw-calls %d.", *r.MaxDrawCalls)
	}
	if r.Expected != nil {
		r.Expected.text(w, r.Width, r.Height)
	}
}

func (c *Calls) listBatches(w io.Writer, all bool) {
	const mostUnasked = 40
	batches := c.Batches
	if !all {
		batches = batches[:min(len(batches), mostUnasked)]
	}
	table := report.NewTable(report.Right("call"), report.Left("texture"), report.Left("state"), report.Right("sprites"),
		report.Left("ended by"), report.Left("last node"), report.Left("next node"))
	for i, b := range batches {
		var ends []string
		for _, c := range causes {
			if slices.Contains(b.EndedBy, c.key) {
				ends = append(ends, c.phrase)
			}
		}
		state := slices.DeleteFunc([]string{b.Blend, b.Shader}, func(s string) bool { return s == usualBlend || s == usualShader })
		table.Row(plain.Number(i+1), b.Texture, strings.Join(state, ", "), plain.Number(b.Sprites),
			cmp.Or(strings.Join(ends, ", "), "end of frame"), b.Last.String(), b.Next.String())
	}
	table.Text(w)
	if left := len(c.Batches) - len(batches); left > 0 {
		report.Line(w, report.Faint, "and %s more, which --explain lists", plain.Number(left))
	}
	fmt.Fprintln(w)
	c.advise(w)
}

func (c *Calls) advise(w io.Writer) {
	now := len(c.Batches)
	for _, a := range c.Alternating {
		report.Line(w, report.Plain, "%s alternate: one atlas for them saves %s.", plain.List(a.Textures, "and"), plain.Count(a.Saves, "call"))
	}
	if c.IfShared < now {
		report.Line(w, report.Remark, "If the textures that alternate shared an atlas: %s instead of %s.", plain.Count(c.IfShared, "draw call"), plain.Number(now))
	}
	if c.IfOneAtlas < c.IfShared {
		report.Line(w, report.Remark, "If all textures were in one atlas: %s.", plain.Count(c.IfOneAtlas, "draw call"))
	}
	if c.IfOneAtlas == now {
		report.Line(w, report.Plain, "Sharing an atlas would save no draw call.")
	}
}

func (n *Node) String() string {
	switch {
	case n == nil:
		return ""
	case n.Line == 0:
		return n.Name
	}
	return fmt.Sprintf("%s (line %d)", n.Name, n.Line)
}

func (c *Comparison) text(w io.Writer, width, height int) {
	past := fmt.Sprintf("%s of %s more than %s off", plain.Number(c.Different), plain.Count(c.Pixels, "pixel"), plain.Count(c.Tolerance, "level"))
	switch {
	case c.Matches:
		report.Line(w, report.Good, "Matches %s: %s.", c.Path, past)
		return
	case c.Width != width || c.Height != height:
		report.Line(w, report.Bad, "Differs from %s, which is %dx%d and not %dx%d.", c.Path, c.Width, c.Height, width, height)
	default:
		report.Line(w, report.Bad, "Differs from %s: %s, by up to %d, within %dx%d at %d,%d.",
			c.Path, past, c.Largest, c.Bounds[2], c.Bounds[3], c.Bounds[0], c.Bounds[1])
	}
	report.Line(w, report.Plain, "See %s.", c.Picture)
}
