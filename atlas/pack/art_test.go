package pack_test

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

// haloed is 20x10, solid from (8,1) to (12,5), with one faint pixel at (2,7).
func haloed() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, 20, 10))
	for i := range 16 {
		img.SetNRGBA(8+i%4, 1+i/4, color.NRGBA{200, 0, 0, 255})
	}
	img.SetNRGBA(2, 7, color.NRGBA{0, 200, 0, 9})
	return img
}

func artFrame(t *testing.T, opts pack.Options) plistfmt.Frame {
	plan, err := pack.PlanSprites(t.Context(), []pack.Sprite{{Name: "a.png", Image: haloed()}}, "a.plist", opts)
	sharedtest.Must(t, err)
	drawn := plan.Render(0)
	sharedtest.Value(drawn.Verify())
	return drawn.Sheet.Frames[0]
}

func TestTrimThresholdAndMargin(t *testing.T) {
	for _, c := range []struct {
		threshold, margin int
		scale             float64
		want              image.Rectangle
	}{
		{9, 0, 1, image.Rect(2, 1, 12, 8)},
		{10, 0, 1, image.Rect(8, 1, 12, 5)},
		{10, 2, 1, image.Rect(6, 0, 14, 7)},
		{0, 3, 1, image.Rect(0, 0, 15, 10)},
		{10, 1, 2, image.Rect(15, 1, 25, 11)},
	} {
		opts := pack.Options{ArtOptions: pack.ArtOptions{TrimThreshold: c.threshold, TrimMargin: c.margin}, Scales: []float64{c.scale}}
		if got := artFrame(t, opts).Trim(); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestACropLeavesTheAnchorOnItsPixel(t *testing.T) {
	art := pack.ArtOptions{TrimThreshold: 10, Crop: pack.CropFlush, Anchor: &plistfmt.Point{X: 0.5, Y: 0.5}}
	f := artFrame(t, pack.Options{ArtOptions: art})
	if f.SourceSize != (plistfmt.Size{W: 4, H: 4}) || f.Offset != (plistfmt.Point{}) || *f.Anchor != (plistfmt.Point{X: 0.5, Y: 0}) {
		t.Errorf("flush: %+v, anchor %v", f, *f.Anchor)
	}
	art.Crop = pack.CropKeepOffset
	if f := artFrame(t, pack.Options{ArtOptions: art}); f.SourceSize != (plistfmt.Size{W: 4, H: 4}) || f.Offset != (plistfmt.Point{Y: 2}) || *f.Anchor != *art.Anchor {
		t.Errorf("keep-position: %+v, anchor %v", f, *f.Anchor)
	}
}

func TestAnimationsOfNumberedFrames(t *testing.T) {
	var sprites []pack.Sprite
	for name := range strings.FieldsSeq("run_10.png run_9.png run_1.png run_1_n.png run_2_n.png fly/01.png fly/02.png 1.png 2.png icon@2x.png icon@3x.png lone_1.png a1/b.png a2/b.png " +
		"fly_3.png fly_4.png hop(1).png hop(2).png") {
		sprites = append(sprites, pack.Sprite{Name: name, Image: haloed()})
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "hero-animations.plist")
	write := func(fps float64) error {
		opts := pack.Options{ArtOptions: pack.ArtOptions{Animations: true, FrameRate: fps, NoExtension: true}}
		_, err := (&pack.Writer{}).Write(sharedtest.Value(pack.Pack(t.Context(), sprites, filepath.Join(dir, "hero{n}.plist"), opts)))
		return err
	}
	sharedtest.Must(t, write(24), write(8))
	list, got := sharedtest.Value(plistfmt.ReadAnimations(file)), map[string][]string{}
	for _, animation := range list.Animations {
		for _, step := range animation.Steps {
			if got[animation.Name] = append(got[animation.Name], step.Frame); step.Seconds != 0.125 {
				t.Errorf("%s shows for %v s", step.Frame, step.Seconds)
			}
		}
	}
	want := map[string][]string{
		"run": {"run_1", "run_9", "run_10"}, "run_n": {"run_1_n", "run_2_n"}, "fly": {"fly/01", "fly/02"}, "hero": {"1", "2"},
		"fly_3": {"fly_3", "fly_4"}, "hop": {"hop(1)", "hop(2)"},
	}
	if diff := cmp.Diff(want, got) + cmp.Diff([]string{"hero0.plist"}, list.Sheets); diff != "" {
		t.Error(diff)
	}

	list.Animations[0].Steps[1].Seconds = 1
	sharedtest.Must(t, os.WriteFile(file, list.Encode(), 0o666))
	if write(8) == nil {
		t.Error("a list with timing of its own was overwritten")
	}
}
