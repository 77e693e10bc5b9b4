package collector

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
	"github.com/atlas/atlas/tools/standin"
)

// outcome is what a collector did in a play-through, with the keys of gc-report's JSON.
type outcome struct {
	Evictions             []eviction
	Reloads               []reload
	Misses                []miss
	PeakBytes, FinalBytes int64
}

type eviction struct {
	Frame           int64
	Texture, Reason string
	Bytes, LastUsed int64
}

type reload struct {
	Frame   int64
	Texture string
}

type miss struct {
	Frame  int64
	Sprite string
}

// diff lets the events of one frame come in any order.
func (o outcome) diff(got outcome) string {
	return gocmp.Diff(o, got, cmpopts.EquateEmpty(),
		cmpopts.SortSlices(func(a, b eviction) int {
			return cmp.Or(cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Texture, b.Texture))
		}),
		cmpopts.SortSlices(func(a, b reload) int { return cmp.Or(cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Texture, b.Texture)) }))
}

// testCase is a trace, the collector's settings, and what the rules make of them.
type testCase struct {
	trace, root string
	settings    runtime.Collector
	want        outcome
}

func readCases(t *testing.T, dir, root string) (cases []testCase) {
	for _, path := range sharedtest.Value(filepath.Glob(filepath.Join(dir, "*.expected.json"))) {
		var file struct {
			Flags []string
			outcome
		}
		sharedtest.Must(t, json.Unmarshal(sharedtest.Value(os.ReadFile(path)), &file))
		cases = append(cases, testCase{strings.TrimSuffix(path, ".expected.json") + ".jsonl", root, parseFlags(t, file.Flags), file.outcome})
	}
	if len(cases) == 0 {
		t.Fatalf("there are no cases in %s", dir)
	}
	return cases
}

func parseFlags(t *testing.T, args []string) (c runtime.Collector) {
	var budget bytesize.Size
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Int64Var(&c.Idle, "idle", 60, "")
	flags.Int64Var(&c.Interval, "interval", 60, "")
	flags.Var(&budget, "budget", "")
	flags.BoolVar(&c.KeepUndrawn, "keep-undrawn", false, "")
	flags.BoolVar(&c.NoReload, "no-reload", false, "")
	sharedtest.Must(t, flags.Parse(args))
	c.Budget = int64(budget)
	return c
}

// replay plays a case on the runtime, which is the collector that gc-report forecasts with.
func (c testCase) replay(t *testing.T) (o outcome) {
	file := sharedtest.Value(os.Open(c.trace))
	defer file.Close()
	reader := sharedtest.Value(trace.NewReader(c.trace, file))
	var director *runtime.Director
	player := trace.NewPlayer(reader, runtime.Config{
		Assets:    &runtime.Assets{Locate: trace.Paths{Root: c.root}.Locate},
		Collector: &c.settings,
		Hooks: runtime.Hooks{
			Evict: func(gone *runtime.Texture, why runtime.Reason) {
				o.Evictions = append(o.Evictions, eviction{director.Frame(), gone.Path(), string(why), gone.Bytes(), gone.LastUsed()})
			},
			Load: func(loaded *runtime.Texture, again bool) {
				o.PeakBytes = max(o.PeakBytes, director.Bytes())
				if again {
					o.Reloads = append(o.Reloads, reload{director.Frame(), loaded.Path()})
				}
			},
			Miss: func(m *runtime.MissError) { o.Misses = append(o.Misses, miss{director.Frame(), m.Name}) },
		},
	})
	director = player.Engine()
	for ev := new(trace.Event); ; {
		err := reader.Read(ev)
		if errors.Is(err, io.EOF) {
			break
		}
		sharedtest.Must(t, err, player.Play(ev))
	}
	director.SkipTo(director.Frame() + 1)
	o.FinalBytes = director.Bytes()
	return o
}

// event is a line of a case.
type event struct {
	Frame   int64  `json:"frame"`
	Op      string `json:"op"`
	Node    string `json:"node,omitempty"`
	Parent  string `json:"parent,omitempty"`
	Sprite  string `json:"sprite,omitempty"`
	Plist   string `json:"plist,omitempty"`
	Texture string `json:"texture,omitempty"`
	Visible *bool  `json:"visible,omitempty"`
	Bytes   *int64 `json:"bytes,omitempty"`
}

// row is the event for testdata/play.lua and play.cpp: the frame, the op, the node and one value, with tabs between.
func (e event) row() string {
	op, value := e.Op, e.Parent+e.Sprite+e.Plist+e.Texture
	switch {
	case op == "create" && e.Sprite != "":
		op = "create_sprite"
	case op == "create" && e.Texture != "":
		op = "create_image"
	case e.Visible != nil:
		value = strconv.FormatBool(*e.Visible)
	case e.Bytes != nil:
		value = fmt.Sprint(*e.Bytes)
	}
	return fmt.Sprintf("%d\t%s\t%s\t%s\n", e.Frame, op, e.Node, value)
}

// play runs a case in a game's collector, which with a further argument records itself into that file.
func (c testCase) play(t *testing.T, program standin.Program, more ...string) outcome {
	var rows strings.Builder
	var files []string
	for _, e := range sharedtest.Lines[event](t, c.trace) {
		if file := e.Plist + e.Texture; file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
		if e.Op != "" {
			rows.WriteString(e.row())
		}
	}
	s := c.settings
	args := strings.Fields(fmt.Sprintln(s.Idle, s.Interval, s.Budget, s.KeepUndrawn))
	out, log := program.Run(t, slices.Concat([]string{standin.Assets(t, c.root, files...), standin.File(t, "events.tsv", rows.String())}, args, more)...)
	if strings.Contains(log, "stopped") {
		t.Error(log)
	}
	return parseOutcome(out)
}

// parseOutcome reads the players' lines: "miss FRAME NAME", "bytes PEAK FINAL", or "WHAT FRAME TEXTURE BYTES LAST_USED".
func parseOutcome(out string) (o outcome) {
	for line := range strings.Lines(strings.ReplaceAll(out, standin.Root, "")) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		number := func(i int) int64 { return sharedtest.Value(strconv.ParseInt(fields[i], 10, 64)) }
		switch fields[0] {
		case "miss":
			o.Misses = append(o.Misses, miss{number(1), fields[2]})
		case "bytes":
			o.PeakBytes, o.FinalBytes = number(1), number(2)
		case "reload":
			o.Reloads = append(o.Reloads, reload{number(1), fields[2]})
		default:
			o.Evictions = append(o.Evictions, eviction{number(1), fields[2], fields[0], number(3), number(4)})
		}
	}
	return o
}

func (c testCase) name() string { return strings.TrimSuffix(filepath.Base(c.trace), ".jsonl") }

func demoCases(t *testing.T) []testCase {
	return readCases(t, "testdata/cases", sharedtest.Root(t, "testdata", "demo"))
}

func TestCasesInGo(t *testing.T) {
	for _, c := range demoCases(t) {
		if diff := c.want.diff(c.replay(t)); diff != "" {
			t.Errorf("%s (-rules +runtime):\n%s", c.name(), diff)
		}
	}
}

func TestCasesInTheGamesCollectors(t *testing.T) {
	t.Parallel()
	cases := slices.Concat(demoCases(t), randomCases(t, 12))
	test := func(t *testing.T, program standin.Program) {
		checkCases(t, program, cases)
		t.Run("shared", func(t *testing.T) {
			checkCases(t, program, readCases(t, sharedtest.Path(t, "gc-cases"), sharedtest.Path(t)))
		})
		t.Run("beside the recorder", func(t *testing.T) { checkRecording(t, program) })
	}
	t.Run("cpp", func(t *testing.T) { test(t, standin.Compile(t, "testdata/play.cpp")) })
	standin.EachLua(t, func(t *testing.T, lua standin.Program) { test(t, append(lua, "testdata/play.lua")) })
}

func checkCases(t *testing.T, program standin.Program, cases []testCase) {
	for _, c := range cases {
		if c.settings.NoReload { // a game's collector always reloads
			continue
		}
		t.Run(c.name(), func(t *testing.T) {
			if diff := c.want.diff(c.play(t, program)); diff != "" {
				t.Errorf("(-rules +collector):\n%s", diff)
			}
		})
	}
}

// Beside a collector, a recorder writes the game as it would be without one: the replay of that
// trace evicts and reloads just what the collector did.
func checkRecording(t *testing.T, program standin.Program) {
	for _, c := range demoCases(t) {
		if !slices.Contains([]string{"lookup_reloads", "scene_changes", "pool_holds", "budget_oldest_first"}, c.name()) {
			continue
		}
		recorded := c
		recorded.trace = filepath.Join(t.TempDir(), "trace.jsonl")
		played := c.play(t, program, recorded.trace)
		if diff := c.want.diff(played) + c.want.diff(recorded.replay(t)); diff != "" {
			t.Errorf("%s (-rules +played, then +replayed):\n%s", c.name(), diff)
		}
	}
}
