package preview

import (
	"fmt"
	"image"
	"slices"

	"github.com/atlas/atlas/internal/picture"
)

// Overdraw says how many times pixels are drawn, transparent texels included.
type Overdraw struct {
	Mean float64 `json:"mean"`
	Most int     `json:"most"` // counting stops at 255
}

type heat struct {
	least  int // layers
	label  string
	colour picture.Colour
}

var heatScale = [...]heat{
	{0, "never", 0x2b2f38ff}, {1, "once", 0x2f5fd0ff}, {2, "2", 0x22b586ff}, {3, "3", 0xd8d63aff},
	{4, "4", 0xf7962cff}, {5, "5-7", 0xec3b43ff}, {8, "8-15", 0xe455e0ff}, {16, "16+", 0xffffffff},
}

// overdraw returns a heat map over a grey copy of the picture or, raw, the counts in the red channel.
func (l *drawList) overdraw(raw bool) (*image.NRGBA, *Overdraw, error) {
	target := l.target
	target.Overdraw = true
	counts, err := l.painter.paint(target, l.calls)
	if err != nil {
		return nil, nil, err
	}
	var overdraw Overdraw
	var shares [len(heatScale)]float64
	var heatOf [256]int
	pixels := float64(target.Width * target.Height)
	for layers, n := range histogram(counts) {
		heatOf[layers] = len(heatScale) - 1
		for heatScale[heatOf[layers]].least > layers {
			heatOf[layers]--
		}
		if n > 0 {
			shares[heatOf[layers]] += float64(n) / pixels
			overdraw = Overdraw{Mean: overdraw.Mean + float64(layers*n), Most: layers}
		}
	}
	overdraw.Mean /= pixels
	if raw {
		return counts, &overdraw, nil
	}

	art, err := l.raw()
	if err != nil {
		return nil, nil, err
	}
	for i := 0; i < len(art.Pix); i += 4 {
		p, hue := art.Pix[i:i+4], heatScale[heatOf[counts.Pix[i]]].colour.NRGBA()
		light := 140 + (77*int(p[0])+150*int(p[1])+29*int(p[2]))*116>>16
		p[0], p[1], p[2], p[3] = uint8(int(hue.R)*light>>8), uint8(int(hue.G)*light>>8), uint8(int(hue.B)*light>>8), 0xff
	}
	var keys []key
	for i, h := range heatScale {
		if shares[i] > 0 {
			keys = append(keys, key{h.colour, h.label + ": " + share(shares[i])})
		}
	}
	return withLegend(art, overdraw.String(), keys), &overdraw, nil
}

func histogram(counts *image.NRGBA) (pixels [256]int) {
	for p := range slices.Chunk(counts.Pix, 4) {
		pixels[p[0]]++
	}
	return pixels
}

func share(part float64) string {
	if part < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*part)
}

func (o Overdraw) String() string {
	return fmt.Sprintf("A pixel is drawn %.2f times on average, and %d at most.", o.Mean, o.Most)
}
