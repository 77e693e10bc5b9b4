package pack

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/atlas/atlas/internal/plain"
)

// notes gathers warnings from any goroutine. Those about frames fold into one for each kind.
type notes struct {
	mu     sync.Mutex
	frames map[string][]string // by sentence
}

func (n *notes) note(format string, args ...any) { n.add(fmt.Sprintf(format, args...)) }

func (n *notes) add(sentence string, frames ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.frames == nil {
		n.frames = map[string][]string{}
	}
	n.frames[sentence] = append(n.frames[sentence], frames...)
}

func (n *notes) sentences() []string {
	sentences := slices.Sorted(maps.Keys(n.frames))
	for i, sentence := range sentences {
		if names := slices.Compact(slices.Sorted(slices.Values(n.frames[sentence]))); len(names) > 0 {
			sentences[i] = fmt.Sprintf("frame %q%s: %s", names[0], plain.AndMore(len(names)-1), sentence)
		}
	}
	return sentences
}
