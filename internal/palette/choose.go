package palette

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/atlas/atlas/internal/raster"
)

// A sum adds up pixels.
type sum struct {
	channels [4]int64
	pixels   int64
}

func (s *sum) add(p point, pixels int64) {
	for i, c := range p {
		s.channels[i] += int64(c) * pixels
	}
	s.pixels += pixels
}

func (s *sum) mean() (p point) {
	for i, c := range s.channels {
		p[i] = int32((c + s.pixels/2) / s.pixels)
	}
	return p
}

// A sample stands for the pixels of one colour, or of some that are nearly alike.
type sample struct {
	point
	pixels int64
	entry  uint8 // the nearest, when that was last looked for
}

// histogram returns the visible colours. It ignores as many low bits as it takes to bound their number.
func histogram(img *image.NRGBA) []sample {
	const most = 1 << 16
	var sums []sum
	mask, known := uint8(0xff), map[color.NRGBA]int{}
	add := func(c color.NRGBA, p point, pixels int64) {
		if c.R, c.G, c.B = c.R&mask, c.G&mask, c.B&mask; c.A != 255 {
			c.A = min(c.A&mask, 254)
		}
		i, ok := known[c]
		if !ok {
			i, known[c], sums = len(sums), len(sums), append(sums, sum{})
		}
		sums[i].add(p, pixels)
	}
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		row := raster.Row(img, img.Rect, y)
		for x, start := 1, 0; start < img.Rect.Dx(); x++ {
			if c := pixel(row, start); x == img.Rect.Dx() || pixel(row, x) != c {
				if c.A != 0 {
					add(c, pointOf(c), int64(x-start))
				}
				start = x
			}
		}
		for len(sums) > most {
			finer := sums
			sums, mask = nil, mask<<1
			clear(known)
			for _, s := range finer {
				add(s.mean().color(), s.mean(), s.pixels)
			}
		}
	}
	samples := make([]sample, len(sums))
	for i, s := range sums {
		samples[i] = sample{point: s.mean(), pixels: s.pixels}
	}
	return samples
}

// A cluster is samples that will share one entry.
type cluster struct {
	samples []sample
	mean    point
	spread  int64 // the squared error of all their pixels
}

func newCluster(samples []sample) cluster {
	var all sum
	for _, s := range samples {
		all.add(s.point, s.pixels)
	}
	c := cluster{samples: samples, mean: all.mean()}
	for _, s := range samples {
		c.spread += int64(distance(&s.point, &c.mean)) * s.pixels
	}
	return c
}

// split cuts at the mean of the channel that varies most. The cluster has some spread.
func (c cluster) split() (low, high cluster) {
	var spreads [4]int64
	for _, s := range c.samples {
		for i, level := range s.point {
			spreads[i] += int64(level-c.mean[i]) * int64(level-c.mean[i]) * s.pixels
		}
	}
	axis := slices.Index(spreads[:], slices.Max(spreads[:]))
	cut := c.mean[axis]
	if !slices.ContainsFunc(c.samples, func(s sample) bool { return s.point[axis] > cut }) {
		cut--
	}
	below := 0
	for i, s := range c.samples {
		if s.point[axis] <= cut {
			c.samples[below], c.samples[i] = s, c.samples[below]
			below++
		}
	}
	return newCluster(c.samples[:below]), newCluster(c.samples[below:])
}

// choose keeps splitting the cluster with the largest error.
func choose(samples []sample, size int) *table {
	clusters := []cluster{newCluster(samples)}
	for len(clusters) < size-1 {
		slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.spread, a.spread) })
		if clusters[0].spread == 0 {
			break
		}
		low, high := clusters[0].split()
		clusters[0] = low
		clusters = append(clusters, high)
	}
	entries := []point{{}}
	for i, c := range clusters {
		entries = append(entries, c.mean)
		for j := range c.samples {
			c.samples[j].entry = uint8(i + 1)
		}
	}
	return newTable(means(entries, samples))
}

// means returns each entry but the clear one, moved to the middle of its samples. One with an opaque sample is opaque.
func means(entries []point, samples []sample) []point {
	sums, pinned := make([]sum, len(entries)), make([]bool, len(entries))
	for _, s := range samples {
		sums[s.entry].add(s.point, s.pixels)
		pinned[s.entry] = pinned[s.entry] || s.point[alpha] == opaque
	}
	entries = slices.Clone(entries)
	for i := 1; i < len(entries); i++ {
		if sums[i].pixels > 0 {
			mean := sums[i].mean()
			if pinned[i] {
				mean[alpha] = opaque
			}
			entries[i] = pointOf(mean.color())
		}
	}
	return entries
}
