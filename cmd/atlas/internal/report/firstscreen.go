package report

import (
	"cmp"
	"path"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

const (
	screenLines = 100
	worstFew    = 3 // of each rule, below the severity that fails the run
)

// firstScreen is Page within so many lines. If the findings need more, it
// writes the worst of each rule, and then a table that sums all of them up.
func (r *Findings) firstScreen(p *Page, room int) {
	const summaryLines, tableLines = 2, 4 // with their gaps
	folds := r.folds()
	lines := summaryLines
	for _, f := range folds {
		lines += 1 + len(f.details())
	}
	if r.Unfolded || p.Markdown || lines <= room {
		r.Page(p)
		return
	}
	groups := groupByRule(folds)
	r.choose(groups, room-summaryLines-tableLines-len(groups))
	table := NewTable(Left("rule"), Left("severity"), Right("findings"), Right("files"), Right("memory"), Left("most in"))
	shown := 0
	for _, g := range groups {
		for i := range g.shown {
			g.brief(i).write(p)
			shown += 1 + len(g.folds[i].others)
		}
		table.Row(g.row()...)
	}
	p.Table(table)
	p.Line(Faint, "%s of these are not shown. --all prints every finding, and --only RULE --all those of one rule.", plain.Number(len(r.List)-shown))
	r.verdict(p)
}

// A ruleGroup is the findings of one rule and severity.
type ruleGroup struct {
	folds []fold // the worst first
	shown int
}

// groupByRule puts the most severe groups first, and among those the smallest, which the others would bury.
func groupByRule(folds []fold) (groups []*ruleGroup) {
	for _, f := range folds {
		i := slices.IndexFunc(groups, func(g *ruleGroup) bool { return g.folds[0].Rule == f.Rule && g.folds[0].Severity == f.Severity })
		if i < 0 {
			i, groups = len(groups), append(groups, &ruleGroup{})
		}
		groups[i].folds = append(groups[i].folds, f)
	}
	for _, g := range groups {
		slices.SortStableFunc(g.folds, func(a, b fold) int { return cmp.Or(cmp.Compare(b.bytes(), a.bytes()), len(b.others)-len(a.others)) })
	}
	slices.SortStableFunc(groups, func(a, b *ruleGroup) int {
		return cmp.Or(cmp.Compare(b.folds[0].Severity, a.folds[0].Severity), len(a.folds)-len(b.folds))
	})
	return groups
}

// choose shares out the lines: one finding of each rule, then what fails the run, then a few more of the rest.
func (r *Findings) choose(groups []*ruleGroup, room int) {
	inTurn := func(wants func(*ruleGroup) bool) {
		for added := true; added; {
			added = false
			for _, g := range groups {
				if g.shown == len(g.folds) || !wants(g) {
					continue
				}
				if lines := 1 + len(g.brief(g.shown).details()); lines <= room {
					room, g.shown, added = room-lines, g.shown+1, true
				}
			}
		}
	}
	inTurn(func(g *ruleGroup) bool { return g.shown == 0 })
	inTurn(func(g *ruleGroup) bool { return g.folds[0].Severity == diag.Error })
	inTurn(func(g *ruleGroup) bool { return r.fails(g.folds[0].Severity) })
	inTurn(func(g *ruleGroup) bool { return g.shown < worstFew })
}

// brief is one of the folds, without a fix that the line above has just given.
func (g *ruleGroup) brief(i int) fold {
	f := g.folds[i]
	if i > 0 && f.Fix == g.folds[i-1].Fix {
		f.Fix = ""
	}
	return f
}

func (g *ruleGroup) row() []string {
	var findings int
	var bytes int64
	paths, folders, fullest := map[string]bool{}, map[string]int{}, ""
	for _, f := range g.folds {
		folder := path.Dir(f.Path)
		findings, bytes, paths[f.Path] = findings+1+len(f.others), bytes+f.bytes(), true
		if folders[folder] += 1 + len(f.others); folders[folder] > folders[fullest] {
			fullest = folder
		}
	}
	memory := ""
	if bytes > 0 {
		memory = bytesize.Size(bytes).String()
	}
	return []string{
		g.folds[0].Rule, g.folds[0].Severity.String(), plain.Number(findings), plain.Number(len(paths)), memory,
		fullest + " (" + plain.Number(folders[fullest]) + ")",
	}
}
