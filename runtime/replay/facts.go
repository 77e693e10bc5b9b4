package replay

import (
	"github.com/atlas/atlas/runtime"
)

// A moment is a frame, and a line of the trace.
type moment struct {
	frame int64
	line  int
}

// file is what happened to a texture file.
type file struct {
	path   string
	plists []string
	bytes  int64
	loaded moment // first
	absent bool
	// refusal says why the device would not load it.
	refusal   string
	everDrawn bool

	copies     []*life // live ones, each at its lane's index; nil where that is free
	lanes      [][]Span
	evicted    eviction // the last
	reloads    []reload
	removal    runtime.Removal // of the last copy that was freed
	duplicates []duplicate
	soleSpan   soleSpan // the longest
}

// builtIn reports whether it is one of the textures that the engine makes for itself.
func (f *file) builtIn() bool { return runtime.IsBuiltIn(f.path) }

// life is what happened to one texture object.
type life struct {
	texture      *runtime.Texture // nil once it is freed
	path         string
	file         *file // nil for a node's own
	lane         int
	bytes        int64
	loaded       moment
	born, died   int64 // by the history's clock; died is 0 while it lives
	inUse        bool  // when the last frame ended
	evicted      bool
	sole         soleSpan
	strayChanges int // scene changes in a row at which only stray nodes held it
	leak         int // its index in leaks, while strayChanges > 0
}

// peak is the moment of the most memory so far.
type peak struct {
	clock int64   // the history's
	load  *life   // the last before it
	gone  []*life // alive then, and freed since
}

func (p *peak) includes(l *life) bool { return l.born <= p.clock && (l.died == 0 || l.died > p.clock) }

type eviction struct {
	evictedAt, lastUsed int64
	reason              runtime.Reason
}

// A reload comes with the eviction that led to it.
type reload struct {
	moment
	eviction
}

// A duplicate is a second copy being loaded while the first lives.
type duplicate struct {
	moment
	removal runtime.Removal // of the first
}

// A soleSpan is a time in which one frame alone kept a texture in use.
type soleSpan struct {
	name   string
	share  float64
	from   moment
	frames int64
}

type sceneChange struct {
	moment
	leaving []*life
}

type misuse struct {
	moment
	node, op string
	dead     bool // the node was destroyed before this line
}

// A leak is a texture that only nodes outside all scenes held at a scene change.
type leak struct {
	texture string
	bytes   int64
	holders []runtime.Holder
	since   int64
	changes int
	lasting bool // until the trace ended
}

type spike struct {
	moment
	nodes, died int
	freed       int64
}

// An overrun is the worst that memory exceeded one budget by.
type overrun struct {
	moment
	budget, bytes int64
}
