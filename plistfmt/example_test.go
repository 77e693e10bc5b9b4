package plistfmt_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/plistfmt"
)

func Example() {
	sheet, err := plistfmt.ReadFile("../testdata/demo/res/hero.plist")
	if err != nil {
		log.Fatal(err)
	}
	frame := sheet.Frames[sheet.Names()["fall.png"]]
	fmt.Println(frame.Name, "is", frame.Size(), "and covers", frame.Footprint())

	_, err = sheet.Convert(2)
	fmt.Println(err)
	// Output:
	// jump.png is {74,119} and covers (70,261)-(189,335)
	// format 2 cannot hold the polygon mesh of frame "gem.png"
}
