package runtime

import (
	"image"
	"image/color"

	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// sprite is a node's picture. It holds both its texture and its last frame.
type sprite struct {
	texture *Texture
	frame   *spriteFrame
	mesh    *mesh    // nil until it shows a polygon frame
	slicing *slicing // nil unless it is a nine-slice
	size    Vec      // untrimmed
	whole   bool     // it shows the whole texture, though it may still hold a frame
	cropped bool     // it shows its shape's rect
	shader  shader
}

// SetFrame shows a cached frame, by name or alias. After a *MissError nothing has changed.
func (n *Node) SetFrame(name string) error {
	f, err := n.director.lookUp(name)
	if err != nil {
		return err
	}
	n.animation.interrupt()
	n.pictureLine = n.director.line
	n.showFrame(f)
	return nil
}

// SetImage shows a whole texture file, loading it if it is not cached. As in
// the engine, the node goes on holding its last frame, and so that frame's atlas.
func (n *Node) SetImage(path string) error {
	t, err := n.director.addImage(n.director.textureFile(path), "")
	if err == nil {
		n.showTexture(t)
	}
	return err
}

// SetBlank gives the node a texture of its own, outside the cache, such as a
// label's. It draws nothing visible. A zero format is RGBA8888.
func (n *Node) SetBlank(width, height int, format texture.PixelFormat) error {
	source, upload, err := blankTexture(width, height, format)
	if err == nil {
		source.Name = n.name
		n.showTexture(n.director.newTexture(nil, source, upload))
	}
	return err
}

// ClearPicture lets go of the node's texture and frame. On a new node it stands for
// Sprite::create(), which picks the shader that reads no alpha twin.
func (n *Node) ClearPicture() {
	n.animation.interrupt()
	n.size = Vec{}
	n.setPicture(nil, nil, false)
}

func (n *Node) showFrame(f *spriteFrame) {
	n.size = Vec{f.def.SourceSize.W, f.def.SourceSize.H}
	if anchor := f.def.Anchor; anchor != nil {
		n.anchor = Vec{anchor.X, anchor.Y}
	}
	n.takeMesh(f)
	n.setPicture(f.texture, f, false)
}

func (n *Node) showTexture(t *Texture) {
	n.animation.interrupt()
	n.pictureLine = n.director.line
	n.size = Vec{float32(t.source.Width), float32(t.source.Height)}
	n.setPicture(t, n.frame, true)
}

// setPicture takes the new references before it gives up the old ones.
func (n *Node) setPicture(t *Texture, f *spriteFrame, whole bool) {
	old := n.sprite
	n.texture, n.frame, n.whole, n.cropped, n.slicing = t, f, whole, false, nil
	n.pickShader(t)
	n.countOn(+1)
	if f != nil {
		f.retain()
	}
	if t != old.texture {
		n.setBlend(ModeNormal)
	}
	n.refresh()
	if old.frame != nil {
		old.frame.release()
	}
	old.countOn(-1)
}

func (s *sprite) countOn(delta int) {
	if t := s.texture; t != nil {
		if s.whole {
			t.wholeSprites += delta
		}
		t.count(&t.sprites, delta)
	}
}

// region is the part of its texture that a sprite shows.
type region struct {
	rect      plistfmt.Rect
	rotated   bool
	offset    plistfmt.Point
	untrimmed plistfmt.Size
}

func (n *Node) region() region {
	size := plistfmt.Size{W: n.size[0], H: n.size[1]}
	switch {
	case n.slicing != nil:
		return n.slicing.region
	case n.cropped:
		return region{rect: plistfmt.Rect{X: n.rect[0], Y: n.rect[1], W: size.W, H: size.H}, untrimmed: size}
	case n.whole:
		return region{rect: plistfmt.Rect{W: size.W, H: size.H}, untrimmed: size}
	}
	def := n.frame.def
	return region{def.Rect, def.Rotated, def.Offset, size}
}

func (n *Node) sliced() bool { return n.slicing != nil && !n.slicing.stretches() }

// bufferCost is what the sprite takes from the vertex buffer. The engine's
// loader counts a mesh's coordinates, so it takes twice its real vertices.
func (n *Node) bufferCost() (vertices, indices int) {
	switch polygon := n.polygon(); {
	case polygon != nil:
		return 2 * len(polygon.Vertices), len(polygon.Triangles)
	case n.sliced():
		return sliceVertices, sliceIndices
	}
	return 4, 6
}

func (n *Node) appendTriangles(vertices []Vertex, indices []uint16) ([]Vertex, []uint16) {
	switch {
	case n.polygon() != nil:
		return n.appendMesh(vertices, indices)
	case n.sliced():
		return n.appendSlices(vertices, indices)
	}
	base := uint16(len(vertices))
	vertices = append(vertices, Vertex{}, Vertex{}, Vertex{}, Vertex{})
	n.fillQuad((*[4]Vertex)(vertices[len(vertices)-4:]))
	return vertices, append(indices, base, base+1, base+2, base+3, base+2, base+1)
}

// fillQuad is Sprite::setVertexCoords and setTextureCoords. The corners are
// top left, bottom left, top right, bottom right.
func (n *Node) fillQuad(quad *[4]Vertex) {
	shown := n.region()
	rect, rotated, offset := shown.rect, shown.rotated, shown.offset
	pageW, pageH := float32(n.texture.source.Width), float32(n.texture.source.Height)
	// The texture coordinate at each side of the upright picture: u across and
	// v down, or the other way about if it lies rotated.
	var left, right, top, bottom float32
	if rotated {
		left, right, top, bottom = rect.Y/pageH, (rect.Y+rect.W)/pageH, (rect.X+rect.H)/pageW, rect.X/pageW
	} else {
		left, right, top, bottom = rect.X/pageW, (rect.X+rect.W)/pageW, rect.Y/pageH, (rect.Y+rect.H)/pageH
	}
	if n.flipX {
		offset.X, left, right = -offset.X, right, left
	}
	if n.flipY {
		offset.Y, top, bottom = -offset.Y, bottom, top
	}
	stretchX, stretchY := stretchFactor(n.size[0], shown.untrimmed.W), stretchFactor(n.size[1], shown.untrimmed.H)
	x, y := offset.X+float32((shown.untrimmed.W-rect.W)/2), offset.Y+float32((shown.untrimmed.H-rect.H)/2)
	x, y, rect.W, rect.H = float32(x*stretchX), float32(y*stretchY), float32(rect.W*stretchX), float32(rect.H*stretchY)
	tint := n.tint()
	place := func(v *Vertex, x, y, across, down float32) {
		v.X, v.Y = n.world.apply(n.stretchedBy(x, y))
		v.U, v.V, v.Color = across, down, tint
		if rotated {
			v.U, v.V = down, across
		}
	}
	place(&quad[0], x, y+rect.H, left, top)
	place(&quad[1], x, y, left, bottom)
	place(&quad[2], x+rect.W, y+rect.H, right, top)
	place(&quad[3], x+rect.W, y, right, bottom)
}

// stretchFactor is Sprite::updateStretchFactor. It makes 0 of 0/0, so an untrimmed side of 0 collapses the quad.
func stretchFactor(size, untrimmed float32) float32 {
	switch untrimmed {
	case 0:
		return 0
	case size:
		return 1 // as for nearly all sprites, so spare them the division
	}
	return size / untrimmed
}

// tint is Sprite::updateColor.
func (n *Node) tint() color.RGBA {
	c := color.RGBA{n.color.R, n.color.G, n.color.B, n.opacity}
	if n.opacity < 255 && n.texture.source.Premultiplied {
		share := float32(n.opacity) / 255
		c.R, c.G, c.B = uint8(float32(c.R)*share), uint8(float32(c.G)*share), uint8(float32(c.B)*share)
	}
	return c
}

func (n *Node) report() SpriteReport {
	r := SpriteReport{Node: n, Texture: n.texture.Path(), Rect: image.Rect(0, 0, n.texture.source.Width, n.texture.source.Height)}
	if !n.whole {
		r.Frame, r.Rect, r.Rotated = n.frame.def.Name, n.frame.def.Footprint(), n.frame.def.Rotated
	}
	if n.polygon() != nil && n.meshIsStale() {
		r.StaleMesh = n.mesh.frame.def.Name
	}
	var quad [4]Vertex
	n.fillQuad(&quad)
	for i, corner := range [4]int{0, 2, 3, 1} {
		r.Corners[i] = Vec{quad[corner].X, quad[corner].Y}
	}
	return r
}
