package runtime

import "github.com/atlas/atlas/plistfmt"

// mesh is a sprite's copy of a polygon frame's triangles. A later frame without a
// polygon does not replace it: Sprite::setSpriteFrame never leaves polygon mode.
type mesh struct {
	frame *spriteFrame // that brought it
	// shift moves the vertices after a flip has negated them. Each flip
	// mirrors them across the size that the sprite has at that time.
	shift Vec
}

// takeMesh is what showing a frame does to the mesh.
func (n *Node) takeMesh(f *spriteFrame) {
	if f.def.Polygon == nil {
		return
	}
	if n.mesh == nil {
		n.mesh = new(mesh)
	}
	*n.mesh = mesh{frame: f}
	n.mesh.mirror(n.flipX, n.flipY, Vec{f.def.SourceSize.W, f.def.SourceSize.H})
}

func (m *mesh) mirror(x, y bool, size Vec) {
	for axis, flips := range [2]bool{x, y} {
		if flips && m != nil {
			m.shift[axis] = size[axis] - m.shift[axis]
		}
	}
}

// polygon returns what the sprite draws in place of its quad, or nil.
func (n *Node) polygon() *plistfmt.Polygon {
	if n.mesh == nil || n.cropped || n.meshIsStale() && !n.director.version.Plists().KeepsMesh {
		return nil
	}
	return n.mesh.frame.def.Polygon
}

func (n *Node) meshIsStale() bool { return n.mesh.frame != n.frame || n.whole }

func (n *Node) appendMesh(vertices []Vertex, indices []uint16) ([]Vertex, []uint16) {
	f, base := n.mesh.frame, uint16(len(vertices))
	polygon, tint, page := f.def.Polygon, n.tint(), f.plist.sheet.meshScale(f.texture.source)
	for i, corner := range polygon.Vertices {
		x, y := float32(corner.X), f.def.SourceSize.H-float32(corner.Y)
		if n.flipX {
			x = -x
		}
		if n.flipY {
			y = -y
		}
		x, y = n.world.apply(x+n.mesh.shift[0], y+n.mesh.shift[1])
		vertices = append(vertices, Vertex{x, y, float32(polygon.UVs[i].X) / page.W, float32(polygon.UVs[i].Y) / page.H, tint})
	}
	for _, index := range polygon.Triangles {
		indices = append(indices, base+index)
	}
	return vertices, indices
}
