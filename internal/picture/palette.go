package picture

import (
	"cmp"
	"slices"
)

type rgb [3]uint8

type countedColour struct {
	rgb
	count int64
}

// cluster is colours that will share one palette entry.
type cluster struct {
	colours []countedColour
	mean    rgb
	axis    int   // the channel along which they spread most
	spread  int64 // the squared error of all their pixels from the mean
}

// quantize chooses at most size colours for pixels with the given counts, and
// the entry of each. Colours stay exact where they all fit. Otherwise it keeps
// splitting the cluster with the largest error, which spends the palette on
// gradients rather than on flat areas. There is no dithering, which would crawl
// from frame to frame.
func quantize(counts map[rgb]int, size int) (palette []rgb, index map[rgb]uint8) {
	if len(counts) == 0 {
		return nil, nil
	}
	all := make([]countedColour, 0, len(counts))
	for c, count := range counts {
		all = append(all, countedColour{c, int64(count)})
	}
	// All sums are of integers, so the map's order does not reach the result.
	clusters := []cluster{newCluster(all)}
	for len(clusters) < size {
		slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.spread, a.spread) })
		if clusters[0].spread == 0 {
			break
		}
		low, high := clusters[0].split()
		clusters[0] = low
		clusters = append(clusters, high)
	}
	index = make(map[rgb]uint8, len(counts))
	for i, c := range clusters {
		palette = append(palette, c.mean)
		for _, member := range c.colours {
			index[member.rgb] = uint8(i)
		}
	}
	return palette, index
}

func newCluster(colours []countedColour) cluster {
	c := cluster{colours: colours}
	var widest int64
	for channel := range c.mean {
		var pixels, sum, squares int64
		for _, colour := range colours {
			v := int64(colour.rgb[channel])
			pixels, sum, squares = pixels+colour.count, sum+v*colour.count, squares+v*v*colour.count
		}
		mean := (sum + pixels/2) / pixels
		spread := squares - 2*mean*sum + mean*mean*pixels
		c.mean[channel] = uint8(mean)
		c.spread += spread
		if spread > widest {
			widest, c.axis = spread, channel
		}
	}
	return c
}

// split cuts at the mean of the widest channel. Colours on the mean join the
// lower half, unless that would leave the upper one empty.
func (c cluster) split() (low, high cluster) {
	cut := int(c.mean[c.axis])
	if !slices.ContainsFunc(c.colours, func(colour countedColour) bool { return int(colour.rgb[c.axis]) > cut }) {
		cut--
	}
	below := 0
	for i, colour := range c.colours {
		if int(colour.rgb[c.axis]) <= cut {
			c.colours[below], c.colours[i] = colour, c.colours[below]
			below++
		}
	}
	return newCluster(c.colours[:below]), newCluster(c.colours[below:])
}
