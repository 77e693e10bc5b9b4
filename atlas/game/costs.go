package game

import "github.com/atlas/atlas/texture"

// Costs adds up the memory of textures. One that is loaded several times, by any
// spelling of its path, counts once. It counts in its dearest format, since
// whichever plist loads first sets the format.
type Costs struct {
	game    *Game
	dearest map[string]texture.Upload // by cache key
	total   int64
}

// NewCosts starts a sum at zero.
func (g *Game) NewCosts() *Costs { return &Costs{game: g, dearest: map[string]texture.Upload{}} }

// Add counts one load of the texture at path, and returns what it adds to the total.
func (c *Costs) Add(path string, upload texture.Upload) (added int64) {
	key := c.game.CacheKey(path)
	earlier, known := c.dearest[key]
	if known && upload.Bytes <= earlier.Bytes {
		return 0
	}
	added = upload.Bytes - earlier.Bytes
	c.dearest[key], c.total = upload, c.total+added
	return added
}

// Of is the dearest load of the texture at path.
func (c *Costs) Of(path string) texture.Upload { return c.dearest[c.game.CacheKey(path)] }

// Total is the memory of all the textures, in bytes.
func (c *Costs) Total() int64 { return c.total }
