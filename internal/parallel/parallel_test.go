package parallel

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

func TestResultsKeepTheirOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	if got := Map([]int{3, 1, 2}, func(n int) int { return n * n }); !slices.Equal(got, []int{9, 1, 4}) {
		t.Errorf("got %v", got)
	}
	err := Try(1000, func(i int) error {
		if runtime.Gosched(); i >= 500 {
			return fmt.Errorf("item %d", i)
		}
		return nil
	})
	if fmt.Sprint(err) != "item 500" {
		t.Errorf("got %v, want the first failure", err)
	}
}
