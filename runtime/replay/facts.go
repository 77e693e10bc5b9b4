package replay

import (
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime"
)

// A moment is a frame, and a line of the trace.
type moment struct {
	frame int64
	line  int
}

// file is what happened to a texture file.
type file struct {
	path    string
	plists  []string
	bytes   int64  // of its first load
	loaded  moment // first
	absent  bool
	guessed bool // neither the file nor the trace says what it costs
	refusal *diag.Diagnostic

	everDrawn    bool
	unseenHolder bool // something that the recorder could not see held it, and may have drawn it

	copies    []*life  // the live ones
	lanes     []*Lane  // for a timeline
	evicted   eviction // the last
	reloads   []reload
	removal   runtime.Removal // of the last copy that was freed
	duplicate duplicate       // the costliest
	soleSpan  soleSpan        // the longest
}

// builtIn reports whether it is one of the textures that the engine makes for itself.
func (f *file) builtIn() bool { return runtime.IsBuiltIn(f.path) }

// life is what happened to one texture object.
type life struct {
	texture    *runtime.Texture // nil once it is freed
	file       *file            // nil for a node's own
	lane       *Lane
	share      Share
	loaded     moment
	born, died int64 // by the history's clock; died is 0 while it lives
	// lastUsed and freedAt are frames. They are set when it is freed, and lastUsed also when the trace ends.
	lastUsed, freedAt int64

	inUse          bool // when the last frame ended
	evicted        bool
	sole           soleSpan
	outsideChanges int // scene changes in a row at which only nodes outside all scenes held it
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
	bytes int64
}

// A duplicate is a further copy being loaded while the first lives.
type duplicate struct {
	moment
	removal runtime.Removal // of the first
	copies  int
	extra   int64 // the bytes of all but the first
}

// A soleSpan is a time in which one frame alone kept a texture in use.
type soleSpan struct {
	name          string
	share         float64
	from          moment
	frames, bytes int64
}

type sceneChange struct {
	moment
	leaving []*life // went out of use in its frame
}

type misuse struct {
	moment
	node, op string
	dead     bool // the node was destroyed before this line
}

type spike struct {
	moment
	nodes, died int
	freed       int64
}

// An overrun is the most that memory exceeded one budget by.
type overrun struct {
	moment
	budget, bytes int64
}
