package replay

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// Each outcome was worked out from the rules in docs/collector.md. They are the
// corners that random traces seldom reach, and those with a name in two plists.
func TestCollectorCorners(t *testing.T) {
	g := gameFiles{sides: maps.Clone(smallGame.sides), plists: maps.Clone(smallGame.plists)}
	g.sides["dup.png"], g.plists["dup.plist"] = 32, sheet{"dup.png", []string{"b1", "t1"}}
	root := g.write(t)
	for _, c := range []struct{ name, trace, want string }{
		{
			"two plists on one texture go together, and come back apart",
			"0 load_plist plist=c.plist; 0 load_plist plist=d.plist; 70 create node=x sprite=d1; 180 end",
			"60 idle cd.png [c.plist d.plist] used 0; 180 idle cd.png [d.plist] used 70; 70 reload cd.png",
		},
		{
			"the second plist of a reloaded texture is no reload, but is a use",
			"0 load_plist plist=c.plist; 0 load_plist plist=d.plist; 70 create node=x sprite=d1; 130 create node=y sprite=c1; 240 end",
			"60 idle cd.png [c.plist d.plist] used 0; 240 idle cd.png [c.plist d.plist] used 130; 70 reload cd.png",
		},
		{
			"a lookup of a cached frame is no use",
			"0 load_plist plist=b.plist; 59 create node=x sprite=b1; 60 end",
			"60 idle b.png [b.plist] used 0",
		},
		{
			"a plist drops only the names that it added",
			"0 load_plist plist=b.plist; 0 protect plist=b.plist; 0 load_plist plist=dup.plist; 70 show x b1",
			"60 idle dup.png [dup.plist] used 0",
		},
		{
			"a shared name comes back from the plist that had it",
			"0 load_plist plist=b.plist; 0 preload plist=dup.plist; 70 show x b1",
			"60 idle b.png [b.plist] used 0; 70 reload b.png",
		},
		{
			"a name that another plist has brought since reloads nothing",
			"0 load_plist plist=b.plist; 65 load_plist plist=dup.plist; 70 show x b1",
			"60 idle b.png [b.plist] used 0",
		},
		{
			"removing an evicted plist makes the collector forget it",
			"0 load_plist plist=b.plist; 65 remove_plist plist=b.plist; 70 show x b1",
			"60 idle b.png [b.plist] used 0; 70 miss b1",
		},
		{
			"purging does not",
			"0 load_plist plist=b.plist; 65 remove_unused_frames; 65 remove_unused_textures; 70 show x b1",
			"60 idle b.png [b.plist] used 0; 70 reload b.png",
		},
		{
			"a reload brings back a name that the game removed",
			"0 load_plist plist=b.plist; 5 remove_sprite_frame sprite=b2; 70 show x b1; 70 show y b2",
			"60 idle b.png [b.plist] used 0; 70 reload b.png",
		},
		{
			"protecting a plist does not hold its texture until it is loaded on it",
			"0 protect plist=b.plist; 0 load_texture texture=b.png; 61 load_plist plist=b.plist; 300 end",
			"60 idle b.png [] used 0; 61 reload b.png",
		},
		{
			"one unload undoes two preloads, even in the frame that loaded",
			"5 preload plist=b.plist; 5 preload plist=b.plist; 5 unload plist=b.plist",
			"5 unload b.png [b.plist] used 5",
		},
		{
			"only the preload that brought the texture evicts on unload",
			"0 preload plist=c.plist; 0 preload plist=d.plist; 5 unload plist=c.plist; 6 unload plist=d.plist; 60 end",
			"60 idle cd.png [c.plist d.plist] used 0",
		},
		{
			"a nested pool holds what the pool below it has not drained",
			"0 load_plist plist=b.plist; 0 pool_push; 100 pool_pop; 120 end",
			"120 idle b.png [b.plist] used 0",
		},
		{
			"the budget breaks a tie by path, and counts a label that it cannot evict",
			"0 load_plist plist=dup.plist; 0 load_texture texture=b.png; 0 set_budget bytes=8192; 9 create_texture node=l width=1 height=1; 9 add_child node=l",
			"9 budget b.png [] used 0",
		},
		{
			"a texture outside the cache is collected with its frames",
			"0 load_plist plist=b.plist; 1 remove_texture texture=b.png; 70 show x b2",
			"60 idle b.png [b.plist] used 0; 70 reload b.png",
		},
		{
			"an animation holds what it has yet to show, until its last loop ends",
			`0 load_plist plist=a.plist; 0 load_plist plist=b.plist; 0 show x b1; 0 animate node=x sprites=["b1","a1","b2"] delay=2 loops=1; 400 end`,
			"360 idle a.png [a.plist] used 239",
		},
		{
			"-1 loops are for ever",
			`0 load_plist plist=a.plist; 0 load_plist plist=b.plist; 0 show x b1; 0 animate node=x sprites=["b1","a1"] delay=2 loops=-1; 900 end`,
			"",
		},
	} {
		r := replay(t, root, script(c.trace), Options{Collector: defaults()})
		var got []string
		for _, e := range r.Evictions {
			got = append(got, fmt.Sprintf("%d %s %s %v used %d", e.Frame, e.Reason, e.Texture, e.Plists, e.LastUsed))
		}
		for _, reload := range r.Reloads {
			got = append(got, fmt.Sprintf("%d reload %s", reload.Frame, reload.Texture))
		}
		for _, miss := range r.Misses {
			got = append(got, fmt.Sprintf("%d miss %s", miss.Frame, miss.Sprite))
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}
