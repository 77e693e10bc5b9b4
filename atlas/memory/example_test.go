package memory_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/memory"
)

func Example() {
	r, err := memory.Price(&game.Game{}, []string{"../../testdata/demo/res"}, memory.Options{Budget: new(int64(4 << 20))})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(r.Textures), "textures take", r.TotalBytes, "bytes")
	fmt.Println("problems:", len(r.Problems), "over the budget:", r.Exceeded())
	fmt.Println(r.Advice[0].Message)
	// Output:
	// 5 textures take 5115904 bytes
	// problems: 0 over the budget: true
	// 57.1% of the page lies under no frame
}
