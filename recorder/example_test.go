package recorder_test

import (
	"fmt"
	"strings"

	"github.com/atlas/atlas/recorder"
)

func Example() {
	firstLine, _, _ := strings.Cut(recorder.Lua, "\n")
	fmt.Println(firstLine)
	// Output: -- AtlasRecorder writes a trace of a running cocos2d-x Lua game for `atlas gc-report` and `atlas preview`.
}
