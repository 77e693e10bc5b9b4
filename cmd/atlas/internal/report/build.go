package report

import (
	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/plain"
)

// Built is the report of build. Its table has only the pages that were built.
func Built(r *build.Result, check bool) Report {
	r.Stale, r.Removed = List(r.Stale), List(r.Removed)
	all, built := &pack.Summary{Stale: r.Stale}, &pack.Summary{}
	for _, target := range r.Targets {
		if all.Pages = append(all.Pages, target.Pages...); target.Built {
			built.Pages = append(built.Pages, target.Pages...)
		}
	}
	return Report{
		JSON: struct {
			Version int `json:"version"`
			*build.Result
		}{Version, r},
		Page: func(p *Page) {
			if check {
				staleFiles(p, all)
				return
			}
			packedPages(p, built, PackView{})
			for _, page := range built.Pages {
				built.Polygons.Add(page.Polygons)
			}
			packedPolygons(p, built.Polygons)
			for _, path := range r.Removed {
				p.Line(Plain, "Removed %s, which an earlier run left.", path)
			}
			switch kept := len(all.Pages) - len(built.Pages); {
			case len(built.Pages) == 0:
				p.Line(Good, "%s up to date.", plain.Count(kept, "page"))
			case kept == 0:
				p.Line(Good, "Built %s.", plain.Count(len(built.Pages), "page"))
			default:
				p.Line(Good, "Built %s, and left %s up to date.", plain.Count(len(built.Pages), "page"), plain.Number(kept))
			}
		},
		Failed: len(r.Stale) > 0,
	}
}
