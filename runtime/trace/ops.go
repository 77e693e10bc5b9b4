package trace

import (
	"maps"

	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/runtime"
)

// An op is one kind of event. To add one, add a row to ops and to docs/trace.md.
type op struct {
	needs []need // other keys are ignored
	// One of these is set: the op is a call on the engine, on a node that it
	// creates, or on a node that exists.
	onEngine func(*runtime.Director, *args) error
	onNew    func(*runtime.Node, *args) error
	onNode   func(*Player, *runtime.Node, *args) error
}

var ops = map[string]*op{
	"load_plist":   engineOp(func(e *runtime.Director, a *args) error { return e.Load(a.Asset) }, plist, loadOptions),
	"load_texture": engineOp(loadTexture, texture, loadOptions),

	"remove_plist":           engineOp(func(e *runtime.Director, a *args) error { return e.RemovePlist(a.Plist) }, plist),
	"remove_sprite_frame":    callOp(func(e *runtime.Director, a *args) { e.RemoveFrame(a.Sprite) }, sprite),
	"remove_texture":         callOp(func(e *runtime.Director, a *args) { e.RemoveTexture(a.Texture) }, texture),
	"remove_texture_frames":  callOp(func(e *runtime.Director, a *args) { e.RemoveTextureFrames(a.Texture) }, texture),
	"remove_unused_frames":   callOp(func(e *runtime.Director, _ *args) { e.RemoveUnusedFrames() }),
	"remove_unused_textures": callOp(func(e *runtime.Director, _ *args) { e.RemoveUnusedTextures() }),
	"remove_all_frames":      callOp(func(e *runtime.Director, _ *args) { e.RemoveAllFrames() }),
	"remove_all_textures":    callOp(func(e *runtime.Director, _ *args) { e.RemoveAllTextures() }),

	"create":         {needs: []need{node, optional("sprite texture"), properties}, onNew: create},
	"create_texture": {needs: []need{node, size, optional("pixelFormat"), properties}, onNew: createTexture},
	"add_child":      {needs: []need{node, optional("parent"), properties}, onNode: (*Player).addChild},
	"remove":         nodeOp(remove, optional("cleanup")),
	"retain":         nodeOp(func(n *runtime.Node, _ *args) error { n.Retain(); return nil }),
	"release":        nodeOp(func(n *runtime.Node, _ *args) error { n.Release(); return nil }),
	"destroy":        nodeOp(func(n *runtime.Node, _ *args) error { n.Discard(); return nil }),
	"set":            nodeOp(set, properties),
	"set_visible":    nodeOp(func(n *runtime.Node, a *args) error { return n.Set(runtime.Props{Visible: a.Visible}) }, visible),
	"set_sprite":     nodeOp(func(n *runtime.Node, a *args) error { return n.SetFrame(a.Sprite) }, sprite),
	"set_texture":    nodeOp(setTexture, optional("texture")),
	"animate":        nodeOp(animate, sprites, delay, optional("loops")),
	"stop":           nodeOp(func(n *runtime.Node, _ *args) error { n.Stop(); return nil }),

	"replace_scene": callOp(func(e *runtime.Director, _ *args) { e.ReplaceScene() }),
	"push_scene":    engineOp(func(e *runtime.Director, _ *args) error { return e.PushScene() }),
	"pop_scene":     engineOp(func(e *runtime.Director, _ *args) error { return e.PopScene() }),
	"pool_push":     engineOp(func(e *runtime.Director, _ *args) error { return e.PushPool() }),
	"pool_pop":      engineOp(func(e *runtime.Director, _ *args) error { return e.PopPool() }),

	"preload":    engineOp(func(e *runtime.Director, a *args) error { return e.Preload(a.Asset) }, asset, loadOptions),
	"unload":     callOp(func(e *runtime.Director, a *args) { e.Unload(a.Asset) }, asset),
	"protect":    callOp(func(e *runtime.Director, a *args) { e.Protect(a.Asset) }, asset),
	"unprotect":  callOp(func(e *runtime.Director, a *args) { e.Unprotect(a.Asset) }, asset),
	"set_budget": callOp(func(e *runtime.Director, a *args) { e.SetBudget(int64(*a.Bytes)) }, budget),

	"mark": callOp(func(*runtime.Director, *args) {}, markLabel),
	"end":  callOp(func(*runtime.Director, *args) {}),
}

func engineOp(call func(*runtime.Director, *args) error, needs ...need) *op {
	return &op{needs: needs, onEngine: call}
}

// callOp is engineOp for a call that cannot fail.
func callOp(call func(*runtime.Director, *args), needs ...need) *op {
	return engineOp(func(e *runtime.Director, a *args) error { call(e, a); return nil }, needs...)
}

func nodeOp(call func(*runtime.Node, *args) error, needs ...need) *op {
	return &op{needs: append([]need{node}, needs...), onNode: func(_ *Player, n *runtime.Node, a *args) error { return call(n, a) }}
}

func findOp(name string) (*op, error) {
	if found := ops[name]; found != nil {
		return found, nil
	}
	if name == "" {
		return nil, badLine(`the line has no "op"`).WithFix("an event looks like %s, and a header belongs on the first line", exampleLine)
	}
	unknown := badLine("there is no op %.40q", name)
	if nearest, ok := suggest.Nearest(name, maps.Keys(ops)); ok {
		return nil, unknown.WithFix("did you mean %q?", nearest)
	}
	return nil, unknown.WithFix("docs/trace.md lists them")
}

func loadTexture(e *runtime.Director, a *args) error {
	image := a.Asset
	image.Plist = "" // not a key of this op
	return e.Load(image)
}

func create(n *runtime.Node, a *args) (err error) {
	switch {
	case a.Sprite != "" && a.Texture != "":
		return badLine(`create has both "sprite" and "texture"`).WithFix("give one of them")
	case a.Sprite != "":
		err = n.SetFrame(a.Sprite)
	case a.Texture != "":
		err = n.SetImage(a.Texture)
	default:
		n.ClearPicture()
	}
	if isFault(err) {
		return err
	}
	return set(n, a)
}

func set(n *runtime.Node, a *args) error {
	n.Reshape(a.Shape)
	return n.Set(a.Props)
}

func createTexture(n *runtime.Node, a *args) error {
	if err := n.SetBlank(a.Width, a.Height, a.PixelFormat); err != nil {
		return err
	}
	return set(n, a)
}

func (p *Player) addChild(n *runtime.Node, a *args) error {
	parent := p.engine.Scene()
	if a.Parent != "" {
		if parent = p.node(a.parent, a.Parent); parent == nil {
			return nil
		}
	}
	if err := set(n, a); err != nil {
		return err
	}
	return parent.AddChild(n)
}

func remove(n *runtime.Node, a *args) error {
	if a.Cleanup == nil || *a.Cleanup {
		n.Remove()
	} else {
		n.Detach()
	}
	return nil
}

func setTexture(n *runtime.Node, a *args) error {
	if a.Texture == "" {
		n.ClearPicture()
		return nil
	}
	return n.SetImage(a.Texture)
}

func animate(n *runtime.Node, a *args) error {
	if a.Loops == repeatForever {
		return n.Animate(a.Sprites, a.Delay, 0)
	}
	return n.Animate(a.Sprites, a.Delay, a.Loops)
}

// repeatForever is how games tell Animation::setLoops to go on for ever.
const repeatForever = -1
