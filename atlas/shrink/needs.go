package shrink

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// needs is all that the rest of the game means for one texture. It is stored,
// so that a run in which no file has changed need not read the game.
type needs struct {
	// Plists are the atlases that may be loaded with it, and Requests their values of metadata.pixelFormat.
	Plists   []string `json:"plists,omitempty"`
	Requests []string `json:"requests,omitempty"`
	// OwnPlist is the name in the tree of its only plist, if that has no other texture and so may be rewritten.
	OwnPlist string `json:"ownPlist,omitempty"`
	MayMove  bool   `json:"mayMove,omitempty"` // its frames

	AsItIs  string `json:"asItIs,omitempty"`  // why nothing may change
	Markers string `json:"markers,omitempty"` // the nine-patch for which it must decode to RGBA8888

	Whole        bool `json:"whole,omitempty"` // more than its frames is drawn
	Uncompressed bool `json:"uncompressed,omitempty"`
	OwnAlpha     bool `json:"ownAlpha,omitempty"` // a node may draw it that no change to Sprite makes read a twin
	Tiles        bool `json:"tiles,omitempty"`
	// NineSlices lists the frames that are used so, and "" for the image itself.
	NineSlices []string `json:"nineSlices,omitempty"`
}

// findNeeds reads the game, and returns the needs of each texture by its name in the tree.
func (r *run) findNeeds(textures []string) map[string]needs {
	names := map[string][]string{} // by real path
	for _, file := range r.tree {
		names[file.Real] = append(names[file.Real], file.Name)
	}
	// A file with a second name may be paired otherwise under that one.
	onlyName := func(path string) string {
		if all := names[files.Real(path)]; len(all) == 1 {
			return all[0]
		}
		return ""
	}
	all := map[string]needs{}
	for i, n := range parallel.Map(textures, func(name string) needs { return r.needsOf(r.input(name), onlyName) }) {
		all[textures[i]] = n
	}
	return all
}

func (r *run) needsOf(file string, onlyName func(path string) string) needs {
	x := r.repacker().Index
	n := needs{Plists: x.Plists(file)}
	n.addUses(file, x.OfTexture(file))
	if files.Exists(file + texture.TwinSuffix) {
		n.AsItIs = "it has an alpha twin already"
	}
	n.addMarkers(r.game.Engine.Version, path.Base(file))
	for _, plist := range n.Plists {
		a, err := r.game.Open(plist)
		if err != nil {
			continue // the index has just read it
		}
		n.Requests = append(n.Requests, a.Sheet.Metadata.PixelFormat)
		for _, frame := range a.Sheet.Frames {
			n.addMarkers(r.game.Engine.Version, frame.Name)
			if slices.ContainsFunc(x.OfFrame(frame.Name), func(use game.Use) bool { return use.As == game.AsNineSlice }) {
				n.NineSlices = append(n.NineSlices, frame.Name)
			}
		}
		if len(n.Plists) == 1 && a.TextureErr == nil && files.Same(a.TexturePath, file) && onlyName(file) != "" && len(x.OtherTextures(a)) == 0 {
			n.OwnPlist = onlyName(plist)
			n.MayMove = n.OwnPlist != "" && r.repacker().MayMove(a)
		}
	}
	return n
}

func (n *needs) addUses(file string, uses game.Uses) {
	if use, ok := uses.Needing(game.NeedsPixels); ok {
		n.AsItIs = plain.Place(use.From, use.Line) + " reads its pixels"
	} else if use, ok := uses.Needing(game.NeedsFile); ok && files.Same(use.From, file) {
		n.AsItIs = "it is named like an icon or a launch image, which the system opens"
	} else if ok {
		n.AsItIs = fmt.Sprintf("%s has it opened by something other than the engine", plain.Place(use.From, use.Line))
	}
	for _, use := range uses {
		direct := use.Kind != game.KindFrame
		n.Whole = n.Whole || direct && use.Needs&game.NeedsLayout != 0
		n.Uncompressed = n.Uncompressed || use.Needs&game.NeedsUncompressed != 0
		n.Tiles = n.Tiles || use.As == game.AsTileMap                             // the fast kind of map reads no twin
		unknown := direct && use.As == game.AsCode && use.Certainty != game.Built // it may become a stencil or a particle
		n.OwnAlpha = n.OwnAlpha || unknown || use.Needs&(game.NeedsOwnAlpha|game.NeedsOwnShader) != 0 || n.Tiles || use.As == game.AsSkeleton
		if direct && use.As == game.AsNineSlice && len(n.NineSlices) == 0 {
			n.NineSlices = []string{""}
		}
	}
}

func (n *needs) addMarkers(v texture.Version, name string) {
	if v.Plists().NinePatch && strings.HasSuffix(name, ".9.png") {
		n.Markers = name
	}
}
