package trace

import (
	"reflect"
	"slices"
	"strings"

	"github.com/atlas/atlas/runtime"
)

// A need is some keys that an op reads, and what a line must have of them.
type need struct {
	keys  string // with spaces between them
	what  string // worded to follow "OP needs"
	given func(*args) bool
}

var (
	node      = need{"node", `"node", the node's name`, func(a *args) bool { return a.Node != "" }}
	plist     = need{"plist", `"plist", a path`, func(a *args) bool { return a.Plist != "" }}
	texture   = need{"texture", `"texture", a path`, func(a *args) bool { return a.Texture != "" }}
	asset     = need{"plist texture", `"plist" or "texture", a path`, func(a *args) bool { return a.Plist != "" || a.Texture != "" }}
	sprite    = need{"sprite", `"sprite", a frame's name`, func(a *args) bool { return a.Sprite != "" }}
	sprites   = need{"sprites", `"sprites", a list of frame names`, func(a *args) bool { return len(a.Sprites) > 0 }}
	delay     = need{"delay", `"delay", the seconds that each frame lasts, above 0`, func(a *args) bool { return a.Delay > 0 }}
	size      = need{"width height", `"width" and "height", in pixels`, func(a *args) bool { return a.Width != 0 && a.Height != 0 }}
	visible   = need{"visible", `"visible", true or false`, func(a *args) bool { return a.Visible != nil }}
	markLabel = need{"label", `"label", the moment's name`, func(a *args) bool { return a.Label != "" }}
	budget    = need{"bytes", `"bytes", a whole number; 0 is no budget`, func(a *args) bool { return a.Bytes != nil && isWhole(*a.Bytes, 1<<53) }}

	loadOptions = optional("texture pixelFormat width height")
	properties  = optional(keysOf[runtime.Props]() + shape.keys)
	shape       = optional(keysOf[runtime.Shape]())
)

func optional(keys string) need { return need{keys: keys, given: func(*args) bool { return true }} }

func keysOf[T any]() (keys string) {
	for field := range reflect.TypeFor[T]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys += " " + key
	}
	return keys
}

func (o *op) reads(key string) bool {
	return key == "frame" || key == "op" ||
		slices.ContainsFunc(o.needs, func(n need) bool { return n.has(key) })
}

func (n need) has(key string) bool { return slices.Contains(strings.Fields(n.keys), key) }
