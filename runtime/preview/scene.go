package preview

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

// A scene's director runs in ticks that divide both a millisecond and a frame at
// 60 a second, so that both delays and Options.AtFrame are exact.
const (
	ticksPerSecond = 3000
	ticksPerFrame  = ticksPerSecond / 60
)

// sceneFile shows a scene at some moments.
type sceneFile struct {
	scene    *scene.Scene
	director *runtime.Director
	moments  []int64 // a tick for each step
	lengths  []time.Duration

	// The nodes that the director holds now.
	builtAt int64
	blur    runtime.Blur
}

func openScene(o Options, config runtime.Config) (content, error) {
	s, err := scene.ReadFile(o.Path)
	if err != nil {
		return nil, err
	}
	s.Size = cmp.Or(o.Size, s.Size)
	config.FPS = ticksPerSecond
	file := &sceneFile{scene: s, director: runtime.New(config), moments: []int64{o.AtFrame * ticksPerFrame}}
	if file.moments[0] > limit.FrameNumber {
		return nil, diag.Errorf(o.Path, 0, "frame %d is past the limit of %s for a scene", o.AtFrame, plain.Number(int64(limit.FrameNumber/ticksPerFrame))).
			WithOption("at-frame")
	}
	animations, err := s.Build(file.director)
	if err != nil || !o.Animate || len(animations) == 0 {
		return file, err
	}
	changes, err := changesOf(animations, int64(math.Ceil(o.Duration*ticksPerSecond)))
	if err != nil {
		return nil, diag.At(o.Path, 0, err)
	}
	file.moments = nil
	for i, end := range changes[1:] {
		file.moments = append(file.moments, (changes[i]+end)/2) // the middle is safe from rounding
		file.lengths = append(file.lengths, time.Duration(end-changes[i])*time.Second/ticksPerSecond)
	}
	return file, nil
}

func ticksOf(a scene.Animation) (step, loop int64) {
	step = int64(math.Round(a.Delay * ticksPerSecond))
	return step, step * int64(len(a.Frames))
}

// changesOf returns the ticks at which some node changes its frame, from 0 to
// the given length. A length of zero stands for the natural one.
func changesOf(animations []scene.Animation, length int64) ([]int64, error) {
	length = cmp.Or(length, naturalLength(animations))
	changes := map[int64]bool{0: true, length: true}
	reached := map[int64]int64{} // by step, so that a thousand alike cost no more than one
	for _, a := range animations {
		step, loop := ticksOf(a)
		end := length
		if a.Loops > 0 {
			end = min(end, loop*int64(a.Loops))
		}
		for ; reached[step] < end; reached[step] += step {
			if changes[reached[step]] = true; len(changes) > limit.AnimationSteps+1 {
				return nil, diag.Errorf("", 0, "the animation is past the limit of %s", plain.Count(limit.AnimationSteps, "picture")).
					WithFix("give a shorter duration").WithOption("duration")
			}
		}
	}
	return slices.Sorted(maps.Keys(changes)), nil
}

// naturalLength lets the animations that end do so, and those that loop come
// round together, unless that takes long; then the longest comes round.
func naturalLength(animations []scene.Animation) int64 {
	const longestLoop = 12 * ticksPerSecond
	var ending, longest, together int64 = 1, 1, 1
	for _, a := range animations {
		_, loop := ticksOf(a)
		if a.Loops > 0 {
			ending = max(ending, loop*int64(a.Loops))
			continue
		}
		if longest = max(longest, loop); together <= longestLoop {
			together *= loop / gcd(together, loop)
		}
	}
	if together > longestLoop {
		together = longest
	}
	return (ending + together - 1) / together * together
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (f *sceneFile) delays() []time.Duration { return f.lengths }

func (f *sceneFile) prepare(step int, blur runtime.Blur) (setup, error) {
	// Time cannot be turned back, nor a blur taken off, so the scene starts anew.
	if f.director.Frame() > f.builtAt+f.moments[step] || f.blur != blur && f.blur.Radius > 0 {
		f.director.ReplaceScene()
		f.builtAt = f.director.Frame()
		if _, err := f.scene.Build(f.director); err != nil {
			return setup{}, err
		}
	}
	f.blur = blur
	f.director.SkipTo(f.builtAt + f.moments[step])
	return setup{director: f.director, target: f.scene.Target()}, nil
}
