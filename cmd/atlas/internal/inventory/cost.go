package inventory

// Costs is the memory of textures, by path.
type Costs map[string]int64

// Add prices a texture that plists share in its dearest format, since the first of them to load decides.
func (c Costs) Add(path string, bytes int64) { c[path] = max(c[path], bytes) }

// Total counts each texture once.
func (c Costs) Total() (total int64) {
	for _, bytes := range c {
		total += bytes
	}
	return total
}
