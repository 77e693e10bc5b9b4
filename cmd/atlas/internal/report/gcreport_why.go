package report

import (
	"slices"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
)

// mostChains is enough, since the suspicious chains come first.
const mostChains = 8

// why prints an asset's holders as a tree: each line is held by those below it.
func (p replayPage) why() {
	why := p.result.Why
	for _, gone := range why.Gone {
		p.Line(Strong, "After frame %d, %s.", why.Frame, gone)
		p.Gap()
	}
	for _, c := range why.Copies {
		p.Line(Strong, "After frame %d, %s (%s) is in memory and %s; it was last used at frame %d.",
			why.Frame, c.Texture.Texture, sizeText(c.Bytes), c.State, c.LastUsed)
		p.Item(1, Plain, "loaded at frame %d (line %d)", c.LoadedAt, c.LoadedLine)
		for _, remark := range c.Remarks {
			p.Item(1, Plain, "%s", remark)
		}
		chains := c.Chains
		if !p.All {
			chains = chains[:min(len(chains), mostChains)]
		}
		p.tree(chains, 0)
		p.leftOut(len(c.Chains) - len(chains))
	}
}

// tree prints the links at one depth, once for all the chains that share each.
func (p replayPage) tree(chains [][]runtime.Holder, depth int) {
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
		p.Item(1+depth, Plain, "held by %s", replay.Link(link))
		p.tree(sharing[link], depth+1)
	}
}
