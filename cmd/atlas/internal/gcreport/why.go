package gcreport

import (
	"fmt"
	"slices"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
)

// mostChains is enough, since the suspicious chains come first.
const mostChains = 8

// why prints an asset's holders as a tree: each line is held by those below it.
func (p *Page) why() {
	why := p.Result.Why
	for _, gone := range why.Gone {
		p.say(report.Strong, "After frame %d, %s.", why.Frame, gone)
		p.gap()
	}
	for _, c := range why.Copies {
		p.say(report.Strong, "After frame %d, %s (%s) is in memory and %s; it was last used at frame %d.",
			why.Frame, c.Texture.Texture, size(c.Bytes), c.State, c.LastUsed)
		p.item(0, fmt.Sprintf("loaded at frame %d (line %d)", c.LoadedAt, c.LoadedLine))
		for _, remark := range c.Remarks {
			p.item(0, remark)
		}
		chains := c.Chains
		if !p.All {
			chains = chains[:min(len(chains), mostChains)]
		}
		p.tree(chains, 0)
		fmt.Fprintln(p.Out)
		p.leftOut(len(c.Chains) - len(chains))
	}
}

// tree prints the links at one depth, once for all the chains that share each.
func (p *Page) tree(chains [][]runtime.Holder, depth int) {
	var links []runtime.Holder
	sharing := map[runtime.Holder][][]runtime.Holder{}
	for _, chain := range slices.DeleteFunc(slices.Clone(chains), func(chain []runtime.Holder) bool { return len(chain) == depth }) {
		link := chain[depth]
		if sharing[link] == nil {
			links = append(links, link)
		}
		sharing[link] = append(sharing[link], chain)
	}
	for _, link := range links {
		p.item(depth, "held by "+replay.Link(link))
		p.tree(sharing[link], depth+1)
	}
}
