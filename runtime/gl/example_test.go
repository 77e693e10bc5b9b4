package gl_test

import (
	"fmt"
	"image/color"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/gl"
	"github.com/atlas/atlas/runtime/software"
)

// A program that draws with GL where it can. Package canvas makes this choice in one call.
func ExampleOpen() {
	canvas, err := gl.Open()
	if err != nil {
		canvas = software.New()
	}
	defer canvas.Close()

	engine := runtime.New(runtime.Config{Backend: canvas})
	if _, err := engine.Step(runtime.Target{Width: 64, Height: 48, Background: color.RGBA{48, 64, 80, 255}}); err != nil {
		panic(err)
	}
	picture, err := canvas.Picture()
	if err != nil {
		panic(err)
	}
	fmt.Println(picture.Rect.Size(), picture.At(0, 0))
	// Output: (64,48) {48 64 80 255}
}
