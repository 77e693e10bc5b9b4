package replay_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
	"github.com/atlas/atlas/runtime/trace"
)

func Example() {
	result, err := replay.Run(trace.Source{Path: "../../testdata/demo/trace.jsonl"},
		replay.Options{Collector: &runtime.Collector{Idle: 60, Interval: 60}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Plain.PeakBytes>>10, "KiB as recorded,", result.PeakBytes>>10, "KiB with the collector")
	for _, reload := range result.Reloads {
		fmt.Println(reload.Texture, "is reloaded at frame", reload.Frame)
	}
	// Output:
	// 4996 KiB as recorded, 4484 KiB with the collector
	// menu.png is reloaded at frame 2100
}
