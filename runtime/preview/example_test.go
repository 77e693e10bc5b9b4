package preview_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/preview"
)

func ExampleDraw() {
	result, err := preview.Draw(preview.Options{Path: "../../testdata/demo/scene.json", Backend: canvas.Software})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Image.Bounds().Size(), "in", result.DrawCalls, "draw calls, or", result.IfOneAtlas, "from one atlas")
	// Output: (640,360) in 8 draw calls, or 3 from one atlas
}
