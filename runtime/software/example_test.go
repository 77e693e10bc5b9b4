package software_test

import (
	"fmt"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/software"
)

func Example() {
	canvas := software.New()
	defer canvas.Close()
	engine := runtime.New(runtime.Config{Backend: canvas})
	check(engine.LoadPlist("../../testdata/demo/res/level.plist"))

	// An opaque tile of 64x64, whose right edge is at x = 3.
	tile := engine.NewNode("tile")
	check(tile.SetFrame("ground.png"))
	check(tile.Set(runtime.Props{Position: &runtime.Vec{-29, 0}, Blur: &runtime.Blur{Radius: 2}}))
	check(engine.Scene().AddChild(tile))

	_, err := engine.Step(runtime.Target{Width: 5, Height: 1})
	check(err)
	picture, err := canvas.Picture()
	check(err)
	for x := range 5 {
		fmt.Print(picture.RGBAAt(x, 0).A, " ")
	}
	// Output: 255 255 191 64 0
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
