//go:build cgo && (linux || darwin || windows)

package gl

import (
	"fmt"
	goruntime "runtime"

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
		if err = context.makeCurrent(); err != nil {
			return
		}
		if err = gl.InitWithProcAddrFunc(context.procAddress); err != nil {
			err = fmt.Errorf("the driver lacks %w", err)
		}
	})
	if err != nil {
		t.stop()
		return nil, err
	}
	return t, nil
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
