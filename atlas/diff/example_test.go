package diff_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/atlas/diff"
	"github.com/atlas/atlas/atlas/game"
)

func Example() {
	const res = "../../testdata/demo/res/"
	r, err := diff.Compare(&game.Game{}, res+"{hero,menu}.plist", res+"h*.plist", diff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Differs, r.Removed[0].Atlas)
	fmt.Println(r.Summary())
	// Output:
	// true menu.plist
	// Frames: 5 removed, 18 the same.
}
