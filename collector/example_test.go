package collector_test

import (
	"fmt"
	"strings"

	"github.com/atlas/atlas/collector"
)

func Example() {
	firstLine, _, _ := strings.Cut(collector.Lua, "\n")
	fmt.Println(firstLine)
	// Output: -- AtlasCollector frees the textures that a cocos2d-x Lua game no longer uses, and brings them back on demand.
}
