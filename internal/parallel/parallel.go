// Package parallel spreads work over the cores and joins the results in input
// order, so that the outcome does not depend on how many cores there are.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with every index below n, one call at a time on each core.
func Each(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}

// Map returns what work gives for each item.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	Each(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// Try is Each for work that can fail. It returns the error of the lowest
// index, and starts no work beyond an index that has failed.
func Try(n int, work func(i int) error) error {
	var (
		mu       sync.Mutex
		first    error
		failedAt = n
	)
	Each(n, func(i int) {
		mu.Lock()
		late := i > failedAt
		mu.Unlock()
		if late {
			return
		}
		if err := work(i); err != nil {
			mu.Lock()
			defer mu.Unlock()
			if i < failedAt {
				first, failedAt = err, i
			}
		}
	})
	return first
}
