package blur

import (
	"image"
	"image/draw"
	"math"

	"github.com/atlas/atlas/internal/parallel"
)

// Clean blurs src, taking all that lies outside its bounds as transparent. The
// result's bounds are those of src grown by [Reach]. As src is premultiplied,
// each colour counts by its alpha. A radius of 1 or less changes no pixel.
//
// The time for each pixel of the result does not depend on the radius.
func Clean(src *image.RGBA, radius float32) *image.RGBA {
	reach := Reach(radius)
	dst := image.NewRGBA(src.Rect.Inset(-reach))
	if reach <= 1 || src.Rect.Empty() {
		draw.Draw(dst, src.Rect, src, src.Rect.Min, draw.Src)
		return dst
	}
	kernel := newTent(radius)
	width, height := src.Rect.Dx(), src.Rect.Dy()

	// The pass along the rows leaves 8 more bits in each channel, and stores its
	// result by columns, so that both passes read consecutive memory.
	columns := make([]texel, dst.Rect.Dx()*height)
	kernel.pass(height, width, reach, unit,
		func(y int, line []texel) {
			row := src.Pix[y*src.Stride:]
			for x := range line {
				p := row[4*x : 4*x+4]
				line[x] = texel{uint16(p[0]), uint16(p[1]), uint16(p[2]), uint16(p[3])}
			}
		},
		func(first int, lines [][]texel) {
			for x := range dst.Rect.Dx() {
				column := columns[x*height+first:]
				for i, line := range lines {
					column[i] = line[x]
				}
			}
		})
	kernel.pass(dst.Rect.Dx(), height, reach, 1.0/unit,
		func(x int, line []texel) { copy(line, columns[x*height:]) },
		func(first int, lines [][]texel) {
			for y := range dst.Rect.Dy() {
				row := dst.Pix[y*dst.Stride+4*first:]
				for i, line := range lines {
					p, t := row[4*i:4*i+4], line[y]
					p[0], p[1], p[2], p[3] = uint8(t.r), uint8(t.g), uint8(t.b), uint8(t.a)
				}
			}
		})
	return dst
}

type texel struct{ r, g, b, a uint16 }

// tent is the kernel of radius whole + part/unit.
//
// Its second difference is zero except at the centre and at the two texels on
// either side of each end. So five reads and two running sums give each value.
type tent struct {
	whole int
	part  int64
}

func newTent(radius float32) tent {
	steps := toUnits(float64(radius))
	return tent{whole: int(steps / unit), part: steps % unit}
}

// total is the sum of the weights, in steps.
func (t tent) total() int64 {
	whole := int64(t.whole)
	return unit*whole*whole + t.part*(2*whole+1)
}

// pass filters count lines of the given length into lines that are 2*reach
// longer, and multiplies them by gain. It stores neighbouring lines together.
func (t tent) pass(count, length, reach int, gain float64, load func(i int, line []texel), store func(first int, lines [][]texel)) {
	const linesPerGroup, linesPerJob = 16, 128
	scale := int64(math.Round(gain * (1 << scaleBits) / float64(t.total())))
	margin := reach + t.whole + 1
	parallel.Each((count+linesPerJob-1)/linesPerJob, func(job int) {
		in := make([]texel, length+2*margin)
		out := make([][]texel, linesPerGroup)
		for i := range out {
			out[i] = make([]texel, length+2*reach)
		}
		end := min((job+1)*linesPerJob, count)
		for first := job * linesPerJob; first < end; first += linesPerGroup {
			lines := out[:min(linesPerGroup, end-first)]
			for i, line := range lines {
				load(first+i, in[margin:margin+length])
				t.filter(line, in, margin-reach, scale)
			}
			store(first, lines)
		}
	})
}

const scaleBits = 46

// filter sets out[i] to the weighted sum around in[start+i], times scale. in is
// zero up to where the kernel of out[0] ends, that texel apart.
func (t tent) filter(out, in []texel, start int, scale int64) {
	n := len(out)
	centre := in[start:][:n]
	left, right := in[start-t.whole:][:n], in[start+t.whole:][:n]
	farLeft, farRight := in[start-t.whole-1:][:n], in[start+t.whole+1:][:n]
	near, far := unit-t.part, t.part

	// The sums start one texel early, where only the far right end reads anything.
	var r, g, b, a runningSum
	first := right[0]
	r.add(far * int64(first.r))
	g.add(far * int64(first.g))
	b.add(far * int64(first.b))
	a.add(far * int64(first.a))
	bend := func(farLeft, left, centre, right, farRight uint16) int64 {
		return near*(int64(left)+int64(right)) + far*(int64(farLeft)+int64(farRight)) - 2*unit*int64(centre)
	}
	for i := range out {
		out[i] = texel{r.scaled(scale), g.scaled(scale), b.scaled(scale), a.scaled(scale)}
		fl, l, c, rt, fr := &farLeft[i], &left[i], &centre[i], &right[i], &farRight[i]
		r.add(bend(fl.r, l.r, c.r, rt.r, fr.r))
		g.add(bend(fl.g, l.g, c.g, rt.g, fr.g))
		b.add(bend(fl.b, l.b, c.b, rt.b, fr.b))
		a.add(bend(fl.a, l.a, c.a, rt.a, fr.a))
	}
}

// runningSum rebuilds a sequence from its second differences.
type runningSum struct{ slope, value int64 }

func (s *runningSum) add(bend int64) {
	s.slope += bend
	s.value += s.slope
}

func (s *runningSum) scaled(scale int64) uint16 {
	return uint16((s.value*scale + 1<<(scaleBits-1)) >> scaleBits)
}
