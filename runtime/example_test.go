package runtime_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/runtime"
)

func Example() {
	engine := runtime.New(runtime.Config{
		Collector: &runtime.Collector{Idle: 60, Interval: 60},
		Hooks: runtime.Hooks{Evict: func(t *runtime.Texture, why runtime.Reason) {
			fmt.Printf("evicted (%s): %d bytes, last used at frame %d\n", why, t.Bytes(), t.LastUsed())
		}},
	})
	if err := engine.LoadPlist("../testdata/demo/res/hero.plist"); err != nil {
		log.Fatal(err)
	}
	hero := engine.NewNode("hero")
	if err := hero.SetFrame("idle.png"); err != nil {
		log.Fatal(err)
	}
	if err := engine.Scene().AddChild(hero); err != nil {
		log.Fatal(err)
	}
	engine.SkipTo(30)
	hero.Remove()
	engine.SkipTo(600)
	// Output: evicted (idle): 1048576 bytes, last used at frame 29
}
