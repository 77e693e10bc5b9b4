package scene

import (
	"fmt"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

var (
	errTooDeep = fmt.Errorf("nodes nest past the limit of %d levels; flatten the tree", limit.SceneDepth)
	errTooLong = fmt.Errorf("a list is past the limit of %s; split the scene", plain.Count(limit.SceneNodes, "item"))
	errTooMany = fmt.Errorf("the scene is past the limit of %s, repeats included; split it", plain.Count(limit.SceneNodes, "node"))
)

// checkSize counts punctuation, which refuses a huge scene long before a parse would.
func checkSize(text []byte) (offset int, err error) {
	var nodes, depth, commas int // the commas since the latest bracket
	var previous byte            // of the punctuation
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if c == '{' && (previous == '[' || previous == ',') {
				nodes++
			}
			if previous, depth, commas = c, depth+1, 0; nodes > limit.SceneNodes {
				return i, errTooMany
			} else if depth > 4*limit.SceneDepth {
				return i, errTooDeep
			}
		case ']', '}':
			depth, commas = depth-1, 0
		case ':':
			previous = c
		case ',':
			if previous, commas = c, commas+1; commas >= limit.SceneNodes {
				return i, errTooLong
			}
		}
	}
	return 0, nil
}
