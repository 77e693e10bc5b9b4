package collector

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/tools/standin"
)

// randomCases are games of chance on the demo's art. The runtime says what the rules make of them.
func randomCases(t *testing.T, count int) (cases []testCase) {
	for seed := range uint64(count) {
		game := randomGame{Rand: rand.New(rand.NewPCG(seed, 0))}
		c := testCase{
			trace:    standin.File(t, fmt.Sprintf("random_%d.jsonl", seed), game.play(400)),
			root:     sharedtest.Root(t, "testdata", "demo"),
			settings: runtime.Collector{Idle: game.Int64N(20), Interval: 1 + game.Int64N(7), KeepUndrawn: seed%4 == 0},
		}
		if c.want = c.replay(t); len(c.want.Reloads) == 0 {
			t.Fatalf("%s reloads nothing", c.name())
		}
		cases = append(cases, c)
	}
	return cases
}

type randomGame struct {
	*rand.Rand
	frame         int64
	shown, pooled []string
	lines         strings.Builder
}

var (
	randomPlists = []string{"res/menu.plist", "res/level.plist", "res/hero.plist", "res/boss.plist"}
	randomFrames = []string{"star.png", "title.png", "tree.png", "coin_1.png", "gem.png", "owl_1.png"}
)

func (g *randomGame) pick(from []string) string { return from[g.IntN(len(from))] }

func (g *randomGame) write(events ...event) {
	for _, e := range events {
		e.Frame = g.frame
		g.lines.Write(append(sharedtest.Value(json.Marshal(e)), '\n'))
	}
}

func (g *randomGame) play(steps int) string {
	for _, plist := range randomPlists {
		g.write(event{Op: "load_plist", Plist: plist})
	}
	for step := range steps {
		g.frame += g.Int64N(4)
		if g.IntN(2) == 0 || len(g.shown) == 0 {
			g.act(fmt.Sprint("n", step))
		} else {
			g.actOnNode(g.IntN(len(g.shown)))
		}
	}
	g.write(event{Op: "end"})
	return g.lines.String()
}

func (g *randomGame) act(node string) {
	switch g.IntN(10) {
	case 0:
		g.write(event{Op: "load_plist", Plist: g.pick(randomPlists)})
	case 1:
		g.write(event{Op: g.pick([]string{"preload", "protect", "unload", "unload", "unprotect", "unprotect"}), Plist: g.pick(randomPlists)})
	case 2:
		g.write(event{Op: g.pick([]string{"load_texture", "preload", "unload", "unload"}), Texture: "res/sky.jpg"})
	case 3:
		g.write(event{Op: "set_budget", Bytes: new(g.Int64N(5) << 20)})
	case 4:
		g.write(event{Op: "replace_scene"})
		g.shown = nil
	case 5, 6:
		for _, pooled := range g.pooled {
			g.write(event{Op: "release", Node: pooled})
		}
		g.pooled = nil
	case 7:
		g.write(event{Op: "create", Node: node, Texture: "res/sky.jpg"}, event{Op: "add_child", Node: node})
		g.shown = append(g.shown, node)
	default:
		g.write(event{Op: "create", Node: node, Sprite: g.pick(randomFrames)}, event{Op: "add_child", Node: node})
		g.shown = append(g.shown, node)
	}
}

func (g *randomGame) actOnNode(i int) {
	switch node := g.shown[i]; g.IntN(6) {
	case 0:
		g.write(event{Op: "set_visible", Node: node, Visible: new(g.IntN(2) == 0)})
	case 1: // in a frame of its own: the C++ collector reloads nothing for a lookup that is undone at once
		g.frame++
		g.write(event{Op: "set_sprite", Node: node, Sprite: g.pick(randomFrames)})
		g.frame++
	case 2:
		g.write(event{Op: "retain", Node: node})
		g.pooled = append(g.pooled, node)
	default:
		g.write(event{Op: "remove", Node: node})
		g.shown = append(g.shown[:i], g.shown[i+1:]...)
	}
}
