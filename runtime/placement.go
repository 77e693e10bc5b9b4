package runtime

import (
	"math"

	"github.com/atlas/atlas/blur"
)

// placement is what a node's ancestors and properties add up to. It is kept
// current as they change, so each texture always knows whether a batch would
// bind it, and a frame that nobody looks at needs no visit.
type placement struct {
	visited bool     // in the scene, and visible like all its ancestors
	inScene bool     // below the newest scene
	world   affine   // valid while visited, if the director has a view
	showing *Texture // what it draws; nil if it is empty, hidden or culled
}

// refresh brings the placement of n and its descendants up to date.
func (n *Node) refresh() {
	above := placement{world: affine{a: 1, d: 1}}
	if n.parent != nil {
		above = n.parent.placement
	} else if n.isScene && n == n.director.Scene() {
		above.inScene, above.visited = true, true
	}
	visited := above.visited && n.visible
	if !visited && !n.visited && above.inScene == n.inScene {
		return
	}
	if n.animation != nil && above.inScene != n.inScene {
		n.animation.setPaused(!above.inScene)
	}
	// Without a view nothing is culled or drawn, so nobody needs to know where nodes are.
	placed := n.director.config.View.X != 0 && n.director.config.View.Y != 0
	affectsChildren := placed || n.inScene != above.inScene || n.visited != visited
	n.inScene, n.visited = above.inScene, visited

	var showing *Texture
	if visited && placed {
		n.world = above.world.times(n.local())
	}
	if visited && n.texture != nil && (!placed || n.custom || n.inView()) {
		showing = n.texture
	}
	n.show(showing)
	for child := n.first; child != nil && affectsChildren; child = child.next {
		child.refresh()
	}
}

func (n *Node) show(t *Texture) {
	if t == n.showing {
		return
	}
	if n.showing != nil {
		n.showing.count(&n.showing.shownBy, -1)
	}
	if n.showing = t; t != nil {
		t.count(&t.shownBy, +1)
	}
}

// local is Node::getNodeToParentTransform.
func (n *Node) local() affine {
	if m := &n.transform; n.transformed {
		return affine{a: m[0], b: m[1], c: m[2], d: m[3], tx: n.position[0], ty: n.position[1]}
	}
	sin, cos := 0.0, 1.0
	if n.rotation != 0 {
		sin, cos = math.Sincos(float64(n.rotation) * (-math.Pi / 180))
	}
	m := affine{
		a: float32(cos) * n.scale[0], c: float32(-sin) * n.scale[1], tx: n.position[0],
		b: float32(sin) * n.scale[0], d: float32(cos) * n.scale[1], ty: n.position[1],
	}
	m.tx, m.ty = m.apply(-n.anchor[0]*n.size[0], -n.anchor[1]*n.size[1])
	return m
}

// inView is Renderer::checkVisibility, which tests the untrimmed box.
func (n *Node) inView() bool {
	view := n.director.config.View
	halfW, halfH := n.stretchedBy(n.size[0]/2, n.size[1]/2)
	x, y := n.world.apply(halfW, halfH)
	if n.blur.IsClean() {
		halo := float32(blur.Reach(n.blur.Radius))
		halfW, halfH = float32(halfW)+halo, float32(halfH)+halo
	}
	reachX := abs(halfW*n.world.a) + abs(halfH*n.world.c)
	reachY := abs(halfW*n.world.b) + abs(halfH*n.world.d)
	return within(x, reachX, float32(view.X)) && within(y, reachY, float32(view.Y))
}

// within tests one axis. The centre goes to clip space and back, as in
// Camera::projectGL, since that rounding decides for a box that touches the edge.
func within(centre, reach, side float32) bool {
	clip := float32(centre*(2/side)) - 1
	projected := float32((clip + 1) * 0.5 * side)
	return projected >= -reach && projected <= -reach+(side+float32(2*reach))
}

func abs(x float32) float32 { return max(x, -x) }

// affine maps (x, y) to (a x + c y + tx, b x + d y + ty).
type affine struct{ a, b, c, d, tx, ty float32 }

// turn leaves the translation out. The conversions round each product, which
// keeps arm64 from fusing it with the sum and drawing other pixels.
func (m *affine) turn(x, y float32) (float32, float32) {
	return float32(m.a*x) + float32(m.c*y), float32(m.b*x) + float32(m.d*y)
}

func (m *affine) apply(x, y float32) (float32, float32) {
	x, y = m.turn(x, y)
	return x + m.tx, y + m.ty
}

func (m *affine) times(inner affine) (product affine) {
	product.a, product.b = m.turn(inner.a, inner.b)
	product.c, product.d = m.turn(inner.c, inner.d)
	product.tx, product.ty = m.apply(inner.tx, inner.ty)
	return product
}
