package trace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

func TestStandIn(t *testing.T) {
	for node, want := range map[string]string{
		"AnimationCache#12": trace.AnimationCache, "unseen holder#3": trace.UnseenHolder, "texture of Label#3#4": trace.OwnTexture,
		"AnimationCache": "", "texture of the sky": "", "coin#14": "",
	} {
		if got, ok := trace.StandIn(node); got != want || ok != (want != "") {
			t.Errorf("StandIn(%q) = %q, %v; want %q", node, got, ok, want)
		}
	}
}

// drawFirstFrame plays events on the demo's art, which all happen in frame 0.
func drawFirstFrame(t *testing.T, header string, events ...string) (*trace.Reader, runtime.Stats, []runtime.SpriteReport) {
	t.Helper()
	text := header + "\n" + `{"frame":0,` + strings.Join(events, "}\n"+`{"frame":0,`) + "}\n"
	reader := sharedtest.Value(trace.NewReader("t.jsonl", strings.NewReader(text)))
	var sprites []runtime.SpriteReport
	player := trace.NewPlayer(reader, runtime.Config{
		Assets: &runtime.Assets{Locate: trace.Paths{Root: sharedtest.Root(t, "testdata", "demo", "res")}.Locate},
		Hooks:  runtime.Hooks{Sprite: func(s runtime.SpriteReport) { sprites = append(sprites, s) }},
	})
	sharedtest.Must(t, player.PlayTo(0))
	return reader, sharedtest.Value(player.Engine().Step(runtime.Target{})), sprites
}

const recordedHeader = `{"trace":1,"recorder":"cpp","size":[100,100]}`

func TestShapePlacesAPartOfATexture(t *testing.T) {
	_, _, sprites := drawFirstFrame(t, recordedHeader, `"op":"create","node":"a","texture":"menu.png"`,
		`"op":"add_child","node":"a","position":[5,7],"transform":[1,0,0.5,1],"rect":[8,8,10,20],"stretch":[3,1]`)
	if want := [4]runtime.Vec{{15, 27}, {45, 27}, {35, 7}, {5, 7}}; len(sprites) != 1 || sprites[0].Corners != want {
		t.Errorf("got %+v, want the corners %v", sprites, want)
	}
}

func TestShapeDecidesDrawCalls(t *testing.T) {
	two := []string{`"op":"create","node":"a","texture":"menu.png"`, `"op":"create","node":"b","texture":"menu.png"`, `"op":"add_child","node":"a"`}
	for _, c := range []struct {
		header, keys           string
		calls, sprites, custom int
	}{
		{recordedHeader, `"material":0`, 1, 2, 0},
		{recordedHeader, `"material":1`, 2, 2, 0},
		{recordedHeader, `"custom":true`, 1, 1, 1},
		{`{"trace":1,"size":[100,100]}`, `"material":1,"custom":true`, 1, 2, 0},
		{`{"trace":1,"size":[100,100]}`, `"material":"wood","rect":{}`, 1, 2, 0},
	} {
		_, got, _ := drawFirstFrame(t, c.header, append(slices.Clone(two), `"op":"add_child","node":"b",`+c.keys)...)
		if got.DrawCalls != c.calls || got.Sprites != c.sprites || got.Custom != c.custom {
			t.Errorf("%s with %s: got %+v", c.header, c.keys, got)
		}
	}
}

func TestOnlyAnEarlyRecordingLacksLayout(t *testing.T) {
	for _, c := range []struct {
		header, event string
		want          bool
	}{
		{`{"trace":1}`, `"op":"create","node":"Sprite#1"`, false},
		{recordedHeader, `"op":"create","node":"Sprite#1"`, true},
		{`{"trace":1}`, `"op":"create","node":"Sprite#1","position":[1,2]`, true},
		{`{"trace":1}`, `"op":"create","node":"hero"`, true},
	} {
		if reader, _, _ := drawFirstFrame(t, c.header, c.event); reader.HasLayout() != c.want {
			t.Errorf("%s %s: HasLayout is not %v", c.header, c.event, c.want)
		}
	}
}
