package diff

import (
	"image"
	"slices"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

const (
	mostCards  = 40  // a reviewer looks at no more, and they stay within the height that viewers open
	panelSide  = 320 // a frame is scaled to fit within this,
	mostZoom   = 4   // but magnified no more than this
	margin     = 12
	sheetWidth = 3*panelSide + 4*margin
)

var kindColours = map[Kind]picture.Colour{Removed: picture.Alarm, Renamed: picture.Accent, Changed: picture.Warm, Added: picture.Fresh}

// Picture draws each difference as a card: the frame before, after, and where the two differ.
func (r *Report) Picture() (*image.NRGBA, error) {
	c, all := r.comparer, r.Entries()
	entries := fairShare(all, mostCards)
	pairs := make([]pair, len(entries))
	for i, e := range entries {
		pairs[i] = e.pair
	}
	cards := make([]*image.NRGBA, len(entries))
	err := c.redraw("drawing", pairs, func(i int, before, after *atlas.Drawing) {
		e := entries[i]
		name := strings.TrimPrefix(e.Place+": "+e.Name, ": ")
		cards[i] = stack(heading(string(e.Kind)+" "+name, kindColours[e.Kind]), heading(e.Detail, picture.Faint), c.panels(e, before, after))
	})
	if err != nil {
		return nil, err
	}
	rows := append([]*image.NRGBA{heading(r.Summary()+" "+r.Memory.String(), picture.Ink)}, flow(cards)...)
	if more := len(all) - len(entries); more > 0 {
		rows = append(rows, heading("and "+plain.Number(more)+" more", picture.Faint))
	}
	return stack(rows...), nil
}

// fairShare picks up to n entries, evenly among the kinds, so that a flood of one hides no other.
func fairShare(entries []Entry, n int) (picked []Entry) {
	for quota := 1; quota <= n; quota++ {
		var share []Entry
		seen := map[Kind]int{}
		for _, e := range entries {
			if seen[e.Kind]++; seen[e.Kind] <= quota {
				share = append(share, e)
			}
		}
		if len(share) <= n {
			picked = share
		}
	}
	return picked
}

func (c *comparer) panels(e Entry, before, after *atlas.Drawing) *image.NRGBA {
	view := viewOf(before, after)
	var (
		panels []picture.Panel
		frames []plistfmt.Frame
	)
	for _, side := range []struct {
		caption string
		drawing *atlas.Drawing
	}{{"before", before}, {"after", after}} {
		if side.drawing != nil {
			panels = append(panels, picture.Panel{Caption: side.caption, Image: render(side.drawing, view)})
			frames = append(frames, side.drawing.Frame)
		}
	}
	var differing image.Rectangle
	if e.Kind == Changed {
		d := picture.Compare(panels[0].Image, panels[1].Image, picture.Visible, c.Tolerance)
		panels, differing = append(panels, picture.Panel{Caption: "difference", Image: d.Picture}), d.Bounds
	}
	scale := fit(view.Size())
	for i, p := range panels {
		panels[i].Image = scale.image(p.Image)
	}
	if !differing.Empty() { // a single pixel is easily missed, or lost in shrinking
		around := image.Rectangle{scale.point(differing.Min), scale.point(differing.Max)}.Inset(-3)
		picture.Outline(panels[2].Image, around.Intersect(panels[2].Image.Rect), picture.Accent)
	}
	for i, f := range frames {
		annotate(panels[i].Image, f, func(p image.Point) image.Point { return scale.point(p.Sub(view.Min)) })
	}
	return picture.SideBySide(panels...)
}

// viewOf returns the part of the untrimmed pictures to show: all of them,
// unless their empty margins would shrink the art.
func viewOf(drawings ...*atlas.Drawing) image.Rectangle {
	var whole, art image.Rectangle
	most := image.Pt(panelSide, panelSide)
	for _, d := range drawings {
		if d != nil {
			art = art.Union(d.Trimmed().Frame.Trim())
			most = most.Add(d.Pixels.Rect.Size())
			whole = whole.Union(art).Union(image.Rectangle{Max: d.Frame.SourceSize.Pixels()})
		}
	}
	if max(whole.Dx(), whole.Dy()) > panelSide {
		whole = art
	}
	// Absurd offsets can put two small pictures any distance apart.
	whole.Max = whole.Min.Add(image.Pt(min(max(whole.Dx(), 1), most.X), min(max(whole.Dy(), 1), most.Y)))
	return whole
}

func render(d *atlas.Drawing, view image.Rectangle) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: view.Size()})
	raster.Paste(img, atlas.AsDrawn(d.Frame).Trim().Min.Sub(view.Min), d.Pixels)
	if d.Premultiplied {
		texture.Unpremultiply(img)
	}
	return img
}

// annotate draws what pixels do not show: a frame's untrimmed size, its mesh and its anchor.
func annotate(dst *image.NRGBA, f plistfmt.Frame, place func(image.Point) image.Point) {
	picture.Outline(dst, image.Rectangle{place(image.Point{}), place(f.SourceSize.Pixels())}, picture.Plate)
	if mesh := f.Polygon; mesh != nil && mesh.Valid() {
		for triangle := range slices.Chunk(mesh.Triangles, 3) {
			for i, corner := range triangle {
				picture.Line(dst, place(mesh.Vertices[corner]), place(mesh.Vertices[triangle[(i+1)%3]]), picture.Fresh)
			}
		}
	}
	if f.Anchor != nil {
		at := place(plistfmt.Size{W: f.Anchor.X * f.SourceSize.W, H: (1 - f.Anchor.Y) * f.SourceSize.H}.Pixels())
		picture.Fill(dst, image.Rect(-6, -1, 6, 1).Add(at), picture.Accent)
		picture.Fill(dst, image.Rect(-1, -6, 1, 6).Add(at), picture.Accent)
	}
}

// A ratio is a scale.
type ratio struct{ to, from int }

func fit(size image.Point) ratio {
	longest := max(size.X, size.Y)
	if longest > panelSide {
		return ratio{panelSide, longest}
	}
	return ratio{min(max(panelSide*2/3/longest, 1), mostZoom), 1}
}

func (r ratio) point(p image.Point) image.Point { return p.Mul(r.to).Div(r.from) }

func (r ratio) image(img *image.NRGBA) *image.NRGBA {
	size := r.point(img.Rect.Size())
	return imaging.Resize(img, max(size.X, 1), max(size.Y, 1), imaging.Box)
}

func heading(text string, colour picture.Colour) *image.NRGBA {
	text = picture.Shorten(text, sheetWidth-2*margin)
	img := picture.New(image.Pt(picture.LabelWidth(text)+2*margin, picture.LineHeight), picture.Paper)
	picture.Label(img, image.Pt(margin, 0), text, colour)
	return img
}

// flow sets cards in rows, as words are set in lines.
func flow(cards []*image.NRGBA) (rows []*image.NRGBA) {
	for len(cards) > 0 {
		n, width := 1, cards[0].Rect.Dx()
		for ; n < len(cards) && width+cards[n].Rect.Dx() <= sheetWidth; n++ {
			width += cards[n].Rect.Dx()
		}
		rows = append(rows, join(cards[:n], image.Point{}, func(size image.Point) image.Point { return image.Pt(size.X, 0) }))
		cards = cards[n:]
	}
	return rows
}

func stack(parts ...*image.NRGBA) *image.NRGBA {
	return join(parts, image.Pt(0, margin), func(size image.Point) image.Point { return image.Pt(0, size.Y) })
}

// join lays pictures one after another, from a starting point, each a step from the last.
func join(parts []*image.NRGBA, at image.Point, step func(size image.Point) image.Point) *image.NRGBA {
	places, bounds := make([]image.Point, len(parts)), image.Rectangle{}
	for i, part := range parts {
		places[i], bounds = at, bounds.Union(part.Rect.Add(at))
		at = at.Add(step(part.Rect.Size()))
	}
	img := picture.New(bounds.Max, picture.Paper)
	for i, part := range parts {
		raster.Paste(img, places[i], part)
	}
	return img
}
