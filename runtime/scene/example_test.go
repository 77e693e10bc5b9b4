package scene_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

func ExampleParse() {
	_, err := scene.Parse("menu.json", []byte(`{
		"size": [480, 320],
		"nodes": [{"frame": "logo.png", "pozition": [240, 200]}]
	}`))
	fmt.Println(err)
	// Output: menu.json:3: a node has no key "pozition"; did you mean "position"?
}

func ExampleScene_Build() {
	s, err := scene.Parse("row.json", []byte(`{"size": [480, 320], "nodes": [{"name": "slot", "repeat": {"count": 3}}]}`))
	if err != nil {
		log.Fatal(err)
	}
	engine := runtime.New(runtime.Config{})
	if _, err := s.Build(engine); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(engine.Scene().Children()), "nodes")
	// Output: 3 nodes
}
