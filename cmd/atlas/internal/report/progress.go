package report

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// patience is how long work may take before it shows a bar.
const patience = 400 * time.Millisecond

// Progress is a bar for long work. It shows only on a terminal, and may be advanced concurrently.
type Progress struct {
	mu      sync.Mutex
	w       io.Writer // nil once there is nothing more to show
	label   string
	started time.Time
	done    int64
	total   int64
	bar     *progressbar.ProgressBar
}

// NewProgress starts counting towards total, which is -1 if it is unknown.
func NewProgress(w io.Writer, label string, total int64) *Progress {
	if !isTerminal(w) {
		w = nil
	}
	return &Progress{w: w, label: label, total: total, started: time.Now()}
}

// Add counts n more units of work as done.
func (p *Progress) Add(n int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
	if p.w == nil || time.Since(p.started) < patience {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(p.total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(false))
	}
	_ = p.bar.Set64(p.done) // a bar that cannot be drawn is no reason to stop
}

// Write counts bytes, for use with io.TeeReader.
func (p *Progress) Write(data []byte) (int, error) {
	p.Add(int64(len(data)))
	return len(data), nil
}

// Done wipes the bar. Call it before printing anything else.
func (p *Progress) Done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Finish()
	}
	p.w, p.bar = nil, nil
}
