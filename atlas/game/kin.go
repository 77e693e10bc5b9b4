package game

import "github.com/atlas/atlas/atlas"

// Kin groups the frames that one node may show in turn: those of a numbered series, or
// of an animation in a plist. A frame or an alias that is in two groups joins them.
type Kin struct{ parent map[string]string }

// Kin finds the groups of the game's frames.
func (x *Index) Kin() Kin {
	k := Kin{map[string]string{}}
	join := func(a, b string) {
		if a, b = k.Key(a), k.Key(b); a != b {
			k.parent[a] = b
		}
	}
	for _, sheet := range x.Sheets {
		for _, frame := range sheet.Frames {
			for _, alias := range frame.Aliases {
				join(alias, frame.Name)
			}
		}
	}
	for _, frames := range x.animations {
		for _, name := range frames {
			join(name, frames[0])
		}
	}
	return k
}

// Key is the same for the frames of one group. It is not safe for concurrent use.
func (k Kin) Key(name string) string {
	if series := atlas.Series(name); series != "" {
		name = series
	}
	return k.root(name)
}

func (k Kin) root(key string) string {
	if parent, ok := k.parent[key]; ok {
		k.parent[key] = k.root(parent)
		return k.parent[key]
	}
	return key
}
