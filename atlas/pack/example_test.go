package pack_test

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"log"

	"github.com/atlas/atlas/atlas/pack"
)

func ExamplePack() {
	// The same bar, at two places on its canvas.
	var sprites []pack.Sprite
	for i, name := range []string{"left.png", "right.png"} {
		canvas := image.NewNRGBA(image.Rect(0, 0, 64, 64))
		draw.Draw(canvas, image.Rect(0, 10, 30, 20).Add(image.Pt(34*i, 0)), image.White, image.Point{}, draw.Src)
		sprites = append(sprites, pack.Sprite{Name: name, Image: canvas})
	}

	result, err := pack.Pack(context.Background(), sprites, "res/bars.plist", pack.Options{NoRotate: []string{"*"}})
	if err != nil {
		log.Fatal(err)
	}
	// new(pack.Writer).Write(result) would put the files on the disk.
	for _, page := range result.Pages {
		fmt.Printf("%s: %d frames on %dx%d\n", page.Texture, page.Frames, page.Width, page.Height)
	}
	// Output: res/bars.png: 2 frames on 32x12
}
