package recorder

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
	"github.com/atlas/atlas/tools/standin"
)

// checkMapAndAnimation takes the trace of a game that shows sky.jpg as a tile map, and
// keeps boss.plist in the animation cache. It returns how many other textures there are.
func checkMapAndAnimation(t *testing.T, path string) (others int) {
	states := map[string]runtime.State{}
	for _, texture := range finishFrame(t, play(t, path, runtime.Config{}), 3).Textures() {
		if states[texture.Path()] = texture.State(); !texture.FromFile() {
			others++
		}
	}
	if states["res/sky.jpg"] != runtime.StateDrawn || states["res/boss.pvr.ccz"] != runtime.StateHeld {
		t.Errorf("the textures' states are %v", states)
	}
	var holders []string
	for _, ev := range sharedtest.Lines[event](t, path) {
		if holder, ok := trace.StandIn(ev.Node); ok && ev.Op == "create" {
			holders = append(holders, holder)
		}
	}
	if diff := cmp.Diff([]string{trace.AnimationCache}, holders); diff != "" {
		t.Errorf("invented holders (-want +got):\n%s", diff)
	}
	return others
}

func TestCPPSeesAnimationsMapsAndFontPages(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	standin.Compile(t, "testdata/holders.cpp").Run(t, standin.DemoAssets(t), path)
	if pages := checkMapAndAnimation(t, path); pages != 3 {
		t.Errorf("the trace has %d of the font's 3 pages", pages)
	}
	if events := sharedtest.Lines[event](t, path); events[len(events)-1] != (event{Frame: 4, Op: "end"}) {
		t.Errorf("the trace ends with %+v", events[len(events)-1])
	}
}

func TestLuaSeesAnimationsAndMaps(t *testing.T) {
	eachLua(t, func(t *testing.T, s standIn) {
		checkMapAndAnimation(t, s.run(t, script(t, `
			frames:addSpriteFrames("res/boss.plist")
			cc.AnimationCache:getInstance():addAnimation(cc.Animation:createWithSpriteFrames({frames:getSpriteFrame("owl_1.png")}), "flap")
			director:getRunningScene():addChild(ccexp.TMXTiledMap:create("res/sky.jpg"))`)).trace)
	})
}
