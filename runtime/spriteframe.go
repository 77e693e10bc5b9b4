package runtime

import "github.com/atlas/atlas/plistfmt"

// spriteFrame is one SpriteFrame object. It holds its texture while it lives.
type spriteFrame struct {
	def     *plistfmt.Frame
	texture *Texture
	plist   *plist // that added it
	entry   *entry
	holders int32 // its references besides the cache's
	cached  bool
}

func (f *spriteFrame) busy() bool { return f.holders > 0 }

func (f *spriteFrame) dead() bool { return f.holders == 0 && !f.cached }

func (f *spriteFrame) retain() {
	if f.holders++; f.holders == 1 {
		f.texture.count(&f.texture.busyFrames, +1)
	}
}

func (f *spriteFrame) release() {
	if f.holders--; f.holders == 0 {
		f.texture.count(&f.texture.busyFrames, -1)
		f.destroyIfDead()
	}
}

func (f *spriteFrame) destroyIfDead() {
	if f.dead() {
		f.texture.count(&f.texture.liveFrames, -1)
	}
}

// coversLike reports whether two frames bind the same texture and are culled alike.
func (f *spriteFrame) coversLike(other *spriteFrame) bool {
	if f.texture != other.texture {
		return false
	}
	a, b := f.def, other.def
	sameAnchor := a.Anchor == b.Anchor || a.Anchor != nil && b.Anchor != nil && *a.Anchor == *b.Anchor
	return sameAnchor && a.SourceSize == b.SourceSize || f.texture.director.config.View.X == 0
}
