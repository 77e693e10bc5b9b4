package plain

import (
	"bytes"
	"encoding/json"
)

// JSONPair reads exactly two numbers. An array alone would take a longer or a shorter
// list in silence, and would read as zero the null that JavaScript writes for NaN.
func JSONPair(data []byte) (pair [2]float32, ok bool) {
	numbers := make([]float32, 0, len(pair))
	if json.Unmarshal(data, &numbers) != nil || len(numbers) != len(pair) || bytes.Contains(data, []byte("null")) {
		return pair, false
	}
	return [2]float32(numbers), true
}
