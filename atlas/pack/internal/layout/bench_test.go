package layout

import (
	"image"
	"math"
	"strconv"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

// A problem is the frame sizes of a real atlas, with the areas that other packers need for it.
type problem struct {
	Name     string
	Rects    [][2]int
	Area     float64 `json:"rect_area"`
	BestPeer float64 `json:"best_peer_area"`
	Peers    map[string]struct{ Area float64 }
}

// A standing is how the layouts of all problems compare.
type standing struct {
	occupancy float64 // in percent, as the geometric mean
	// The worst ratio of our area to that of the better published packer, and of the best peer.
	toPublished, toBestPeer float64
}

func realProblems(t testing.TB) []problem {
	return sharedtest.Lines[problem](t, sharedtest.Path(t, "bench", "layouts.jsonl"))
}

func (p problem) items() (items []Item) {
	for _, r := range p.Rects {
		items = append(items, Item{Size: image.Pt(r[0], r[1])})
	}
	return items
}

var problemPage = image.Pt(4096, 4096)

func solve(t testing.TB, problems []problem, effort Effort) (layouts [][]Page) {
	for _, p := range problems {
		pages, err := Pack(t.Context(), p.items(), Options{MaxSize: problemPage, Effort: effort})
		sharedtest.Must(t, err)
		layouts = append(layouts, pages)
	}
	return layouts
}

func grade(t testing.TB, problems []problem, layouts [][]Page) (s standing) {
	logs := 0.0
	for i, p := range problems {
		pages := layouts[i]
		if err := check(p.items(), Options{MaxSize: problemPage}, pages); err != nil || len(pages) != 1 {
			t.Fatalf("%s: %d pages, %v", p.Name, len(pages), err)
		}
		ours := float64(area(pages[0].Size))
		logs += math.Log(p.Area / ours)
		s.toPublished = max(s.toPublished, ours/min(p.Peers["rectpack2D"].Area, p.Peers["maxrects-packer"].Area))
		s.toBestPeer = max(s.toBestPeer, ours/p.BestPeer)
	}
	s.occupancy = 100 * math.Exp(logs/float64(len(problems)))
	return s
}

func TestDensityOnRealAtlases(t *testing.T) {
	problems := realProblems(t)
	if fast := grade(t, problems, solve(t, problems, Fast)); fast.occupancy < 98 {
		t.Errorf("fast: %+v, want an occupancy of 98", fast)
	}
	if normal := grade(t, problems, solve(t, problems, Normal)); normal.occupancy < 98.7 || normal.toPublished > 1 {
		t.Errorf("normal: %+v, want an occupancy of 98.7 and no loss to a published packer", normal)
	}
}

var efforts = []struct {
	name   string
	effort Effort
}{{"fast", Fast}, {"normal", Normal}, {"best", Best}}

// BenchmarkRealAtlases lays out all the problems in each iteration.
func BenchmarkRealAtlases(b *testing.B) {
	problems := realProblems(b)
	for _, e := range efforts {
		b.Run(e.name, func(b *testing.B) {
			var layouts [][]Page
			for b.Loop() {
				layouts = solve(b, problems, e.effort)
			}
			s := grade(b, problems, layouts)
			b.ReportMetric(s.occupancy*100, "occupancy-‱")
			b.ReportMetric(s.toPublished, "worst/published")
			b.ReportMetric(s.toBestPeer, "worst/best-peer")
		})
	}
}

// randomAnimations returns n items in groups of up to twenty, each of frames of about one size.
func randomAnimations(d random, n, longest int) (items []Item) {
	between := func(least, most int) int { return least + int(d.below(int64(most-least+1))) }
	for len(items) < n {
		group, w, h := strconv.Itoa(len(items)), between(longest/8, longest), between(longest/8, longest)
		for range min(between(1, 20), n-len(items)) {
			items = append(items, Item{Size: image.Pt(between(w*3/4, w), between(h*3/4, h)), Group: group})
		}
	}
	return items
}

func BenchmarkManySprites(b *testing.B) {
	for _, longest := range []int{16, 120, 512} {
		for _, n := range []int{2_000, 20_000} {
			b.Run(strconv.Itoa(n)+"-up-to-"+strconv.Itoa(longest)+"px", func(b *testing.B) {
				items := randomAnimations(1, n, longest)
				var pages []Page
				b.ReportAllocs()
				for b.Loop() {
					pages, _ = Pack(b.Context(), items, Options{MaxSize: image.Pt(2048, 2048)})
				}
				b.ReportMetric(float64(len(pages)), "pages")
				b.ReportMetric(float64(itemArea(items))/(2048*2048), "pages-of-art")
				b.ReportMetric(100*float64(itemArea(items))/float64(pageArea(pages)), "occupancy-%")
				b.ReportMetric(float64(splitGroups(items, pages)), "split-groups")
			})
		}
	}
}
