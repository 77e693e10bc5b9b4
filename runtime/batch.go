package runtime

import "image"

// The size of the engine's vertex buffer, from CCRenderer.h.
const (
	bufferVertices = 65536
	bufferIndices  = bufferVertices * 6 / 4
)

// Break is the set of causes that ended a batch. It is empty for a frame's last.
type Break uint8

// The causes.
const (
	BreakTexture    Break = 1 << iota // the next sprite has another texture
	BreakBlend                        // or another blend function
	BreakShader                       // the two have different shaders, or one has a shader state of its own
	BreakGlobalZ                      // the next is in another group: below, at or above global z 0
	BreakBufferFull                   // the next does not fit into the vertex buffer
)

// BatchReport describes a draw call.
type BatchReport struct {
	Texture string // its path
	Blend   Blend
	Blur    Blur
	// ReadsTwin says that its shader takes alpha from a twin: that of the texture at the path Twin, or none.
	ReadsTwin   bool
	Twin        string
	Sprites     int
	Vertices    int // counted as in Stats
	First, Last *Node
	Next        *Node // the sprite that could not join, if there is one
	End         Break
}

// SpriteReport describes a sprite that was drawn.
type SpriteReport struct {
	Node    *Node
	Frame   string          // empty if it shows a whole texture
	Texture string          // its path
	Rect    image.Rectangle // the texels that it covers
	Rotated bool            // it lies on its side there
	// StaleMesh names an earlier frame whose mesh the sprite draws in place of its picture.
	StaleMesh string
	Corners   [4]Vec // of its trimmed box, in the target, y up: clockwise from its own top left
}

// batcher merges neighbours in the render queue into draw calls. It never
// reorders them, since that would change how overlaps blend.
type batcher struct {
	vertices    []Vertex
	indices     []uint16
	first, last *Node
	sprites     int
	// How much of the buffer is taken, by this batch and by those before it.
	usedVertices, usedIndices int
}

func (b *batcher) draw(d *Director, stats *Stats, groups ...[]*Node) error {
	b.reset()
	for _, group := range groups {
		b.usedVertices, b.usedIndices = 0, 0
		end := BreakGlobalZ
		for _, n := range group {
			if end |= b.reserve(n); b.last != nil {
				if end |= differences(b.last, n); end != 0 {
					if err := b.flush(d, stats, end, n); err != nil {
						return err
					}
				}
			}
			b.add(n)
			if hook := d.config.Hooks.Sprite; hook != nil {
				hook(n.report())
			}
			end = 0
		}
	}
	if b.last == nil {
		return nil
	}
	return b.flush(d, stats, 0, nil)
}

// differences compares what the engine hashes into a material id.
func differences(a, b *Node) (end Break) {
	if a.texture != b.texture {
		end |= BreakTexture
	}
	if a.blend != b.blend {
		end |= BreakBlend
	}
	if a.blur != (Blur{}) || b.blur != (Blur{}) || a.material != b.material || a.shader != b.shader {
		end |= BreakShader
	}
	return end
}

// reserve takes the sprite's room in the buffer, starting it afresh if need be.
func (b *batcher) reserve(n *Node) (end Break) {
	vertices, indices := n.bufferCost()
	if b.usedVertices+vertices > bufferVertices || b.usedIndices+indices > bufferIndices {
		b.usedVertices, b.usedIndices, end = 0, 0, BreakBufferFull
	}
	b.usedVertices += vertices
	b.usedIndices += indices
	return end
}

func (b *batcher) add(n *Node) {
	if b.first == nil {
		b.first = n
	}
	b.last = n
	b.sprites++
	b.vertices, b.indices = n.appendTriangles(b.vertices, b.indices)
}

func (b *batcher) flush(d *Director, stats *Stats, end Break, next *Node) (err error) {
	defer b.reset()
	n := b.first
	stats.DrawCalls++
	stats.Vertices += len(b.indices)
	if n.texture.source.HasTwin {
		d.boundTwin = n.texture // whatever the shader
	}
	batch := Batch{Blend: n.blend, Blur: n.blur, ReadsTwin: n.readsTwin(), Vertices: b.vertices, Indices: b.indices}
	report := BatchReport{
		Texture: n.texture.Path(), Blend: n.blend, Blur: n.blur, ReadsTwin: batch.ReadsTwin, Sprites: b.sprites, Vertices: len(b.indices),
		First: b.first, Last: b.last, Next: next, End: end,
	}
	n.texture.lastUsed = d.frame
	batch.Texture, err = d.upload(n.texture)
	if twin := d.boundTwin; err == nil && batch.ReadsTwin && twin != nil {
		report.Twin = twin.Path()
		batch.Twin, err = d.upload(twin)
	}
	if hook := d.config.Hooks.Batch; hook != nil {
		hook(report)
	}
	if err != nil || d.config.Backend == nil {
		return err
	}
	return d.config.Backend.Draw(batch)
}

func (b *batcher) reset() {
	b.vertices, b.indices, b.first, b.last, b.sprites = b.vertices[:0], b.indices[:0], nil, nil, 0
}

// upload gives the backend a texture when a batch first binds it, so that one that is never drawn is never decoded.
func (d *Director) upload(t *Texture) (id TextureID, err error) {
	if t.id == 0 && d.config.Backend != nil {
		t.id, err = d.config.Backend.Upload(t.source)
	}
	return t.id, err
}

func (d *Director) unbind(t *Texture) {
	if t.id != 0 {
		d.config.Backend.Free(t.id)
		t.id = 0
	}
}
