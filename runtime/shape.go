package runtime

// Shape is what a recorder saw of a node that Props cannot say. A nil field leaves its property as it is.
type Shape struct {
	// Transform is the a, b, c and d of the node's matrix. It takes the place of the scale,
	// the rotation and the anchor, so the position is that of the node's bottom left corner.
	Transform *[4]float32 `json:"transform,omitempty"`
	// Rect is the x, y, width and height of the texels that the node shows, until it gets a new picture.
	Rect *[4]float32 `json:"rect,omitempty"`
	// Stretch scales the picture, and not the children.
	Stretch *Vec `json:"stretch,omitempty"`
	// Material stands for a shader or a blend function. Sprites that differ in it do not share a batch.
	Material *int `json:"material,omitempty"`
	// Custom says that the node draws in a way of its own. It uses its texture, but is left out of the picture.
	Custom *bool `json:"custom,omitempty"`
}

// shape is the present value of each of a node's Shape.
type shape struct {
	transform, rect                [4]float32
	stretch                        Vec
	material                       int
	transformed, stretched, custom bool
}

// plainShape is shared by the nodes that were never reshaped, and never changes.
var plainShape shape

// Reshape changes the node's shape. Give the node its picture first.
func (n *Node) Reshape(s Shape) {
	if s == (Shape{}) {
		return
	}
	if n.shape == &plainShape {
		n.shape = new(shape)
	}
	assign(&n.transform, s.Transform)
	assign(&n.rect, s.Rect)
	assign(&n.stretch, s.Stretch)
	assign(&n.material, s.Material)
	assign(&n.custom, s.Custom)
	n.transformed = n.transformed || s.Transform != nil
	n.stretched = n.stretched || s.Stretch != nil
	if s.Rect != nil {
		n.cropped, n.size = true, Vec{n.rect[2], n.rect[3]}
	}
	n.refresh()
}

// stretchedBy returns a point of the picture in the node's own space.
func (s *shape) stretchedBy(x, y float32) (float32, float32) {
	if !s.stretched {
		return x, y
	}
	return x * s.stretch[0], y * s.stretch[1]
}
