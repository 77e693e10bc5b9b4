package replay

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime/trace"
)

// bigGame has 300 atlases of 60 frames, from 256 KiB to 4 MiB.
func bigGame() gameFiles {
	g := gameFiles{sides: map[string]int{}, plists: map[string]sheet{}}
	for i := range 300 {
		s := sheet{texture: fmt.Sprintf("atlas%d.png", i)}
		for j := range 60 {
			s.frames = append(s.frames, fmt.Sprintf("atlas%d/frame%d.png", i, j))
		}
		g.sides[s.texture], g.plists[fmt.Sprintf("atlas%d.plist", i)] = 256<<(i%3), s
	}
	return g
}

// writePlay writes hours of play: 216,000 frames and 1,000,000 events an hour, on
// 500 live nodes, with a scene of 12 atlases every half minute.
func writePlay(b *testing.B, hours int) string {
	path := filepath.Join(b.TempDir(), "play.jsonl")
	file, err := os.Create(path)
	sharedtest.Must(b, err)
	out := bufio.NewWriter(file)
	var (
		random, encoder = rand.New(rand.NewPCG(1, 2)), json.NewEncoder(out)
		frame, events   int64
		atlases         [12]int
		nodes           [500]string
	)
	emit := func(ev event) { ev.Frame = frame; events++; sharedtest.Must(b, encoder.Encode(ev)) }
	sprite := func() string {
		return fmt.Sprintf("atlas%d/frame%d.png", atlases[random.IntN(len(atlases))], random.IntN(60))
	}
	spawn := func(i int) {
		nodes[i] = fmt.Sprint("Sprite#", events)
		emit(event{Op: "create", Node: nodes[i], Sprite: sprite()})
		emit(event{Op: "add_child", Node: nodes[i]})
	}
	for ; frame < int64(hours)*216_000; frame++ {
		if frame%1800 == 0 {
			emit(event{Op: "replace_scene"})
			for i := range atlases {
				atlases[i] = random.IntN(1 + random.IntN(300))
				emit(event{Op: "load_plist", Plist: fmt.Sprintf("atlas%d.plist", atlases[i])})
			}
			for i := range nodes {
				spawn(i)
			}
		}
		for events < (frame+1)*1_000_000/216_000 {
			switch i, what := random.IntN(len(nodes)), random.IntN(20); {
			case what < 6:
				emit(event{Op: "remove", Node: nodes[i]})
				spawn(i)
			case what < 16:
				emit(event{Op: "set_sprite", Node: nodes[i], Sprite: sprite()})
			case what < 19:
				emit(event{Op: "set_visible", Node: nodes[i], Visible: new(random.IntN(4) > 0)})
			default:
				first := sprite()
				folder, _, _ := strings.Cut(first, "/")
				emit(event{Op: "animate", Node: nodes[i], Sprites: []string{first, folder + "/frame1.png", folder + "/frame2.png"}, Delay: 0.1})
			}
		}
	}
	sharedtest.Must(b, out.Flush())
	sharedtest.Must(b, file.Close())
	return path
}

func open(b *testing.B, path string) *os.File {
	file, err := os.Open(path)
	sharedtest.Must(b, err)
	b.Cleanup(func() { file.Close() })
	return file
}

func replayFile(b *testing.B, root, path string, options Options) *Result {
	result, err := Run(trace.Source{Path: path, Paths: trace.Paths{Root: root}}, options)
	sharedtest.Must(b, err)
	return result
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// BenchmarkPlay sets a whole report, with its run of the plain engine, beside
// encoding/json merely decoding the same lines into a struct.
func BenchmarkPlay(b *testing.B) {
	for _, hours := range []int{1, 10} {
		b.Run(fmt.Sprint(hours, "h"), func(b *testing.B) {
			root := bigGame().write(b)
			path, options := writePlay(b, hours), Options{Collector: defaults()}
			var decoding, replaying float64
			for b.Loop() {
				decoding += seconds(func() {
					for lines := bufio.NewScanner(open(b, path)); lines.Scan(); {
						sharedtest.Must(b, json.Unmarshal(lines.Bytes(), new(event)))
					}
				})
				replaying += seconds(func() { replayFile(b, root, path, options) })
			}
			mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}} // all that the process has ever needed at once
			metrics.Read(mapped)
			b.ReportMetric(replaying/float64(b.N), "s/replay")
			b.ReportMetric(replaying/decoding, "x-json")
			b.ReportMetric(float64(mapped[0].Value.Uint64())/1e6, "MB")
		})
	}
}

// BenchmarkSweep sets all of --sweep, which begins with a replay, beside that replay.
func BenchmarkSweep(b *testing.B) {
	root := bigGame().write(b)
	path, options := writePlay(b, 1), Options{Collector: defaults()}
	var replaying, sweeping float64
	for b.Loop() {
		replaying += seconds(func() { replayFile(b, root, path, options) })
		sweeping += seconds(func() {
			swept := replayFile(b, root, path, Options{Collector: defaults(), Sweep: &Grid{}})
			b.ReportMetric(float64(len(swept.Sweep.Settings)), "settings")
		})
	}
	b.ReportMetric(sweeping/replaying, "x-replay")
}

// BenchmarkQuietFrames shows that time does not depend on how long nothing happens.
func BenchmarkQuietFrames(b *testing.B) {
	root := smallGame.write(b)
	options := Options{Collector: defaults()}
	for _, frames := range []int64{1e3, 1e12} {
		text := script(fmt.Sprintf(`0 load_plist plist=a.plist; 0 show x a1; 0 animate node=x sprites=["a2","a3"] delay=0.1; %d end`, frames))
		b.Run(fmt.Sprint(frames), func(b *testing.B) {
			for b.Loop() {
				replay(b, root, text, options)
			}
		})
	}
}

// BenchmarkAnimatedCrowd is the worst that animations do: on each of 500 nodes,
// every step binds another texture, and no stretch of the trace is quiet.
func BenchmarkAnimatedCrowd(b *testing.B) {
	const nodes, frames, framesAStep = 500, 21_600, 6
	events := []event{{Op: "load_plist", Plist: "a.plist"}, {Op: "load_plist", Plist: "b.plist"}}
	for frame := range int64(frames) {
		node := fmt.Sprint(frame % nodes)
		if frame < nodes {
			events = append(events, event{Frame: frame, Op: "create", Node: node}, event{Frame: frame, Op: "add_child", Node: node})
		}
		events = append(events, event{Frame: frame, Op: "animate", Node: node, Sprites: []string{"a1", "b1"}, Delay: framesAStep / 60.0})
	}
	root := smallGame.write(b)
	text, options := encode(events), Options{}
	for b.Loop() {
		replay(b, root, text, options)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(nodes*frames/framesAStep), "ns/step")
}
