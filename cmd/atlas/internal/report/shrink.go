package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas/shrink"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// shrinkRows is how many textures a list has, unless all are wanted.
const shrinkRows = 8

// Shrunk is the report of shrink.
func Shrunk(r *shrink.Result, all bool) Report {
	r.Removed = List(r.Removed)
	return Report{
		JSON: struct {
			Version int `json:"version"`
			*shrink.Result
		}{Version, r},
		Page: func(p *Page) {
			p.Title("Shrunk into " + r.Output)
			shrunkFormats(p, r)
			worstTextures(p, r, all)
			keptTextures(p, r, all)
			shrunkTotals(p, r)
		},
		Failed: r.OverBudget(),
	}
}

// A textureGroup has its textures with the largest first.
type textureGroup struct {
	name          string
	textures      []shrink.Texture
	before, after bytesize.Size
}

// groupTextures returns the groups with the largest first, and leaves out the one without a name.
func groupTextures(textures []shrink.Texture, name func(shrink.Texture) string) []textureGroup {
	groups := map[string]textureGroup{}
	for _, t := range slices.SortedStableFunc(slices.Values(textures), func(a, b shrink.Texture) int { return cmp.Compare(b.BeforeBytes, a.BeforeBytes) }) {
		g := groups[name(t)]
		groups[name(t)] = textureGroup{name(t), append(g.textures, t), g.before + bytesize.Size(t.BeforeBytes), g.after + bytesize.Size(t.AfterBytes)}
	}
	delete(groups, "")
	return slices.SortedFunc(maps.Values(groups), func(a, b textureGroup) int {
		return cmp.Or(cmp.Compare(b.before, a.before), cmp.Compare(a.name, b.name))
	})
}

func shrunkFormats(p *Page, r *shrink.Result) {
	table := NewTable(Left("now"), Right("textures"), Right("before"), Right("memory"))
	for _, g := range groupTextures(r.Textures, shrink.Texture.Change) {
		table.Row(g.name, plain.Number(len(g.textures)), g.before.String(), g.after.String())
	}
	p.Table(table)
}

func worstTextures(p *Page, r *shrink.Result, all bool) {
	table := NewTable(Left("lowest quality"), Left("now"), Right("dB"), Left("worst part"), Right("its dB"))
	for _, t := range r.WorstFirst() {
		switch {
		case t.Worst != nil && (all || table.Len() < shrinkRows):
			table.Row(t.Path, t.Change(), shrink.FormatPSNR(t.PSNR), t.Worst.String(), shrink.FormatPSNR(t.Worst.PSNR))
		case all:
			table.Row(t.Path, t.Change(), "exact")
		}
	}
	if table.Len() > 0 {
		p.Table(table)
	}
}

// keptTextures lists the textures by cause. Of many, it shows the largest for each.
func keptTextures(p *Page, r *shrink.Result, all bool) {
	const examples = 3
	for _, g := range groupTextures(r.Textures, func(t shrink.Texture) string { return string(t.Cause) }) {
		hint := ""
		if shrink.Cause(g.name) == shrink.LargerDownload {
			hint = " (--larger-download allows it)"
		}
		p.Line(Strong, "Kept, %s: %s, %v%s.", g.name, plain.Count(len(g.textures), "texture"), g.before, hint)
		for i, t := range g.textures {
			if i == examples && !all {
				p.Item(1, Faint, "and %s more (--all lists them)", plain.Number(len(g.textures)-i))
				break
			}
			p.Item(1, Plain, "%s: %s", t.Path, t.Kept)
		}
	}
	p.Gap()
}

func shrunkTotals(p *Page, r *shrink.Result) {
	beforeAndAfter(p, "Memory", r.BeforeBytes, r.AfterBytes)
	beforeAndAfter(p, "Download", r.BeforeFileBytes, r.AfterFileBytes)
	switch budget := bytesize.Size(r.BudgetBytes); {
	case r.OverBudget():
		p.Line(Bad, "Over the budget of %v by %v, at the lowest quality allowed (--floor-psnr).", budget, bytesize.Size(r.AfterBytes)-budget)
	case r.LoweredTo > 0:
		p.Line(Caution, "Within the budget of %v, with the quality lowered as far as %s dB.", budget, shrink.FormatPSNR(r.LoweredTo))
	case budget > 0:
		p.Line(Good, "Within the budget of %v.", budget)
	}
	if len(r.Removed) > 0 {
		p.Line(Plain, "Removed %s%s, which an earlier run left.", r.Removed[0], plain.AndMore(len(r.Removed)-1))
	}
	if r.Written > 0 {
		p.Line(Plain, "Wrote %s in %s.", plain.Count(r.Written, "file"), r.Output)
	} else {
		p.Line(Plain, "%s is up to date.", r.Output)
	}
}
