package scene_test

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

// parse reads a scene that lies beside a.plist, whose frames run_1, run_2 and run_10 are 4x4.
func parse(t *testing.T, nodes string) *scene.Scene {
	t.Helper()
	t.Chdir(t.TempDir())
	const frame = "<dict><key>frame</key><string>{{0,0},{4,4}}</string><key>sourceSize</key><string>{4,4}</string></dict>"
	const plist = "<plist><dict><key>frames</key><dict><key>run_10</key>" + frame + "<key>run_1</key>" + frame + "<key>run_2</key>" + frame +
		"</dict><key>metadata</key><dict><key>format</key><integer>2</integer></dict></dict></plist>"
	var page strings.Builder
	sharedtest.Must(t, png.Encode(&page, image.NewNRGBA(image.Rect(0, 0, 4, 4))))
	sharedtest.Must(t, os.WriteFile("a.png", []byte(page.String()), 0o666))
	sharedtest.Must(t, os.WriteFile("a.plist", []byte(plist), 0o666))
	s, err := scene.Parse("s.json", []byte(`{"size": [100, 100], "plists": ["a.plist"], "nodes": [`+"\n"+nodes+"]}"))
	sharedtest.Must(t, err)
	return s
}

// play returns each sprite of some frames as its picture and its top left corner.
func play(t *testing.T, s *scene.Scene, frames int) (drawn []string) {
	t.Helper()
	e := runtime.New(runtime.Config{FPS: 10, Hooks: runtime.Hooks{Sprite: func(r runtime.SpriteReport) {
		drawn = append(drawn, fmt.Sprint(r.Frame, r.Corners[0]))
	}}})
	_, err := s.Build(e)
	sharedtest.Must(t, err)
	for range frames {
		_, err = e.Step(s.Target())
		sharedtest.Must(t, err)
	}
	return drawn
}

func TestRepeatCopiesChildrenInColumns(t *testing.T) {
	s := parse(t, `{"position": [10, 50], "repeat": {"count": 3, "columns": 2, "step": [20, -30]},
		"children": [{"frame": "run_1", "anchor": [0, 1], "position": [1, 2]}]}`)
	want := []string{"run_1[11 52]", "run_1[31 52]", "run_1[11 22]"}
	if got := play(t, s, 1); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnimationPlaysAGlobInNaturalOrder(t *testing.T) {
	s := parse(t, `{"animate": {"frames": "run_*", "delay": 0.1}}`)
	want := []string{"run_1[-2 2]", "run_2[-2 2]", "run_10[-2 2]", "run_1[-2 2]"}
	if got := play(t, s, 4); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBuildNamesTheLine(t *testing.T) {
	for nodes, want := range map[string]string{
		"{\"children\": [\n{\"frame\": \"run_11\"}]}": `s.json:3: no loaded plist has a frame "run_11"; did you mean "run_1`,
		`{"image": "b.png"}`:                          "s.json:2: b.png: ",
		`{"animate": {"frames": "jump_*"}}`:           `s.json:2: no frame matches "jump_*"`,
	} {
		if _, err := parse(t, nodes).Build(runtime.New(runtime.Config{})); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
