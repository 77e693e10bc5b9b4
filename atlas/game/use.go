package game

import "github.com/atlas/atlas/texture"

// A Use is a place where one file names a frame or another file.
type Use struct {
	From string // the file that names it
	Line int    // from 1; 0 in a binary file

	Kind      Kind
	Name      string // as written; in a pattern, * is any text and # any number
	As        Role
	Certainty Certainty
	Needs     Need

	// Found is the file that Name leads to, or the plist that holds the frame. Of
	// several it is the likeliest: see [Index.Targets]. It is empty if there is none.
	Found string
	// Misspelt means that Name differs from Found in case, slashes or Unicode form.
	Misspelt bool

	// With is what the use is paired with, as written: the plist in which a UI file
	// expects a frame, or the texture that is passed along with a plist.
	With string
	// WithFound is the file that With leads to. It is empty if there is none.
	WithFound string

	beside bool // the name starts at the folder of From, and not at the search paths
}

// Kind is what a use names.
type Kind uint8

// The kinds of thing that can be named.
const (
	KindFrame Kind = iota
	KindTexture
	KindPlist
	KindFile // a font, a map, a UI file or the like

	kindAny // what a string in code or data is, until it is resolved
)

func kindOfFile(name string) Kind {
	switch {
	case IsPlist(name):
		return KindPlist
	case texture.HasExtension(name):
		return KindTexture
	}
	return KindFile
}

func (k Kind) String() string { return [...]string{"frame", "texture", "plist", "file"}[k] }

// Role is what the engine makes of a use.
type Role uint8

// The roles.
const (
	AsCode Role = iota // code or data names it, and nothing more is known
	AsSprite
	AsButton
	AsBar // a loading bar, a slider's bar or a progress timer
	AsNineSlice
	AsParticles
	AsFont
	AsTileMap
	AsSkeleton
	AsArmature
	AsAnimation
	AsAtlas   // a plist is loaded for its frames, or a texture for a plist
	AsUI      // a UI file is loaded, by code or by another
	AsStencil // of a ClippingNode
)

func (r Role) String() string {
	return [...]string{
		"code", "sprite", "button", "bar", "nine-slice", "particles", "font", "tile-map", "skeleton", "armature", "animation", "atlas", "ui", "stencil",
	}[r]
}

// Certainty says how sure it is that the game loads what a use names.
type Certainty uint8

// The certainties. Only a certain use can be missing: others that lead nowhere are dropped.
const (
	Certain  Certainty = iota // the engine's loader reads it there, or it is the argument of a known call
	Built                     // the name is put together as the game runs, so it is a pattern
	Possible                  // a literal elsewhere in code or data
)

func (c Certainty) String() string { return [...]string{"certain", "pattern", "possible"}[c] }

// Need is a set of things that a use depends on, beyond how a frame looks.
type Need uint16

// The needs.
const (
	// NeedsLayout means that the use addresses a texture by coordinates, or draws all of it.
	NeedsLayout Need = 1 << iota
	// NeedsShape means that a frame's trim, rotation and quad matter: it is a bar, a timer or a nine-slice, or code crops it.
	NeedsShape
	// NeedsOwnAlpha means that the node has a shader of its own, which reads no alpha twin.
	NeedsOwnAlpha
	// NeedsNewShader means that the node starts empty, so it reads a twin only if it picks its shader anew with each texture.
	NeedsNewShader
	// NeedsOwnShader means that code chooses the node's shader, or keeps it for another texture. Whether it reads a twin is not known.
	NeedsOwnShader
	// NeedsPixels means that code reads the image's pixels, as for a hit test or an AutoPolygon.
	NeedsPixels
	// NeedsUncompressed means that code makes mip levels from the texture.
	NeedsUncompressed
	// NeedsFile means that something other than the engine opens the file: the system, or a web view.
	NeedsFile
	// NeedsQuad means that a widget, or a sprite that code resizes, stretches the frame, which a polygon ignores.
	NeedsQuad
	// NeedsOwnMesh means that code gives the frame to a sprite, which keeps its last mesh if the frame has none.
	NeedsOwnMesh
)

// UnmetByTwin returns the needs that an alpha twin does not meet on an engine.
func UnmetByTwin(v texture.Version) Need {
	if v.KeepsFirstShader() {
		return NeedsOwnAlpha | NeedsNewShader
	}
	return NeedsOwnAlpha
}

// IgnoresTwin reports whether the use would draw an ETC1 texture without its alpha twin, on an engine that has twins.
func (use Use) IgnoresTwin(v texture.Version) bool {
	return use.Needs&UnmetByTwin(v) != 0
}

// Uses is a list of uses, by file and line.
type Uses []Use

// Needing returns a use that has any of the needs, and the most certain if there are several.
func (uses Uses) Needing(needs Need) (found Use, ok bool) {
	for _, use := range uses {
		if use.Needs&needs != 0 && (!ok || use.Certainty < found.Certainty) {
			found, ok = use, true
		}
	}
	return found, ok
}

// Where returns the uses that keep accepts.
func (uses Uses) Where(keep func(Use) bool) (kept Uses) {
	for _, use := range uses {
		if keep(use) {
			kept = append(kept, use)
		}
	}
	return kept
}
