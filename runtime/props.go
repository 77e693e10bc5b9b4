package runtime

import (
	"encoding/hex"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

// Props are changes to a node, spelled as scene files and traces spell them.
// A nil field leaves its property as it is.
type Props struct {
	Position *Vec       `json:"position,omitempty"` // in the parent, y up, from the bottom left of its untrimmed box
	Anchor   *Vec       `json:"anchor,omitempty"`   // 0 to 1 within the untrimmed box
	Scale    *Vec       `json:"scale,omitempty"`
	Rotation *float32   `json:"rotation,omitempty"` // degrees clockwise
	FlipX    *bool      `json:"flipX,omitempty"`
	FlipY    *bool      `json:"flipY,omitempty"`
	Color    *Color     `json:"color,omitempty"`
	Opacity  *uint8     `json:"opacity,omitempty"`
	Visible  *bool      `json:"visible,omitempty"` // false hides the children too
	Z        *int       `json:"z,omitempty"`       // among siblings; below zero is behind the parent
	GlobalZ  *float32   `json:"globalZ,omitempty"` // in the render queue; not inherited
	Blend    *BlendMode `json:"blend,omitempty"`
	Blur     *Blur      `json:"blur,omitempty"`
}

// Vec is an x and a y.
type Vec [2]float32

// UnmarshalJSON reads exactly two numbers.
func (v *Vec) UnmarshalJSON(data []byte) error {
	pair, ok := plain.JSONPair(data)
	if !ok {
		return diag.Errorf("", 0, "%.40s is not a pair of numbers", data).WithFix("write it like [10, 20]")
	}
	*v = pair
	return nil
}

// Color is a tint.
type Color struct{ R, G, B uint8 }

// MarshalText writes #rrggbb.
func (c Color) MarshalText() ([]byte, error) {
	return hex.AppendEncode([]byte("#"), []byte{c.R, c.G, c.B}), nil
}

// UnmarshalText reads #rrggbb.
func (c *Color) UnmarshalText(text []byte) error {
	rgb, err := hex.DecodeString(strings.TrimPrefix(string(text), "#"))
	if err != nil || len(rgb) != 3 {
		return diag.Errorf("", 0, "%.40q is not a colour", text).WithFix("write it like #ff8800")
	}
	*c = Color{rgb[0], rgb[1], rgb[2]}
	return nil
}

// BlendMode is how a sprite asks to be blended.
type BlendMode string

// The blend modes.
const (
	ModeNormal   BlendMode = "normal" // the function that suits the sprite's texture
	ModeAdditive BlendMode = "additive"
)

// Check returns the error that Set would.
func (p *Props) Check() error {
	if p.Blend != nil && *p.Blend != ModeNormal && *p.Blend != ModeAdditive {
		return diag.Errorf("", 0, "%.40q is not a blend mode", *p.Blend).WithFix("use %s or %s", ModeNormal, ModeAdditive)
	}
	if p.Blur == nil {
		return nil
	}
	if r := p.Blur.Radius; !(r >= 0 && r <= limit.BlurRadius) {
		return diag.Errorf("", 0, "the blur radius is %v", r).WithFix("use 0 to %d", limit.BlurRadius)
	}
	if n := p.Blur.Samples; n < 0 || n > limit.BlurSamples {
		return diag.Errorf("", 0, "the blur has %d samples", n).WithFix("use 1 to %d, or none for the clean blur", limit.BlurSamples)
	}
	return nil
}

// style is the present value of each of a node's Props.
type style struct {
	position, anchor, scale Vec
	rotation, globalZ       float32
	z                       int
	blur                    Blur
	color                   Color
	opacity                 uint8
	flipX, flipY, visible   bool
	blend                   Blend
}

func defaultStyle() style {
	return style{anchor: Vec{0.5, 0.5}, scale: Vec{1, 1}, color: Color{255, 255, 255}, opacity: 255, visible: true}
}

// Set changes the node's properties. Give the node its picture first: as in the
// engine, a new texture resets the blend mode and a frame may bring an anchor.
func (n *Node) Set(p Props) error {
	if p == (Props{}) {
		return nil
	}
	if err := p.Check(); err != nil {
		return err
	}
	assign(&n.position, p.Position)
	assign(&n.anchor, p.Anchor)
	assign(&n.scale, p.Scale)
	assign(&n.rotation, p.Rotation)
	n.mesh.mirror(p.FlipX != nil && *p.FlipX != n.flipX, p.FlipY != nil && *p.FlipY != n.flipY, n.size)
	assign(&n.flipX, p.FlipX)
	assign(&n.flipY, p.FlipY)
	assign(&n.color, p.Color)
	assign(&n.opacity, p.Opacity)
	assign(&n.visible, p.Visible)
	assign(&n.globalZ, p.GlobalZ)
	assign(&n.blur, p.Blur)
	if p.Blend != nil {
		n.setBlend(*p.Blend)
	}
	if p.Z != nil && *p.Z != n.z {
		n.z = *p.Z
		if parent := n.parent; parent != nil { // it arrives anew among its siblings
			parent.unlink(n)
			parent.link(n)
		}
	}
	n.refresh()
	return nil
}

func assign[T any](property, value *T) {
	if value != nil {
		*property = *value
	}
}

func (n *Node) setBlend(mode BlendMode) {
	switch {
	case mode == ModeAdditive:
		n.blend = BlendAdditive
	case n.texture != nil && !n.texture.source.Premultiplied:
		n.blend = BlendStraight
	default:
		n.blend = BlendPremultiplied
	}
}
