package atlas_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/atlas"
)

func Example() {
	var loader atlas.Loader
	hero, err := loader.Open("../testdata/demo/res/hero.plist")
	if err != nil {
		log.Fatal(err)
	}
	page, err := hero.Decode()
	if err != nil {
		log.Fatal(err)
	}
	sprite, err := atlas.Sprite(page.Straight(), hero.Sheet.Frames[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the page is %.0f%% full; its first sprite is %v\n", 100*hero.Occupancy(), sprite.Rect.Size())
	// Output: the page is 40% full; its first sprite is (112,144)
}
