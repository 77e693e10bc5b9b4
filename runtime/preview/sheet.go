package preview

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

// sheet shows frames in rows, upright and untrimmed. With labels it is a contact sheet.
type sheet struct {
	still
	set     *atlasSet
	frames  []chosenFrame
	scale   float32 // zero lets a contact sheet shrink its largest frames
	labels  bool
	caption string
}

func newSheet(set *atlasSet, chosen []chosenFrame, o Options) (*sheet, error) {
	if len(chosen) > limit.SheetFrames {
		return nil, diag.Errorf(o.Path, 0, "%s are past the limit of %s in one picture", plain.Count(len(chosen), "frame"), plain.Number(limit.SheetFrames)).
			WithFix("choose some with a glob, or see them all on their page").WithOption("page")
	}
	if len(o.Names) == 0 {
		sortByHeight(chosen)
	}
	return &sheet{set: set, frames: chosen, scale: o.Scale, labels: o.Labels, caption: set.caption(len(chosen), o.Game.Engine)}, nil
}

// family is what the frames of one animation have in common.
func family(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, name)
}

// sortByHeight keeps icons out of the rows of backgrounds. It moves whole
// families, and only by powers of two, so that names stay easy to find.
func sortByHeight(frames []chosenFrame) {
	heights, firsts, families := map[string]int{}, map[string]int{}, map[string]string{}
	for i, f := range slices.Backward(frames) {
		name := family(f.name)
		families[f.name], firsts[name] = name, i
		heights[name] = max(heights[name], bits.Len(uint(max(extent(f.Frame, runtime.Blur{}).Dy(), 48)-1)))
	}
	slices.SortStableFunc(frames, func(a, b chosenFrame) int {
		x, y := families[a.name], families[b.name]
		return cmp.Or(cmp.Compare(heights[x], heights[y]), cmp.Compare(firsts[x], firsts[y]))
	})
}

// cell is a frame's place on a sheet.
type cell struct {
	chosenFrame
	extent image.Rectangle // of the frame, at full size
	scale  float32
	art    image.Rectangle // in the picture
	left   int             // of the cell, which the art is centred in
	width  int
	name   []string // the lines of the label
	notes  []string
}

func (c *cell) labelHeight() int {
	if len(c.name) == 0 {
		return 0
	}
	return 4 + picture.LineHeight*(len(c.name)+len(c.notes))
}

func (s *sheet) layOut(blur runtime.Blur) (cells []cell, size image.Point) {
	cells = make([]cell, len(s.frames))
	for i, f := range s.frames {
		cells[i] = cell{chosenFrame: f, extent: extent(f.Frame, blur), scale: cmp.Or(s.scale, 1)}
	}
	if s.labels && s.scale == 0 {
		shrinkLargest(cells)
	}
	for i := range cells {
		c := &cells[i]
		c.art = transform(c.extent, c.scale, 0, 0)
		c.width = c.art.Dx()
	}
	if s.labels {
		const manyCells = 1000
		for i := range cells {
			cells[i].label(len(cells) > manyCells)
		}
		alignFamilies(cells)
	}
	return cells, s.arrange(cells)
}

func (s *sheet) prepare(_ int, blur runtime.Blur) (setup, error) {
	cells, size := s.layOut(blur)
	nodes := make([]*scene.Node, len(cells))
	for i := range cells {
		nodes[i] = cells[i].node(size.Y)
	}
	p, err := s.set.show(size, nodes...)
	if s.labels {
		p.annotate = func(sprites *image.NRGBA, behind backdrop) *image.NRGBA {
			s.annotate(sprites, cells, behind)
			return sprites
		}
	}
	return p, err
}

// shrinkLargest halves the largest frames until the sheet is of a size that viewers open.
func shrinkLargest(cells []cell) {
	const mostPixels, largestSide, smallestSide = 24 << 20, 4096, 64
	for side := float32(largestSide); side >= smallestSide; side /= 2 {
		pixels := 0
		for i := range cells {
			c := &cells[i]
			for float32(max(c.extent.Dx(), c.extent.Dy()))*c.scale > side {
				c.scale /= 2
			}
			art := transform(c.extent, c.scale, 0, 0)
			pixels += art.Dx() * art.Dy()
		}
		if pixels <= mostPixels {
			return
		}
	}
}

// label words the cell's label, and widens the cell to hold it. A brief one is narrower and lacks the size.
func (c *cell) label(brief bool) {
	const labelWidth, briefWidth, labelLines = 132, 72, 3
	room := max(c.width, labelWidth)
	if brief {
		room = max(c.width, briefWidth)
	}
	c.name = picture.Wrap(c.chosenFrame.name, room, labelLines)
	size := fmt.Sprintf("%gx%g", c.SourceSize.W, c.SourceSize.H)
	if c.scale != 1 {
		size += fmt.Sprintf(" at %.3g%%", 100*c.scale)
	}
	if !brief || c.scale != 1 {
		c.notes = []string{picture.Ending(size, room)}
	}
	if c.chosenFrame.name != c.Name {
		c.notes = append(c.notes, picture.Shorten("= "+c.Name, room))
	} else if len(c.Aliases) > 0 {
		c.notes = append(c.notes, picture.Shorten("= "+strings.Join(c.Aliases, ", "), room))
	}
	for _, line := range slices.Concat(c.name, c.notes) {
		c.width = max(c.width, picture.LabelWidth(line))
	}
}

// alignFamilies gives the small frames of a family one width, so that they line up in columns.
func alignFamilies(cells []cell) {
	const widestAligned = 150
	widths := map[string]int{}
	for _, c := range cells {
		if name := family(c.chosenFrame.name); c.width <= widestAligned {
			widths[name] = max(widths[name], c.width)
		}
	}
	for i, c := range cells {
		cells[i].width = max(c.width, widths[family(c.chosenFrame.name)])
	}
}

// arrange places the cells and returns the picture's size. Of some widths, it
// takes the one that a screen can show largest.
func (s *sheet) arrange(cells []cell) image.Point {
	const screenAspect, leastWidth = 1.5, 960
	area, widest := 0.0, leastWidth
	for _, c := range cells {
		area += float64(float64(c.width+gap) * float64(c.art.Dy()+c.labelHeight()+gap))
		widest = max(widest, c.width)
	}
	best, bestFit := 0, math.Inf(1)
	for tenths := 10.0; tenths <= 20; tenths++ {
		room := max(min(int(math.Sqrt(area)*tenths/10), limit.ImageSide-2*margin), widest)
		size := s.fillRows(cells, room)
		if fit := max(float64(size.X), float64(size.Y)*screenAspect); fit < bestFit {
			best, bestFit = room, fit
		}
	}
	return s.fillRows(cells, best)
}

// fillRows puts the cells into rows, with the art of each standing on one line.
func (s *sheet) fillRows(cells []cell, room int) (size image.Point) {
	border, top := 0, 0
	if s.labels {
		border, top = margin, margin+picture.LineHeight+gap
		size.X = min(picture.LabelWidth(s.caption), room) + 2*margin
	}
	for len(cells) > 0 {
		count, used, artHeight, labelHeight := 0, 0, 0, 0
		for ; count < len(cells) && used+cells[count].width <= room; count++ {
			c := &cells[count]
			c.left, used = border+used, used+c.width+gap
			artHeight, labelHeight = max(artHeight, c.art.Dy()), max(labelHeight, c.labelHeight())
		}
		for i := range count {
			c := &cells[i]
			c.art = c.art.Add(image.Pt(c.left+(c.width-c.art.Dx())/2, top+artHeight-c.art.Dy()).Sub(c.art.Min))
		}
		top += artHeight + labelHeight + gap
		size, cells = image.Pt(max(size.X, used-gap+2*border), top-gap+border), cells[count:]
	}
	return size
}

func (c *cell) node(pictureHeight int) *scene.Node {
	corner := c.art.Min.Sub(transform(c.extent, c.scale, 0, 0).Min) // of the untrimmed picture
	// A trimmed picture may lie between pixels, and would be filtered; a sheet shows it sharp.
	var nudgeX, nudgeY float32
	if atlas.Mesh(*c.Frame) == nil {
		exact, whole := c.TrimOrigin(), c.Trim().Min
		nudgeX, nudgeY = float32(whole.X)-exact.X, float32(whole.Y)-exact.Y
	}
	x, y := float32(corner.X)+float32(c.scale*nudgeX), float32(corner.Y)+float32(c.scale*(c.SourceSize.H+nudgeY))
	return &scene.Node{Frame: c.chosenFrame.name, Props: runtime.Props{
		Position: &runtime.Vec{x, float32(pictureHeight) - y}, Anchor: &runtime.Vec{}, Scale: &runtime.Vec{c.scale, c.scale},
	}}
}

func (s *sheet) annotate(dst *image.NRGBA, cells []cell, behind backdrop) {
	for _, c := range cells {
		behind.underlay(dst, c.art)
	}
	picture.Underlay(dst, dst.Rect, picture.Paper)
	picture.Label(dst, image.Pt(margin, margin-2), picture.Shorten(s.caption, dst.Rect.Dx()-2*margin), picture.Ink)
	for _, c := range cells {
		for i, line := range slices.Concat(c.name, c.notes) {
			colour := picture.Ink
			if i >= len(c.name) {
				colour = picture.Faint
			}
			picture.Label(dst, image.Pt(c.left+(c.width-picture.LabelWidth(line))/2, c.art.Max.Y+4+i*picture.LineHeight), line, colour)
		}
	}
}
