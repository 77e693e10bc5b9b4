package scene

import (
	"cmp"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

// Build loads the scene's plists and adds its nodes to the director's newest
// scene, ready for d.Step(s.Target()). Each node is named by its label, or else
// by its picture, and knows its line.
//
// It returns the animations that it started, with names in place of globs and
// once for all of a node's repeats.
func (s *Scene) Build(d *runtime.Director) ([]Animation, error) {
	b := builder{path: s.Path, director: d, frames: map[*Animation][]string{}}
	for _, plist := range s.Plists {
		d.SetLine(plist.Line)
		if err := d.LoadPlist(plist.Path); err != nil {
			return nil, diag.At(s.Path, plist.Line, err)
		}
	}
	if err := b.addAll(d.Scene(), s.Nodes); err != nil {
		return nil, err
	}
	return b.started, nil
}

type builder struct {
	path     string
	director *runtime.Director

	names      pick.Names // nil until an animation needs them
	frames     map[*Animation][]string
	heldFrames int
	started    []Animation
}

func (b *builder) addAll(parent *runtime.Node, nodes []*Node) error {
	for _, n := range nodes {
		repeat := cmp.Or(n.Repeat, &Repeat{Count: 1})
		for i := range repeat.Count {
			node, err := b.add(parent, n, repeat.offset(i))
			if err != nil {
				return diag.At(b.path, n.Line, err)
			}
			if err := b.addAll(node, n.Children); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Repeat) offset(i int) runtime.Vec {
	columns := cmp.Or(r.Columns, r.Count)
	return runtime.Vec{float32(float32(i%columns) * r.Step[0]), float32(float32(i/columns) * r.Step[1])}
}

func (b *builder) add(parent *runtime.Node, n *Node, offset runtime.Vec) (*runtime.Node, error) {
	frames, err := b.framesOf(n.Animation)
	if err != nil {
		return nil, err
	}
	frame := n.Frame
	if frame == "" && len(frames) > 0 {
		frame = frames[0]
	}
	b.director.SetLine(n.Line)
	node := b.director.NewNode(cmp.Or(n.Name, frame, n.Image))
	for _, picture := range n.Earlier {
		if err := show(node, picture); err != nil {
			return nil, err
		}
	}
	if frame != "" || n.Image != "" {
		err = show(node, Picture{frame, n.Image})
	}
	if err == nil && n.NineSlice != nil {
		err = node.Slice(*n.NineSlice)
	}
	if err != nil {
		return nil, err
	}

	props, position := n.Props, *cmp.Or(n.Position, &runtime.Vec{})
	props.Position = &runtime.Vec{position[0] + offset[0], position[1] + offset[1]}
	if err := node.Set(props); err != nil {
		return nil, err
	}
	if err := parent.AddChild(node); err != nil || n.Animation == nil {
		return node, err
	}
	return node, node.Animate(frames, n.Animation.Delay, n.Animation.Loops)
}

func show(node *runtime.Node, picture Picture) error {
	switch {
	case picture.Image != "":
		return node.SetImage(picture.Image)
	case picture.Frame != "":
		return node.SetFrame(picture.Frame)
	}
	node.ClearPicture()
	return nil
}

// framesOf returns the frames that one more node is to hold for an animation, if it has one.
func (b *builder) framesOf(a *Animation) (frames []string, err error) {
	if a == nil {
		return nil, nil
	}
	if frames = b.frames[a]; frames == nil {
		if b.names == nil {
			b.names = pick.From(b.director.FrameNames())
		}
		if frames, err = b.names.MatchAll(a.Frames); err != nil {
			return nil, err
		}
		b.frames[a] = frames
		b.started = append(b.started, Animation{Frames: frames, Delay: a.Delay, Loops: a.Loops})
	}
	if b.heldFrames += len(frames); b.heldFrames > limit.SceneAnimationFrames {
		return nil, diag.Errorf("", 0, "the scene's animations are past the limit of %s in all", plain.Count(limit.SceneAnimationFrames, "frame")).
			WithFix("animate fewer nodes")
	}
	return frames, nil
}
