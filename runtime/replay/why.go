package replay

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// Why is what keeps an asset in memory when a frame has ended.
type Why struct {
	Asset  string   `json:"asset"`
	Frame  int64    `json:"frame"`
	Copies []Copy   `json:"copies"` // its live textures
	Gone   []string `json:"gone"`   // for each that is not alive, what became of it
}

// Copy is a live texture with its holders.
type Copy struct {
	Texture
	LoadedAt   int64 `json:"loadedAt"`
	LoadedLine int   `json:"loadedLine"`
	// Chains lead from the texture outwards. Those through nodes in no scene come first.
	Chains  [][]runtime.Holder `json:"chains"`
	Remarks []string           `json:"remarks"`
}

// Link words one holder of a chain.
func Link(h runtime.Holder) string {
	text, details := string(h.Kind), []string{}
	if h.Name != "" {
		text += fmt.Sprintf(" %q", h.Name)
	}
	if h.Line > 0 {
		details = append(details, fmt.Sprintf("line %d", h.Line))
	}
	if h.Note != "" {
		details = append(details, h.Note)
	}
	if len(details) == 0 {
		return text
	}
	return text + " (" + strings.Join(details, "; ") + ")"
}

func chainText(chain []runtime.Holder) string {
	links := make([]string, len(chain))
	for i, holder := range chain {
		links[i] = Link(holder)
	}
	return strings.Join(links, " <- ")
}

// HolderOther is a holder that is no node of the game's, and that a recorder stood a node in for.
const HolderOther runtime.HolderKind = "holder"

// withoutStandIns rewrites a chain so that it names no node that a recorder invented.
func withoutStandIns(chain []runtime.Holder) []runtime.Holder {
	for i, link := range chain {
		switch holder, _ := trace.StandIn(link.Name); {
		case link.Kind == runtime.HolderFrame:
		case holder == trace.AnimationCache:
			return append(chain[:i:i], runtime.Holder{Kind: HolderOther, Name: holder, Line: link.Line, Note: "it keeps its animations on purpose"})
		case holder == trace.UnseenHolder:
			return append(chain[:i:i], runtime.Holder{Kind: HolderOther, Line: link.Line, Note: "the recorder could not see it; perhaps a cached animation, a skeleton or a tile map"})
		case holder == trace.OwnTexture && i+1 < len(chain) && chain[i+1].Kind == runtime.HolderParent:
			return slices.Concat(chain[:i], chain[i+1:])
		}
	}
	return chain
}

func (h *history) why(asset string) (*Why, error) {
	paths, err := h.resolve(asset)
	if err != nil {
		return nil, err
	}
	why := &Why{Asset: asset, Frame: h.result.LastFrame, Copies: []Copy{}, Gone: []string{}}
	for _, path := range paths {
		before := len(why.Copies)
		for _, t := range h.director.Textures() {
			if t.Path() == path {
				why.Copies = append(why.Copies, h.explain(t))
			}
		}
		if len(why.Copies) == before {
			why.Gone = append(why.Gone, path+" is not in memory: "+removed(h.byPath[path].removal))
		}
	}
	return why, nil
}

func removed(r runtime.Removal) string {
	if r.Call == runtime.ByCollector {
		return fmt.Sprintf("the collector evicted it at frame %d", r.Frame)
	}
	return fmt.Sprintf("%s took it from the cache at frame %d (line %d)", r.Call, r.Frame, r.Line)
}

// resolve returns the textures that a plist, a texture or a frame leads to.
// If nothing has that very name, those whose paths end most like it will do, so
// it may be a bare name or a path from the working folder.
func (h *history) resolve(asset string) ([]string, error) {
	names, nearest, most := map[string]bool{}, map[string]bool{}, 1
	consider := func(name, texture string) {
		names[name] = true
		alike := commonEnding(name, asset)
		if alike > most {
			clear(nearest)
			most = alike
		}
		if alike == most {
			nearest[texture] = true
		}
	}
	for name, texture := range h.director.TexturePaths() {
		consider(name, texture)
	}
	for _, t := range h.director.Textures() {
		consider(t.Path(), t.Path())
	}
	if len(nearest) > 0 {
		return slices.Sorted(maps.Keys(nearest)), nil
	}
	return nil, diag.Errorf(h.result.Trace, 0, "no plist, texture or frame %q was loaded up to frame %d", asset, h.result.LastFrame).
		WithFix("%s", spellingFix(asset, maps.Keys(names), "spell it as the trace does"))
}

// spellingFix names the nearest of the known names, if one is near.
func spellingFix(name string, known iter.Seq[string], otherwise string) string {
	if nearest, ok := suggest.Nearest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return otherwise
}

// commonEnding counts the last parts that two paths share, and one more if that is all of both.
func commonEnding(a, b string) (parts int) {
	isSlash := func(r rune) bool { return r == '/' || r == '\\' }
	x, y := strings.FieldsFunc(a, isSlash), strings.FieldsFunc(b, isSlash)
	if slices.Equal(x, y) {
		return len(x) + 1
	}
	for parts < min(len(x), len(y)) && x[len(x)-1-parts] == y[len(y)-1-parts] {
		parts++
	}
	return parts
}

func (h *history) explain(t *runtime.Texture) Copy {
	loaded := h.lives[t].loaded
	c := Copy{Texture: describe(t), LoadedAt: loaded.frame, LoadedLine: loaded.line, Chains: [][]runtime.Holder{}, Remarks: []string{}}
	for _, chain := range t.Chains() {
		c.Chains = append(c.Chains, withoutStandIns(chain))
	}
	if t.FromFile() && !t.Cached() {
		c.Remarks = append(c.Remarks, removed(t.Removal())+", but that frees nothing while it is held")
	}
	if t.State() != runtime.StateIdle {
		return c
	}
	fate := "the plain engine keeps it until the game removes its frames and then the texture"
	if frame, ok := t.Expiry(); ok {
		fate = fmt.Sprintf("if it stays idle, the collector evicts it at frame %d", frame)
	} else if h.result.Collector != nil {
		fate = "it was never drawn, and the collector is set to keep such textures"
	}
	c.Remarks = append(c.Remarks, "only the caches hold it; "+fate)
	return c
}
