package trace_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

func Example() {
	reader, err := trace.NewReader("example.jsonl", strings.NewReader(`
{"frame": 0, "op": "load_plist", "plist": "assets/hero.plist"}
{"frame": 5, "op": "create", "node": "hero", "sprite": "idle.png"}
{"frame": 5, "op": "add_child", "node": "hero"}
{"frame": 90, "op": "remove", "node": "hero"}`))
	if err != nil {
		log.Fatal(err)
	}
	paths := trace.Paths{Root: "../../testdata/demo/res", Prefixes: map[string]string{"assets": ""}}
	player := trace.NewPlayer(reader, runtime.Config{Assets: &runtime.Assets{Locate: paths.Locate}})
	if err := player.PlayTo(60); err != nil {
		log.Fatal(err)
	}
	stats, err := player.Engine().Step(runtime.Target{Width: 640, Height: 480})
	fmt.Println(stats.Sprites, "sprite,", player.Engine().Bytes(), "bytes,", err)
	// Output: 1 sprite, 1048576 bytes, <nil>
}
