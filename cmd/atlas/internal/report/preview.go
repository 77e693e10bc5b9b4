package report

import (
	"fmt"
	"strings"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/preview"
)

// Preview lists the draw calls if explain asks for them, or if they are too many.
func Preview(r *preview.Result, explain bool) Report {
	return Report{Failed: r.Failed(), JSON: previewJSON(r), Page: func(p *Page) {
		previewSummary(p, r, explain)
		if (explain || r.TooManyCalls()) && len(r.Batches) > 0 {
			previewBatches(p, r.Batches, explain)
			if r.Uncounted == "" {
				previewAdvice(p, r.Calls)
			}
		}
		if r.TooManyCalls() {
			p.Line(Bad, "Failed: %s, and --max-draw-calls is %d.", plain.Count(r.DrawCalls, "draw call"), *r.MaxDrawCalls)
		} else if r.MaxDrawCalls != nil {
			p.Line(Good, "Within --max-draw-calls %d.", *r.MaxDrawCalls)
		}
		if r.Expected != nil {
			previewComparison(p, r)
		}
	}}
}

func previewJSON(r *preview.Result) any {
	type whole struct {
		Version int `json:"version"`
		*preview.Result
	}
	if r.Uncounted == "" {
		return whole{Version, r}
	}
	return struct { // these hide the result's own
		whole
		DrawCalls  *int `json:"drawCalls,omitempty"`
		Vertices   *int `json:"vertices,omitempty"`
		IfShared   *int `json:"drawCallsIfShared,omitempty"`
		IfOneAtlas *int `json:"drawCallsIfOneAtlas,omitempty"`
	}{whole: whole{Version, r}}
}

func previewSummary(p *Page, r *preview.Result, explain bool) {
	counts := []string{plain.Count(r.DrawCalls, "draw call"), plain.Count(r.Sprites, "sprite"), plain.Number(r.Vertices) + " vertices"}
	if r.Culled > 0 {
		counts[1] += fmt.Sprintf(" (%s culled)", plain.Number(r.Culled))
	}
	what := Dimensions(r.Width, r.Height)
	if a := r.Animation; a != nil {
		what += fmt.Sprintf(", %s in %g s", plain.Count(a.Pictures, "picture"), a.Seconds)
		counts[0] = "at most " + counts[0]
	}
	if r.Uncounted != "" {
		counts = counts[1:2]
	}
	p.Line(Strong, "%s: %s", r.Input, strings.Join(counts, ", "))
	if r.Uncounted != "" {
		p.Line(Plain, "Draw calls are not counted: %s.", r.Uncounted)
	}
	if r.Output != "" {
		p.Line(Plain, "Wrote %s (%s).", r.Output, what)
	} else if !explain && r.Expected == nil && r.MaxDrawCalls == nil {
		p.Line(Plain, "To see the picture (%s), add -o FILE.png or --window.", what)
	}
	p.Line(Faint, "Backend: %s (%s)", r.Backend, r.Renderer)
	if r.Overdraw != nil {
		p.Line(Plain, "%s", r.Overdraw)
	}
}

func previewBatches(p *Page, batches []preview.Batch, all bool) {
	const mostUnasked = 40
	table := NewTable(Right("call"), Left("texture"), Left("state"), Right("sprites"), Left("ended by"), Left("last node"), Left("next node"))
	for i, b := range batches {
		if all || i < mostUnasked {
			table.Row(plain.Number(i+1), b.Texture, b.State(), plain.Number(b.Sprites), b.Ending(), b.Last.String(), b.Next.String())
		}
	}
	p.Table(table)
	if left := len(batches) - table.Len(); left > 0 {
		p.Line(Faint, "and %s more, which --explain lists", plain.Number(left))
	}
}

func previewAdvice(p *Page, c preview.Calls) {
	now := len(c.Batches)
	for _, a := range c.Alternating {
		p.Line(Plain, "%s alternate: one atlas for them saves %s.", plain.List(a.Textures, "and"), plain.Count(a.Saves, "call"))
	}
	if c.IfShared < now {
		p.Line(Remark, "If the textures that alternate shared an atlas: %s instead of %s.", plain.Count(c.IfShared, "draw call"), plain.Number(now))
	}
	if c.IfOneAtlas < c.IfShared {
		p.Line(Remark, "If all textures were in one atlas: %s.", plain.Count(c.IfOneAtlas, "draw call"))
	}
	if c.IfOneAtlas == now {
		p.Line(Plain, "Sharing an atlas would save no draw call.")
	}
}

func previewComparison(p *Page, r *preview.Result) {
	c := r.Expected
	past := fmt.Sprintf("%s of %s more than %s off", plain.Number(c.Different), plain.Count(c.Pixels, "pixel"), plain.Count(c.Tolerance, "level"))
	switch {
	case c.Matches:
		p.Line(Good, "Matches %s: %s.", c.Path, past)
		return
	case c.Width != r.Width || c.Height != r.Height:
		p.Line(Bad, "Differs from %s, which is %dx%d and not %dx%d.", c.Path, c.Width, c.Height, r.Width, r.Height)
	default:
		p.Line(Bad, "Differs from %s: %s, by up to %d, within %dx%d at %d,%d.", c.Path, past, c.Largest, c.Bounds[2], c.Bounds[3], c.Bounds[0], c.Bounds[1])
	}
	p.Line(Plain, "See %s.", c.Picture)
}
