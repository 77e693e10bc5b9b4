package inspect_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/inspect"
)

func Example() {
	r, err := inspect.Describe(&game.Game{}, []string{"../../testdata/demo/res/menu.plist"}, inspect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	menu := r.Atlases[0]
	fmt.Printf("format %d, %d frames on %dx%d, %d bytes\n", menu.Format, len(menu.Frames), menu.Texture.Width, menu.Texture.Height, r.TotalBytes)
	// Output: format 0, 5 frames on 512x256, 524288 bytes
}
