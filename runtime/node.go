package runtime

import (
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
)

// Node is a node of the scene graph, and a sprite once it has a picture.
// When its RefCount is zero it is destroyed, and only Name and RefCount may be called.
type Node struct {
	// What each frame reads comes first, in few cache lines.
	first, next *Node // its first child and its next sibling, in order of arrival until they are sorted
	unsorted    bool
	isScene     bool
	height      int32 // no path down from here is longer
	placement
	sprite
	*shape
	style

	parent, last, prev *Node
	animation          *animation

	director *Director
	name     string
	// The lines that created it, added it to its parent, and gave it its picture.
	line, addedLine, pictureLine int

	refs    int
	retains []int // the lines of the game's unmatched retains
	// extraReleases holds the lines of releases that no retain matches. They are
	// counted apart from refs, so that a replay can go on after they do harm.
	extraReleases []int
}

// NewNode returns an empty, autoreleased node. The name is only a label.
func (d *Director) NewNode(name string) *Node {
	if d.deadNodes > len(d.nodes)/2 {
		d.nodes = slices.DeleteFunc(d.nodes, func(n *Node) bool { return n.refs == 0 })
		d.deadNodes = 0
	}
	n := &Node{director: d, name: name, line: d.line, refs: 1, style: defaultStyle(), shape: &plainShape}
	d.nodes = append(d.nodes, n)
	d.autorelease(n)
	return n
}

// Name returns the node's label.
func (n *Node) Name() string { return n.name }

// Line returns the line that created the node; see [Director.SetLine].
func (n *Node) Line() int { return n.line }

// Children returns the node's children.
func (n *Node) Children() (children []*Node) {
	for child := n.first; child != nil; child = child.next {
		children = append(children, child)
	}
	return children
}

// RefCount returns the node's reference count.
func (n *Node) RefCount() int { return n.refs - len(n.extraReleases) }

// Retain takes a reference for the game.
func (n *Node) Retain() {
	if extra := len(n.extraReleases); extra > 0 {
		n.extraReleases = n.extraReleases[:extra-1]
		return
	}
	n.retains = append(n.retains, n.director.line)
	n.retain()
}

// Release gives up a reference of the game's. Without a Retain to match, it
// takes the reference of the node's parent or pool. When that frees the node
// under its owner, Hooks.OverRelease is told and the release is undone.
func (n *Node) Release() {
	if held := len(n.retains); held > 0 {
		n.retains = n.retains[:held-1]
		n.release()
		return
	}
	n.extraReleases = append(n.extraReleases, n.director.line)
	n.checkOverRelease()
}

// Discard removes the node from its parent and undoes every Retain, for a
// caller that saw a node die without seeing who let it go.
func (n *Node) Discard() {
	n.retain()
	n.cleanUp()
	n.Detach()
	for len(n.retains) > 0 {
		n.Release()
	}
	n.release()
}

func (n *Node) retain() { n.refs++ }

func (n *Node) release() {
	n.refs--
	n.checkOverRelease()
	if n.refs == 0 {
		n.destroy()
	}
}

func (n *Node) checkOverRelease() {
	if len(n.extraReleases) < max(1, n.refs) {
		return
	}
	if hook := n.director.config.Hooks.OverRelease; hook != nil {
		for _, line := range n.extraReleases {
			hook(n, line)
		}
	}
	n.extraReleases = nil
}

func (n *Node) destroy() {
	for n.first != nil {
		n.first.Detach()
	}
	n.setPicture(nil, nil, false)
	n.director.deadNodes++
}

// AddChild makes child the newest of the node's children.
func (n *Node) AddChild(child *Node) error {
	if child.parent != nil {
		return diag.Errorf("", 0, "node %q is already a child of %q", child.name, child.parent.name).WithFix("remove it first")
	}
	height := child.height
	for above := n; above != nil; above = above.parent {
		if above == child {
			return fmt.Errorf("node %q cannot be added below itself", child.name)
		}
		height++
	}
	if height > limit.SceneDepth {
		return fmt.Errorf("node %q would nest past the limit of %d levels", child.name, limit.SceneDepth)
	}
	for above, h := n, child.height+1; above != nil && above.height < h; above, h = above.parent, h+1 {
		above.height = h
	}
	child.retain()
	child.addedLine = n.director.line
	n.link(child)
	child.refresh()
	return nil
}

// Remove takes the node from its parent, if it has one, and stops the
// animations on it and below it.
func (n *Node) Remove() {
	if n.parent != nil {
		n.cleanUp()
		n.Detach()
	}
}

// Detach is Remove without the cleanup: animations pause, and keep their nodes alive.
func (n *Node) Detach() {
	if n.parent != nil {
		n.parent.unlink(n)
		n.refresh()
		n.release()
	}
}

func (n *Node) cleanUp() {
	n.Stop()
	for child := n.first; child != nil; child = child.next {
		child.cleanUp()
	}
}

func (n *Node) link(child *Node) {
	child.parent, child.prev, child.next = n, n.last, nil
	if n.last == nil {
		n.first = child
	} else {
		n.last.next = child
		n.unsorted = n.unsorted || child.z < n.last.z
	}
	n.last = child
}

func (n *Node) unlink(child *Node) {
	if child.prev == nil {
		n.first = child.next
	} else {
		child.prev.next = child.next
	}
	if child.next == nil {
		n.last = child.prev
	} else {
		child.next.prev = child.prev
	}
	child.parent, child.prev, child.next = nil, nil, nil
}
