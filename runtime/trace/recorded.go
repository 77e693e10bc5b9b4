package trace

import "strings"

// The holders that a recorder stands a node in for.
const (
	AnimationCache = "AnimationCache" // the game keeps its animations on purpose
	UnseenHolder   = "unseen holder"  // such as a skeleton, or a frame that the game retained
	OwnTexture     = "texture of"     // a texture outside the cache, such as a label's
)

// StandIn reports whether a recorder invented the node of this name, and for which holder.
// Such a node is in no source file of the game, so no advice should name it.
func StandIn(node string) (holder string, ok bool) {
	for _, lead := range []string{AnimationCache + "#", UnseenHolder + "#", OwnTexture + " "} {
		if strings.HasPrefix(node, lead) && isNumbered(node) {
			return lead[:len(lead)-1], true
		}
	}
	return "", false
}

// isNumbered reports whether a node's name ends as recorders end them, like coin#14.
func isNumbered(node string) bool {
	name := strings.TrimRight(node, "0123456789")
	return name != node && strings.HasSuffix(name, "#")
}

// HasLayout reports whether the events read so far say where the nodes are and in which
// order they are drawn. Early recorders did not, so their traces have no true draw calls.
func (r *Reader) HasLayout() bool { return r.Header.Recorder != "" || !r.numbered || r.placed }

// noteLayout knows an early recording by its nodes' names, and by its lack of positions.
func (r *Reader) noteLayout(ev *Event) {
	r.placed = r.placed || ev.args.Position != nil
	r.numbered = r.numbered || ev.op.onNew != nil && isNumbered(ev.Node)
}
