package scene

import (
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

var (
	errTooDeep = diag.Errorf("", 0, "nodes nest past the limit of %d levels", limit.SceneDepth).WithFix("flatten the tree")
	errTooLong = diag.Errorf("", 0, "a list is past the limit of %s", plain.Count(limit.SceneNodes, "item")).WithFix("split the scene")
	errTooMany = diag.Errorf("", 0, "the scene is past the limit of %s, repeats included", plain.Count(limit.SceneNodes, "node")).
			WithFix("split it")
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
