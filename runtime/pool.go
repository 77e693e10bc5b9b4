package runtime

import (
	"errors"
	"fmt"

	"github.com/atlas/atlas/internal/limit"
)

// autoreleased is an object with a release waiting in a pool.
type autoreleased interface{ release() }

func (e *Engine) autorelease(object autoreleased) {
	top := &e.pools[len(e.pools)-1]
	*top = append(*top, object)
}

// PushPool opens a nested autorelease pool. Until it is popped, frames drain
// it and leave the pools below alone.
func (e *Engine) PushPool() error {
	if len(e.pools) > limit.SceneDepth {
		return fmt.Errorf("more pools are pushed than the limit of %d; pop them", limit.SceneDepth)
	}
	e.pools = append(e.pools, nil)
	return nil
}

// PopPool drains and closes the innermost nested pool.
func (e *Engine) PopPool() error {
	if len(e.pools) == 1 {
		return errors.New("no pool was pushed, so none can be popped")
	}
	e.drain()
	e.pools = e.pools[:len(e.pools)-1]
	return nil
}

func (e *Engine) drain() {
	top, before := &e.pools[len(e.pools)-1], e.Bytes()
	for _, object := range *top {
		object.release()
	}
	if hook := e.config.Hooks.Drain; hook != nil && len(*top) > 0 {
		nodes, dead := countNodes(*top)
		hook(nodes, dead, before-e.Bytes())
	}
	clear(*top)
	*top = (*top)[:0]
}

func countNodes(pool []autoreleased) (nodes, dead int) {
	for _, object := range pool {
		if n, ok := object.(*Node); ok && !n.isScene {
			nodes++
			if n.refs == 0 {
				dead++
			}
		}
	}
	return nodes, dead
}
