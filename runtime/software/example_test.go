package software_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/software"
)

// A sprite of one white texel is drawn with the clean blur, whose halo grows past it.
func Example() {
	dot := image.NewRGBA(image.Rect(0, 0, 1, 1))
	dot.Set(0, 0, color.White)

	canvas := software.New()
	defer canvas.Close()
	engine := runtime.New(runtime.Config{Backend: canvas})
	sprite := engine.NewNode("dot")
	sprite.SetPicture(runtime.TextureSource{
		Width: 1, Height: 1, Premultiplied: true,
		Pixels: func() (*image.RGBA, error) { return dot, nil },
	})
	check(sprite.Set(runtime.Props{Position: &runtime.Vec{2.5, 0.5}, Blur: &runtime.Blur{Radius: 2}}))
	check(engine.Scene().AddChild(sprite))

	_, err := engine.Step(runtime.Target{Width: 5, Height: 1})
	check(err)
	picture, err := canvas.Picture()
	check(err)
	for x := range 5 {
		fmt.Println(picture.At(x, 0))
	}
	// Output:
	// {0 0 0 0}
	// {32 32 32 32}
	// {64 64 64 64}
	// {32 32 32 32}
	// {0 0 0 0}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
