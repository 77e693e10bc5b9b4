package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// warnings lists where the replay may not be what the trace's author meant.
func (h *history) warnings(r *trace.Reader) []string {
	warnings := []string{}
	for _, warning := range r.Warnings() {
		warnings = append(warnings, warning.Error())
	}
	absent := slices.DeleteFunc(slices.Clone(h.files), func(f *file) bool { return !f.absent || f.builtIn() })
	if len(absent) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"%s: not found, so priced by the size that the trace gives: %s%s; if the game ships it, check --root and --map-path",
			r.Path(), absent[0].path, plain.AndMore(len(absent)-1)))
	}
	if h.options.Until == nil { // or the load may be yet to come
		warnings = append(warnings, h.idlePins()...)
	}
	return warnings
}

// A pin is a line that protects, unprotects or unloads an asset.
type pin struct {
	asset runtime.Asset
	op    string
	line  int
}

func (h *history) notePin(ev *trace.Event) {
	asset := ev.Asset()
	if _, known := h.pins[asset]; !known && !h.engine.EverLoaded(asset) {
		h.pins[asset] = pin{asset, ev.Op, ev.Line}
	}
}

// idlePins warns of those whose asset the whole trace never loads, which is usually a slip in its path.
func (h *history) idlePins() (warnings []string) {
	const mostShown = 5
	idle := slices.DeleteFunc(slices.Collect(maps.Values(h.pins)), func(p pin) bool { return h.engine.EverLoaded(p.asset) })
	slices.SortFunc(idle, func(a, b pin) int { return cmp.Compare(a.line, b.line) })
	var plists, textures []string
	for _, f := range h.files {
		plists, textures = append(plists, f.plists...), append(textures, f.path)
	}
	for _, p := range idle[:min(len(idle), mostShown)] {
		kind, path, loaded := "plist", p.asset.Plist, plists
		if path == "" {
			kind, path, loaded = "texture", p.asset.Texture, textures
		}
		warnings = append(warnings, fmt.Sprintf("%s:%d: this %s does nothing, since the trace never loads the %s %q%s",
			h.result.Trace, p.line, p.op, kind, path, cmp.Or(suggest.Hint(path, slices.Values(loaded)), "; spell it as its load does")))
	}
	if len(idle) > mostShown {
		warnings = append(warnings, fmt.Sprintf("%s:%d: from here on, the same goes for %s",
			h.result.Trace, idle[mostShown].line, plain.Count(len(idle)-mostShown, "more path")))
	}
	return warnings
}
