package runtime

import (
	"errors"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
)

// autoreleased is an object with a release waiting in a pool.
type autoreleased interface{ release() }

func (d *Director) autorelease(object autoreleased) {
	top := &d.pools[len(d.pools)-1]
	*top = append(*top, object)
}

// PushPool opens a nested autorelease pool. Until it is popped, frames drain
// it and leave the pools below alone.
func (d *Director) PushPool() error {
	if len(d.pools) > limit.SceneDepth {
		return diag.Errorf("", 0, "more pools are pushed than the limit of %d", limit.SceneDepth).WithFix("pop them")
	}
	d.pools = append(d.pools, nil)
	return nil
}

// PopPool drains and closes the innermost nested pool.
func (d *Director) PopPool() error {
	if len(d.pools) == 1 {
		return errors.New("no pool was pushed, so none can be popped")
	}
	d.drain()
	d.pools = d.pools[:len(d.pools)-1]
	return nil
}

func (d *Director) drain() {
	top, before := &d.pools[len(d.pools)-1], d.Bytes()
	for _, object := range *top {
		object.release()
	}
	if hook := d.config.Hooks.Drain; hook != nil && len(*top) > 0 {
		nodes, dead := countNodes(*top)
		hook(nodes, dead, before-d.Bytes())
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
