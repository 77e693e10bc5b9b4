package recorder

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// checkpoint is an engine's own account of itself after a frame.
type checkpoint struct {
	Frame        int64
	Info         string // getCachedTextureInfo
	LiveTextures int
	Drawn        []int // texture ids

	LiveObjects, CreatedObjects int // only the stand-in knows these
}

type cachedTexture struct {
	KB    int
	Drawn bool
}

var infoLine = regexp.MustCompile(`"(.*)" rc=(\d+) id=(\d+) .* => (\d+) KB`)

// cache returns the cached textures and their reference counts, by path.
func (c checkpoint) cache() (textures map[string]cachedTexture, refs map[string]int) {
	textures, refs = map[string]cachedTexture{}, map[string]int{}
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	for _, m := range infoLine.FindAllStringSubmatch(c.Info, -1) {
		path := strings.TrimPrefix(m[1], "/tmp/demo/")
		textures[path] = cachedTexture{KB: number(m[4]), Drawn: slices.Contains(c.Drawn, number(m[3]))}
		refs[path] = number(m[2])
	}
	return textures, refs
}

// play opens a trace on the demo's art. Any miss, over-release or use of a dead node fails the test.
func play(t *testing.T, path string, config runtime.Config) *trace.Player {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := trace.NewReader(path, strings.NewReader(string(data)))
	if err != nil {
		t.Fatal(err)
	}
	config.Assets = &runtime.Assets{Locate: trace.Paths{Root: sharedtest.Root(t, "testdata", "demo")}.Locate}
	if config.Hooks.Miss == nil {
		config.Hooks.Miss = func(miss *runtime.MissError) { t.Error(miss) }
	}
	config.Hooks.OverRelease = func(n *runtime.Node, line int) { t.Errorf("line %d over-releases %s", line, n.Name()) }
	player := trace.NewPlayer(reader, config)
	player.Dangling = func(node string) { t.Errorf("%s is used after its death", node) }
	return player
}

func finishFrame(t *testing.T, player *trace.Player, frame int64) *runtime.Director {
	t.Helper()
	if err := player.PlayTo(frame); err != nil {
		t.Fatal(err)
	}
	player.Engine().SkipTo(frame + 1)
	return player.Engine()
}

func checkReplay(t *testing.T, path string, checkpoints []checkpoint) {
	t.Helper()
	if len(checkpoints) == 0 {
		t.Fatal("there is no checkpoint")
	}
	player := play(t, path, runtime.Config{})
	for _, c := range checkpoints {
		live := finishFrame(t, player, c.Frame).Textures()
		got := map[string]cachedTexture{}
		for _, texture := range live {
			if texture.Cached() {
				got[texture.Path()] = cachedTexture{KB: int(texture.Bytes() / 1024), Drawn: texture.State() == runtime.StateDrawn}
			}
		}
		want, _ := c.cache()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("cached textures at frame %d (-game +replay):\n%s", c.Frame, diff)
		}
		if len(live) != c.LiveTextures {
			t.Fatalf("frame %d: the replay has %d live textures, the game had %d", c.Frame, len(live), c.LiveTextures)
		}
	}
}

func TestRealRecordingsReplayAsTheEngineRan(t *testing.T) {
	accounts, _ := filepath.Glob("testdata/engine/*.cache.jsonl")
	if len(accounts) == 0 {
		t.Fatal("the recordings are missing")
	}
	for _, account := range accounts {
		name := strings.TrimSuffix(account, ".cache.jsonl")
		t.Run(filepath.Base(name), func(t *testing.T) {
			checkReplay(t, name+".jsonl", sharedtest.Lines[checkpoint](t, account))
		})
	}
}

// checkHolders follows the story of game.lua: what only a pool, a covered scene or the
// animation cache holds must be safe from the collector, and the rest must not.
func checkHolders(t *testing.T, path string) {
	t.Helper()
	player := play(t, path, runtime.Config{})
	for _, want := range []struct {
		frame   int64
		texture string
		state   runtime.State
	}{
		{28, "res/menu.png", runtime.StateDrawn},
		{44, "res/hero.png", runtime.StateDrawn}, // during the transition
		{58, "res/level.png", runtime.StateHeld},
		{68, "res/level.png", runtime.StateDrawn},
		{80, "res/menu.png", runtime.StateIdle},
		{120, "res/sky.jpg", runtime.StateHeld},
		{150, "res/boss.pvr.ccz", runtime.StateHeld}, // as its last node dies
		{170, "res/boss.pvr.ccz", runtime.StateHeld},
		{184, "res/boss.pvr.ccz", runtime.StateIdle},
		{230, "res/level.png", runtime.StateHeld},
	} {
		live := finishFrame(t, player, want.frame).Textures()
		i := slices.IndexFunc(live, func(texture *runtime.Texture) bool { return texture.Path() == want.texture })
		if i < 0 || live[i].State() != want.state {
			t.Errorf("at frame %d, %s is not %s", want.frame, want.texture, want.state)
		}
	}
}

func TestRealRecordingsShowHolders(t *testing.T) {
	for _, name := range []string{"cpp", "lua"} {
		t.Run(name, func(t *testing.T) { checkHolders(t, "testdata/engine/"+name+".jsonl") })
	}
}
