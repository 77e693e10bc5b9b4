package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/atlas/atlas/runtime"
)

// Calls explains a frame's draw calls.
type Calls struct {
	Batches []Batch `json:"batches"`
	// Alternating lists the sets of textures that drawing goes back and forth between.
	Alternating []Alternation `json:"alternating"`
	// IfShared is the draw calls that would be left if each set were one atlas.
	IfShared int `json:"drawCallsIfShared"`
	// IfOneAtlas is those that would be left if every texture file were in one atlas.
	IfOneAtlas int `json:"drawCallsIfOneAtlas"`
}

// Batch is one draw call.
type Batch struct {
	Texture  string   `json:"texture"`
	Blend    string   `json:"blend"`
	Shader   string   `json:"shader"`
	Sprites  int      `json:"sprites"`
	Vertices int      `json:"vertices"`
	EndedBy  []string `json:"endedBy"` // empty for the last
	First    *Node    `json:"first"`
	Last     *Node    `json:"last"`
	Next     *Node    `json:"next"` // the sprite that could not join; null for the last
}

// Node is a sprite, and the line of the scene or trace that made it.
type Node struct {
	Name string `json:"name"`
	Line int    `json:"line,omitempty"`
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

// Alternation is a set of textures, and the draw calls that one atlas for them would save.
type Alternation struct {
	Textures []string `json:"textures"`
	Saves    int      `json:"saves"`
}

var causes = []struct {
	cause       runtime.Break
	key, phrase string
}{
	{runtime.BreakTexture, "texture", "texture"},
	{runtime.BreakBlend, "blend", "blend"},
	{runtime.BreakShader, "shader", "shader"},
	{runtime.BreakGlobalZ, "globalZ", "global z group"},
	{runtime.BreakBufferFull, "bufferFull", "full buffer"},
}

// Ending says in words what ended the batch.
func (b Batch) Ending() string {
	var phrases []string
	for _, c := range causes {
		if slices.Contains(b.EndedBy, c.key) {
			phrases = append(phrases, c.phrase)
		}
	}
	return cmp.Or(strings.Join(phrases, ", "), "end of frame")
}

// State names the batch's blend and shader, where they are not the usual ones.
func (b Batch) State() string {
	return strings.Join(slices.DeleteFunc([]string{b.Blend, b.Shader}, func(s string) bool { return s == usualBlend || s == usualShader }), ", ")
}

const usualBlend, usualShader = "premultiplied", "default"

var blendNames = [...]string{runtime.BlendPremultiplied: usualBlend, runtime.BlendStraight: "straight", runtime.BlendAdditive: "additive"}

func explain(reports []runtime.BatchReport, textures []*runtime.Texture) Calls {
	calls := Calls{Batches: make([]Batch, len(reports)), Alternating: []Alternation{}, IfShared: len(reports), IfOneAtlas: len(reports)}
	for i, r := range reports {
		calls.Batches[i] = Batch{
			Texture: r.Texture, Blend: blendNames[r.Blend], Shader: shaderName(r), Sprites: r.Sprites, Vertices: r.Vertices,
			EndedBy: []string{}, First: nodeOf(r.First), Last: nodeOf(r.Last), Next: nodeOf(r.Next),
		}
		for _, c := range causes {
			if r.End&c.cause != 0 {
				calls.Batches[i].EndedBy = append(calls.Batches[i].EndedBy, c.key)
			}
		}
	}
	packable := map[string]bool{} // a label's own texture is not
	for _, t := range textures {
		packable[t.Path()] = t.FromFile()
	}
	calls.IfOneAtlas -= merge(reports, packable).Saves
	for _, run := range alternatingRuns(reports) {
		if merged := merge(run, packable); merged.Saves > 0 {
			calls.Alternating = append(calls.Alternating, merged)
			calls.IfShared -= merged.Saves
		}
	}
	return calls
}

// alternatingRuns cuts the batches wherever no texture before the cut is used after it.
func alternatingRuns(reports []runtime.BatchReport) (runs [][]runtime.BatchReport) {
	lastUse := map[string]int{}
	for i, r := range reports {
		lastUse[r.Texture] = i
	}
	start, end := 0, 0
	for i, r := range reports {
		if end = max(end, lastUse[r.Texture]); i == end {
			runs, start = append(runs, reports[start:i+1]), i+1
		}
	}
	return runs
}

// merge counts the ends within a run that one atlas would remove. The normal
// blend and the twin's shader follow the texture, so they would be the same on both sides too.
func merge(run []runtime.BatchReport, packable map[string]bool) (merged Alternation) {
	for i := 1; i < len(run); i++ {
		before, after := run[i-1], run[i]
		end := before.End &^ runtime.BreakBlend
		if before.ReadsTwin != after.ReadsTwin && before.Blur == after.Blur {
			end &^= runtime.BreakShader
		}
		if end == runtime.BreakTexture && packable[before.Texture] && packable[after.Texture] &&
			(before.Blend == runtime.BlendAdditive) == (after.Blend == runtime.BlendAdditive) {
			merged.Textures = append(merged.Textures, before.Texture, after.Texture)
			merged.Saves++
		}
	}
	slices.Sort(merged.Textures)
	merged.Textures = slices.Compact(merged.Textures)
	return merged
}

func shaderName(r runtime.BatchReport) string {
	b := r.Blur
	switch {
	case r.ReadsTwin:
		return "alpha twin"
	case b == runtime.Blur{}:
		return usualShader
	case b.Samples == 0:
		return fmt.Sprintf("clean blur %g", b.Radius)
	}
	return fmt.Sprintf("engine blur %g/%d", b.Radius, b.Samples)
}

func nodeOf(n *runtime.Node) *Node {
	if n == nil {
		return nil
	}
	return &Node{Name: n.Name(), Line: n.Line()}
}
