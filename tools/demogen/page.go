package main

import (
	"fmt"
	"image"

	"github.com/atlas/atlas/plistfmt"
)

type sprite struct {
	name    string
	art     canvas
	aliases []string
	anchor  *plistfmt.Point
	hull    []image.Point // the corners of a convex mesh
}

// gap is the space between frames, as most packers leave it.
const gap = 2

// arrange lays sprites out in rows. It is loose on purpose: the demo stands
// for the atlases that teams inherit, and owes nothing to the packer that it shows off.
func arrange(sprites []sprite, size image.Point, mayRotate bool) (*image.NRGBA, []plistfmt.Frame, error) {
	page := image.NewNRGBA(image.Rectangle{Max: size})
	var frames []plistfmt.Frame
	at, rowHeight := image.Pt(gap, gap), 0
	for i, s := range sprites {
		trim := visible(s.art.NRGBA)
		rotated := mayRotate && i%3 == 2
		side := trim.Size()
		if rotated {
			side = image.Pt(side.Y, side.X)
		}
		if at.X+side.X+gap > size.X {
			at, rowHeight = image.Pt(gap, at.Y+rowHeight+gap), 0
		}
		if at.Y+side.Y+gap > size.Y {
			return nil, nil, fmt.Errorf("%s does not fit its page", s.name)
		}
		frames = append(frames, place(page, s, trim, at, rotated))
		at.X, rowHeight = at.X+side.X+gap, max(rowHeight, side.Y)
	}
	return page, frames, nil
}

func place(page *image.NRGBA, s sprite, trim image.Rectangle, at image.Point, rotated bool) plistfmt.Frame {
	// onPage takes a corner between pixels of the art to one of the page.
	onPage := func(p image.Point) image.Point {
		if rotated {
			return at.Add(image.Pt(trim.Max.Y-p.Y, p.X-trim.Min.X))
		}
		return at.Add(p.Sub(trim.Min))
	}
	for y := trim.Min.Y; y < trim.Max.Y; y++ {
		for x := trim.Min.X; x < trim.Max.X; x++ {
			pixel := image.Rectangle{onPage(image.Pt(x, y)), onPage(image.Pt(x+1, y+1))}.Canon().Min
			page.SetNRGBA(pixel.X, pixel.Y, s.art.NRGBAAt(x, y))
		}
	}
	frame := plistfmt.Frame{
		Name: s.name, Rotated: rotated, Aliases: s.aliases, Anchor: s.anchor,
		Rect:       plistfmt.Rect{X: float32(at.X), Y: float32(at.Y), W: float32(trim.Dx()), H: float32(trim.Dy())},
		SourceSize: plistfmt.Size{W: float32(s.art.Rect.Dx()), H: float32(s.art.Rect.Dy())},
	}
	frame.SetTrimOrigin(plistfmt.Point{X: float32(trim.Min.X), Y: float32(trim.Min.Y)})
	if s.hull != nil {
		frame.Polygon = &plistfmt.Polygon{Vertices: s.hull}
	}
	for i, corner := range s.hull {
		frame.Polygon.UVs = append(frame.Polygon.UVs, onPage(corner))
		if i >= 2 {
			frame.Polygon.Triangles = append(frame.Polygon.Triangles, 0, uint16(i-1), uint16(i))
		}
	}
	return frame
}

func visible(art *image.NRGBA) (bounds image.Rectangle) {
	for y := range art.Rect.Dy() {
		for x := range art.Rect.Dx() {
			if art.NRGBAAt(x, y).A > 0 {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}
