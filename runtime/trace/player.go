package trace

import (
	"errors"
	"io"
	"maps"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

// Player plays a trace's events on an engine of its own.
type Player struct {
	// Dangling, if set, is told the name of a destroyed node that an event uses.
	// The event is passed over.
	Dangling func(node string)

	reader   *Reader
	engine   *runtime.Director
	nodes    map[nodeKey]*runtime.Node // the dead among them, until there are forgetAt
	forgetAt int
	ahead    *Event // PlayTo has read it, and it is not yet due
}

// NewPlayer makes an engine for the trace that r reads. The trace's header
// gives the config its FPS and View.
func NewPlayer(r *Reader, config runtime.Config) *Player {
	config.FPS, config.View = r.Header.FPS, r.Header.Size
	return &Player{reader: r, engine: runtime.New(config), nodes: map[nodeKey]*runtime.Node{}}
}

// Engine returns the engine that the player drives.
func (p *Player) Engine() *runtime.Director { return p.engine }

// PlayTo reads and plays the events up to those of the given frame, which is
// then the next to run: draw it with the engine's Step. It may be called again
// with a later frame. A frame past the trace's end is an error.
func (p *Player) PlayTo(frame int64) error {
	if err := p.playEvents(frame); err != nil {
		return err
	}
	if err := p.reader.Reaches(frame); err != nil {
		return err
	}
	p.engine.SkipTo(frame)
	return nil
}

func (p *Player) playEvents(lastFrame int64) error {
	for {
		if p.ahead == nil {
			ev := new(Event)
			if err := p.reader.Read(ev); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			p.ahead = ev
		}
		if p.ahead.Frame > lastFrame {
			return nil
		}
		if err := p.Play(p.ahead); err != nil {
			return err
		}
		p.ahead = nil
	}
}

// Play runs the frames before an event's, and then the event. A miss is no
// error, since the replay goes on: the engine's Hooks.Miss hears of it.
func (p *Player) Play(ev *Event) error {
	p.engine.SkipTo(ev.Frame)
	p.engine.SetLine(ev.Line)
	if err := p.apply(ev); isFault(err) {
		return diag.At(p.reader.path, ev.Line, p.reader.Paths.explain(err))
	}
	return nil
}

func isFault(err error) bool {
	_, missed := errors.AsType[*runtime.MissError](err)
	return err != nil && !missed
}

func (p *Player) apply(ev *Event) error {
	switch op, a := ev.op, &ev.args; {
	case op.onEngine != nil:
		return op.onEngine(p.engine, a)
	case op.onNew != nil:
		n, err := p.newNode(a.node, a.Node)
		if err != nil {
			return err
		}
		return op.onNew(n, a)
	case ev.Op == "destroy" && p.alive(a.node) == nil:
		return nil // it went with its parent
	default:
		if n := p.node(a.node, a.Node); n != nil {
			return op.onNode(p, n, a)
		}
		return nil
	}
}

func (p *Player) newNode(key nodeKey, name label) (*runtime.Node, error) {
	if p.engine.NodeCount() >= limit.TraceNodes {
		return nil, badLine("more nodes are alive than the limit of %s", plain.Number(limit.TraceNodes)).WithFix("check that the trace removes or releases them")
	}
	if len(p.nodes) >= p.forgetAt {
		maps.DeleteFunc(p.nodes, func(_ nodeKey, n *runtime.Node) bool { return n.RefCount() == 0 })
		p.forgetAt = 2*len(p.nodes) + 64
	}
	n := p.engine.NewNode(string(name))
	p.nodes[key] = n
	return n, nil
}

func (p *Player) alive(key nodeKey) *runtime.Node {
	if n := p.nodes[key]; n != nil && n.RefCount() > 0 {
		return n
	}
	return nil
}

// node is alive for a node that the game counts on.
func (p *Player) node(key nodeKey, name label) *runtime.Node {
	n := p.alive(key)
	if n == nil && p.Dangling != nil {
		p.Dangling(string(name))
	}
	return n
}
