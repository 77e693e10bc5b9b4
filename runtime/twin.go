package runtime

import "slices"

// shader is a sprite's program. Sprite::setTexture picks it from the sprite's first texture.
type shader uint8

const (
	noShaderYet shader = iota
	plainShader
	twinShader // takes alpha from the twin that was bound last
)

// pickShader is given each of the sprite's textures, and nil if it is emptied.
func (n *Node) pickShader(t *Texture) {
	switch {
	case n.shader != noShaderYet && n.director.version.KeepsFirstShader():
	case t != nil && t.source.HasTwin:
		n.shader = twinShader
	default:
		n.shader = plainShader
	}
}

// readsTwin reports whether the sprite's batch joins a twin to its colours. The
// engine's blur replaces the shader by one that does not. The clean blur has its own way.
func (n *Node) readsTwin() bool { return n.shader == twinShader && n.blur == Blur{} }

// bindLastTwin leaves the twin bound that this frame ends on. The engine's frame
// before did the same if nothing changed, so a picture shows what stays on the screen.
func (d *Director) bindLastTwin(groups ...[]*Node) {
	if !slices.ContainsFunc(d.textures.live, func(t *Texture) bool { return t.source.HasTwin }) {
		return
	}
	for _, group := range slices.Backward(groups) {
		for _, n := range slices.Backward(group) {
			if n.texture.source.HasTwin {
				d.boundTwin = n.texture
				return
			}
		}
	}
}
