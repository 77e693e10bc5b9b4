package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// warnings lists where the replay may not be what the trace's author meant.
func (h *history) warnings(r *trace.Reader) []diag.Diagnostic {
	warnings := r.Warnings()
	absent := slices.DeleteFunc(slices.Clone(h.files), func(f *file) bool { return !f.absent || f.builtIn() })
	if len(absent) > 0 {
		warnings = append(warnings, diag.Warningf(r.Path(), 0, "not found, so priced by the size that the trace gives: %s%s", absent[0].path, plain.AndMore(len(absent)-1)).
			WithFix("if the game ships it, check the folder of the game's files").WithOption("root"))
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
func (h *history) idlePins() (warnings []diag.Diagnostic) {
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
		warnings = append(warnings, diag.Warningf(h.result.Trace, p.line, "this %s does nothing, since the trace never loads the %s %q", p.op, kind, path).
			WithFix("%s", spellingFix(path, slices.Values(loaded), "spell it as its load does")))
	}
	if len(idle) > mostShown {
		warnings = append(warnings, diag.Warningf(h.result.Trace, idle[mostShown].line, "from here on, the same goes for %s", plain.Count(len(idle)-mostShown, "more path")))
	}
	return warnings
}
