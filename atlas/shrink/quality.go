package shrink

import (
	"fmt"
	"image"
	"iter"
	"math"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// A good average must not hide a ruined part. These are how far one may fall below the least quality, in decibels.
const (
	frameMargin = 4
	areaMargin  = 8
)

const (
	// areaSide is the side of the squares in which a page is measured, in pixels.
	areaSide = 64
	// fewPixels is the least that a part counts as, since a speck can be far off and not show.
	fewPixels = 256
)

// quality is how a decoded page compares with its source.
type quality struct {
	psnr        float64
	frame, area Part // the worst of each
}

func estimated(psnr float64) quality { return quality{psnr, Part{PSNR: Exact}, Part{PSNR: Exact}} }

func (p *page) measure(result *texture.Image) quality {
	q := estimated(Exact)
	note := func(worst *Part, name string, r image.Rectangle, loss texture.Loss) {
		if loss.Visible = max(loss.Visible, fewPixels); decibels(loss) < worst.PSNR {
			*worst = Part{name, decibels(loss), r.Min.X, r.Min.Y, r.Dx(), r.Dy()}
		}
	}
	var total texture.Loss
	for area := range squares(p.Pixels.Rect, areaSide) {
		loss := texture.Compare(p.Image, result, area)
		total = total.Add(loss)
		note(&q.area, "", area, loss)
	}
	for _, part := range p.parts {
		if part.name != "" {
			note(&q.frame, part.name, part.area, texture.Compare(p.Image, result, part.area))
		}
	}
	q.psnr = decibels(total)
	return q
}

// decibels rounds down to two decimals, and gives [Exact] only if nothing is lost.
func decibels(loss texture.Loss) float64 {
	if loss.SquaredError == 0 {
		return Exact
	}
	return min(math.Floor(100*loss.PSNR())/100, Exact-1)
}

// FormatPSNR rounds down, so that a quality which falls short never reads as enough.
func FormatPSNR(psnr float64) string { return fmt.Sprintf("%.1f", math.Floor(10*psnr)/10) }

// grade is the highest least quality that the page meets.
func (q quality) grade() float64 {
	return min(q.psnr, q.frame.PSNR+frameMargin, q.area.PSNR+areaMargin)
}

func (q quality) worst() *Part {
	switch {
	case q.psnr == Exact:
		return nil
	case q.frame.Frame != "":
		return &q.frame
	}
	return &q.area
}

// shortfall continues a sentence about a format.
func (q quality) shortfall(minPSNR float64) string {
	switch {
	case q.psnr < minPSNR:
		return fmt.Sprintf("reaches only %s dB", FormatPSNR(q.psnr))
	case q.frame.PSNR+frameMargin < minPSNR:
		return fmt.Sprintf("leaves frame %q at %s dB", q.frame.Frame, FormatPSNR(q.frame.PSNR))
	}
	return fmt.Sprintf("leaves the area at %d,%d at %s dB", q.area.X, q.area.Y, FormatPSNR(q.area.PSNR))
}

// squares covers r, row by row.
func squares(r image.Rectangle, side int) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		for y := r.Min.Y; y < r.Max.Y; y += side {
			for x := r.Min.X; x < r.Max.X; x += side {
				if !yield(image.Rect(x, y, x+side, y+side).Intersect(r)) {
					return
				}
			}
		}
	}
}

// sample returns a column of patches from all over the visible part of a large page, or nil.
// Each patch holds whole blocks, so it is encoded as it would be in place.
func (p *page) sample(block int) *image.NRGBA {
	const (
		leastPatches = 48
		mostPatches  = 512
		share        = 24 // one patch of so many is taken
	)
	side := (12 + block - 1) / block * block
	var visible []image.Rectangle
	for patch := range squares(p.Pixels.Rect, side) {
		if patch.Size() == image.Pt(side, side) && (p.opaque || anyVisible(p.Pixels, patch)) {
			visible = append(visible, patch)
		}
	}
	count := min(max(leastPatches, len(visible)/share), mostPatches)
	if len(visible) < 4*count {
		return nil
	}
	column := image.NewNRGBA(image.Rect(0, 0, side, side*count))
	for i := range count {
		// The golden ratio keeps the choice from falling in step with the rows.
		_, jitter := math.Modf(float64(i) * math.Phi)
		patch := visible[int((float64(i)+jitter)*float64(len(visible))/float64(count))]
		raster.Paste(column, image.Pt(0, side*i), p.Pixels.SubImage(patch).(*image.NRGBA))
	}
	return column
}

func anyVisible(img *image.NRGBA, r image.Rectangle) bool {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for row := raster.Row(img, r, y); len(row) >= 4; row = row[4:] {
			if row[3] != 0 {
				return true
			}
		}
	}
	return false
}

// spoilsAlpha reports whether clear or opaque pixels have plainly ceased to be so. Only ASTC can do
// that: a block that holds an edge has no exact levels for them. So a few of them may drift.
func (p *page) spoilsAlpha(result *image.NRGBA) bool {
	const (
		drift = 16  // levels of 255
		few   = 200 // one in so many visible pixels
	)
	spoilt, visible := 0, 0
	for i := 3; i < len(p.Pixels.Pix); i += 4 {
		was, is := p.Pixels.Pix[i], result.Pix[i]
		if visible += int(min(was, 1)); was == 0 && is > drift || was == 255 && is < 255-drift {
			spoilt++
		}
	}
	return spoilt*few > visible
}
