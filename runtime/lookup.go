package runtime

import (
	"errors"
	"fmt"
	"iter"

	"github.com/atlas/atlas/internal/suggest"
)

// MissError is the lookup of a name that is not in the frame cache. The engine
// returns null for it, and most games then crash.
type MissError struct {
	Name    string
	Removal Removal // zero if the name was never loaded
	known   iter.Seq[string]
}

// Error may ask the director for names that are alike.
func (m *MissError) Error() string {
	switch r := m.Removal; {
	case r.Call == "":
		return fmt.Sprintf("no loaded plist has a frame %q%s", m.Name, suggest.Hint(m.Name, m.known))
	case r.Call == ByCollector || r.Line == 0:
		return fmt.Sprintf("frame %q is gone: %s removed it at frame %d", m.Name, r.Call, r.Frame)
	default:
		return fmt.Sprintf("frame %q is gone: %s removed it at frame %d (line %d)", m.Name, r.Call, r.Frame, r.Line)
	}
}

// FrameNames returns the names and aliases that the cache answers to, in no order.
func (d *Director) FrameNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, found := range d.frames.entries {
			if found.resolve().frame != nil && !yield(name) {
				return
			}
		}
	}
}

// NameCount counts the names and aliases that have ever been cached.
func (d *Director) NameCount() int { return len(d.frames.entries) }

// resolve follows an alias, unless a frame of that very name hides it.
func (n *entry) resolve() *entry {
	if n.aliasOf != nil && n.frame == nil && n.evictedFrom == nil {
		return n.aliasOf
	}
	return n
}

// lookUp is getSpriteFrameByName, with the collector's reload.
func (d *Director) lookUp(name string) (*spriteFrame, error) {
	var removal *Removal
	if found := d.frames.entries[name]; found != nil {
		found = found.resolve()
		if p := found.evictedFrom; p != nil && !d.config.Collector.NoReload {
			if err := d.loadPlist(p, Asset{}); err != nil {
				return nil, err
			}
		}
		if found.frame != nil {
			return found.frame, nil
		}
		removal = found.removal
	}
	miss := &MissError{Name: name, known: d.FrameNames()}
	assign(&miss.Removal, removal)
	if hook := d.config.Hooks.Miss; hook != nil {
		hook(miss)
	}
	return nil, miss
}

// lookUpAll goes on after a miss, so that each is told, and returns the first.
func (d *Director) lookUpAll(names []string) (frames []*spriteFrame, firstMiss error) {
	frames = make([]*spriteFrame, len(names))
	for i, name := range names {
		var err error
		if frames[i], err = d.lookUp(name); err == nil {
			continue
		}
		if _, missed := errors.AsType[*MissError](err); !missed {
			return nil, err
		}
		if firstMiss == nil {
			firstMiss = err
		}
	}
	return frames, firstMiss
}
