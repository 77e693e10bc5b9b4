//go:build cgo && (linux || darwin || windows)

package gl

import (
	"fmt"
	goruntime "runtime"
	"sync"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// thread is the one OS thread that a context is current on. Owning it leaves the
// caller's goroutine free to move, and its thread free for a window's context.
type thread struct {
	context *context
	work    chan func()
	done    chan struct{}
}

func startThread() (*thread, error) {
	context, err := newContext()
	if err != nil {
		return nil, err
	}
	t := &thread{context: context, work: make(chan func()), done: make(chan struct{})}
	go func() {
		goruntime.LockOSThread()
		defer goruntime.UnlockOSThread()
		for work := range t.work {
			work()
			t.done <- struct{}{}
		}
	}()
	t.do(func() {
		if err = context.makeCurrent(); err == nil {
			err = loadFunctions(context)
		}
	})
	if err != nil {
		t.stop()
		return nil, err
	}
	return t, nil
}

// The binding keeps GL's entry points in package variables, which a second
// context must not write while the first one draws.
var functions struct {
	sync.Once
	err error
}

func loadFunctions(c *context) error {
	functions.Do(func() {
		if err := gl.InitWithProcAddrFunc(c.procAddress); err != nil {
			functions.err = fmt.Errorf("the driver lacks %w", err)
		}
	})
	return functions.err
}

// do runs work on the thread and waits for it.
func (t *thread) do(work func()) {
	t.work <- work
	<-t.done
}

func (t *thread) stop() {
	t.do(t.context.release)
	close(t.work)
	t.context.destroy()
}
