package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

// warnings lists where the replay may not be what the trace's author meant.
func (h *history) warnings() []diag.Diagnostic {
	warnings := h.reader.Warnings()
	absent := slices.DeleteFunc(slices.Clone(h.files), func(f *file) bool { return !f.absent || f.builtIn() })
	if len(absent) > 0 {
		warnings = append(warnings, diag.Warningf(h.result.Trace, 0, "found no file for %s%s, and took the size that the trace gives", absent[0].path, plain.AndMore(len(absent)-1)).
			WithFix("if the game ships it, check the folder of the game's files").WithOption("root"))
	}
	if h.options.Until == nil { // or the load may be yet to come
		warnings = append(warnings, h.unusedPins()...)
	}
	return warnings
}

// A pin is a line that protects, unprotects or unloads an asset.
type pin struct {
	asset runtime.Asset
	op    string
	line  int
}

func (h *history) notePin(p pin) {
	if _, known := h.pins[p.asset]; !known && !h.director.EverLoaded(p.asset) {
		h.pins[p.asset] = p
	}
}

// unusedPins warns of those whose asset the whole trace never loads, which is usually a slip in its path.
func (h *history) unusedPins() (warnings []diag.Diagnostic) {
	const mostShown = 5
	unused := slices.DeleteFunc(slices.Collect(maps.Values(h.pins)), func(p pin) bool { return h.director.EverLoaded(p.asset) })
	slices.SortFunc(unused, func(a, b pin) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.asset.Plist+a.asset.Texture, b.asset.Plist+b.asset.Texture))
	})
	var plists, textures []string
	for _, f := range h.files {
		plists, textures = append(plists, f.plists...), append(textures, f.path)
	}
	for _, p := range unused[:min(len(unused), mostShown)] {
		kind, path, loaded := "plist", p.asset.Plist, plists
		if path == "" {
			kind, path, loaded = "texture", p.asset.Texture, textures
		}
		warnings = append(warnings, diag.Warningf(h.result.Trace, p.line, "this %s does nothing, since the trace never loads the %s %q", p.op, kind, path).
			WithFix("%s", spellingFix(path, slices.Values(loaded), "spell it as its load does")))
	}
	if len(unused) > mostShown {
		warnings = append(warnings, diag.Warningf(h.result.Trace, unused[mostShown].line, "from here on, the same goes for %s", plain.Count(len(unused)-mostShown, "more path")))
	}
	return warnings
}
