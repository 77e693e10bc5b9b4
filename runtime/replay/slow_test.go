package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/atlas/atlas/runtime"
)

// slowEngine is the manual's rules, done the plain way. It counts no references
// and skips no frames: what is alive is whatever it can reach, found anew each time.
type slowEngine struct {
	gameFiles
	collector *runtime.Collector
	budget    int64
	frame     int64
	line      int

	nodes          map[string]*slowNode
	scene, running *slowNode
	pools          []slowPool
	frames         map[string]*slowFrame
	cache          map[string]*slowTexture
	complete       map[string]*slowTexture // a plist that needs no loading, and its texture
	preloads       map[string]*slowTexture // with what each brought in
	protects       map[string]bool
	evictedNames   map[string]string
	evictedFiles   map[string]bool
	outcome
}

// outcome is what the slow engine and the real thing must agree on.
type outcome struct {
	Evictions   []Eviction
	Reloads     []Reload
	Misses      []Miss
	Peak, Final int64
}

type slowPool struct {
	nodes  []*slowNode
	frames []*slowFrame
}

type slowTexture struct {
	path                        string
	bytes, lastUsed, unloadedAt int64
	drawn                       bool
	serial                      int
	plists                      map[string]bool
}

type slowFrame struct {
	plist   string
	texture *slowTexture
}

type slowNode struct {
	parent  *slowNode
	retains int
	hidden  bool
	texture *slowTexture
	frame   *slowFrame

	animation                   []*slowFrame
	period, steps, ticks, shown int
}

func newSlowEngine(g gameFiles, c *runtime.Collector) *slowEngine {
	s := &slowEngine{
		gameFiles: g, collector: c, scene: &slowNode{}, pools: make([]slowPool, 1), nodes: map[string]*slowNode{},
		frames: map[string]*slowFrame{}, cache: map[string]*slowTexture{}, complete: map[string]*slowTexture{},
		preloads: map[string]*slowTexture{}, protects: map[string]bool{}, evictedNames: map[string]string{}, evictedFiles: map[string]bool{},
	}
	if s.running = s.scene; c != nil {
		s.budget = c.Budget
	}
	return s
}

// bury forgets the nodes that nothing keeps alive.
func (s *slowEngine) bury() {
	var alive func(n *slowNode) bool
	alive = func(n *slowNode) bool {
		pooled := slices.ContainsFunc(s.pools, func(p slowPool) bool { return slices.Contains(p.nodes, n) })
		return n != nil && (n == s.scene || n == s.running || pooled || n.retains > 0 || n.animation != nil || alive(n.parent))
	}
	maps.DeleteFunc(s.nodes, func(_ string, n *slowNode) bool { return !alive(n) })
	for _, n := range s.nodes {
		if !alive(n.parent) {
			n.parent = nil
		}
	}
}

// holders returns the frames and the textures that something besides the caches holds.
func (s *slowEngine) holders() (frames map[*slowFrame]bool, textures map[*slowTexture]bool) {
	frames, textures = map[*slowFrame]bool{}, map[*slowTexture]bool{}
	var held []*slowFrame
	for _, p := range s.pools {
		held = append(held, p.frames...)
	}
	for _, n := range s.nodes {
		if held = append(held, n.animation...); n.frame != nil {
			held = append(held, n.frame)
		}
		if n.texture != nil {
			textures[n.texture] = true
		}
	}
	for _, f := range held {
		frames[f], textures[f.texture] = true, true
	}
	return frames, textures
}

// referenced returns the textures that something besides the texture cache refers to.
func (s *slowEngine) referenced() map[*slowTexture]bool {
	_, textures := s.holders()
	for _, f := range s.frames {
		textures[f.texture] = true
	}
	return textures
}

func (s *slowEngine) live() []*slowTexture {
	textures := s.referenced()
	for _, t := range s.cache {
		textures[t] = true
	}
	return slices.Collect(maps.Keys(textures))
}

func (s *slowEngine) memory() (sum int64) {
	for _, t := range s.live() {
		sum += t.bytes
	}
	return sum
}

func (s *slowEngine) loadTexture(path string) *slowTexture {
	if s.cache[path] == nil {
		s.cache[path] = &slowTexture{path: path, bytes: s.bytes(path), unloadedAt: -1, serial: s.line, plists: map[string]bool{}}
		if s.evictedFiles[path] {
			s.Reloads = append(s.Reloads, Reload{Frame: s.frame, Texture: path, Line: s.line})
		}
		s.evictedFiles[path] = false
	}
	s.cache[path].lastUsed = s.frame
	return s.cache[path]
}

func (s *slowEngine) loadPlist(path string) {
	if t := s.complete[path]; t != nil {
		t.lastUsed = s.frame
		return
	}
	t, pool := s.loadTexture(s.plists[path].texture), &s.pools[len(s.pools)-1]
	s.complete[path], t.plists[path] = t, true
	for _, name := range s.plists[path].frames {
		if s.frames[name] == nil {
			s.frames[name] = &slowFrame{path, t}
			pool.frames = append(pool.frames, s.frames[name])
			delete(s.evictedNames, name)
		}
	}
}

func (s *slowEngine) load(ev event) {
	if ev.Plist != "" {
		s.loadPlist(ev.Plist)
	} else {
		s.loadTexture(ev.Texture)
	}
}

func (s *slowEngine) lookUp(name string) *slowFrame {
	if plist := s.evictedNames[name]; plist != "" && !s.collector.NoReload {
		s.loadPlist(plist)
	}
	if s.frames[name] == nil {
		s.Misses = append(s.Misses, Miss{Frame: s.frame, Sprite: name, Line: s.line})
	}
	return s.frames[name]
}

func (s *slowEngine) removeFrame(name string) {
	if f := s.frames[name]; f != nil {
		delete(s.complete, f.plist)
	}
	delete(s.frames, name)
	delete(s.evictedNames, name)
}

func (n *slowNode) isBelow(above *slowNode) bool {
	return n != nil && (n == above || n.parent.isBelow(above))
}

func (n *slowNode) visible() bool { return n == nil || !n.hidden && n.parent.visible() }

func (s *slowEngine) cleanUp(above *slowNode) {
	for _, n := range s.nodes {
		if n.isBelow(above) {
			n.animation = nil
		}
	}
}

func (s *slowEngine) play(ev event) {
	s.runTo(ev.Frame)
	s.line++
	if ev.Node != "" {
		s.playOnNode(ev)
	} else {
		s.playOnEngine(ev)
	}
	s.bury()
	s.Peak = max(s.Peak, s.memory())
}

func (s *slowEngine) playOnNode(ev event) {
	n := s.nodes[ev.Node]
	if n == nil {
		n = &slowNode{}
		pool := &s.pools[len(s.pools)-1]
		s.nodes[ev.Node], pool.nodes = n, append(pool.nodes, n)
	}
	switch ev.Op {
	case "create", "set_sprite", "set_texture":
		if ev.Texture != "" {
			n.texture = s.loadTexture(ev.Texture)
		} else if ev.Sprite != "" && s.lookUp(ev.Sprite) != nil {
			n.frame, n.texture = s.frames[ev.Sprite], s.frames[ev.Sprite].texture
		}
	case "create_texture":
		n.texture = &slowTexture{bytes: int64(4 * ev.Width * ev.Height)}
	case "add_child":
		n.parent = cmp.Or(s.nodes[ev.Parent], s.scene)
	case "remove":
		if n.parent != nil && *ev.Cleanup {
			s.cleanUp(n)
		}
		n.parent = nil
	case "retain":
		n.retains++
	case "release":
		n.retains--
	case "set_visible":
		n.hidden = !*ev.Visible
	case "stop":
		n.animation = nil
	case "animate":
		var frames []*slowFrame
		for _, name := range ev.Sprites {
			frames = append(frames, s.lookUp(name))
		}
		if !slices.Contains(frames, nil) {
			n.animation, n.period, n.ticks, n.shown = frames, int(math.Round(ev.Delay*60)), 0, -1
			n.steps = cmp.Or(ev.Loops*len(frames), math.MaxInt32)
		}
	}
}

func (s *slowEngine) playOnEngine(ev event) {
	switch asset := ev.Plist + ev.Texture; ev.Op {
	case "load_plist", "load_texture":
		s.load(ev)
	case "preload":
		before := s.live()
		s.load(ev)
		s.preloads[asset] = cmp.Or(append(slices.DeleteFunc(s.live(), func(t *slowTexture) bool { return slices.Contains(before, t) }), s.preloads[asset])...)
	case "unload":
		if t := s.preloads[asset]; t != nil {
			t.unloadedAt = s.frame
		}
		delete(s.preloads, asset)
	case "protect", "unprotect":
		s.protects[asset] = ev.Op == "protect"
	case "set_budget":
		s.budget = *ev.Bytes
	case "replace_scene":
		if s.scene != s.running {
			s.cleanUp(s.scene)
		}
		pool := &s.pools[len(s.pools)-1]
		s.scene = &slowNode{}
		pool.nodes = append(pool.nodes, s.scene)
	case "pool_push":
		s.pools = append(s.pools, slowPool{})
	case "pool_pop":
		s.pools = s.pools[:len(s.pools)-1]
	default:
		s.removeFromCaches(ev)
	}
}

func (s *slowEngine) removeFromCaches(ev event) {
	switch ev.Op {
	case "remove_plist":
		for _, name := range s.plists[ev.Plist].frames {
			s.removeFrame(name)
		}
		for _, t := range s.live() {
			delete(t.plists, ev.Plist)
		}
	case "remove_sprite_frame":
		s.removeFrame(ev.Sprite)
	case "remove_texture":
		delete(s.cache, ev.Texture)
	case "remove_unused_frames":
		held, _ := s.holders()
		for name, f := range s.frames {
			if !held[f] {
				s.removeFrame(name)
			}
		}
	case "remove_unused_textures":
		referenced := s.referenced()
		maps.DeleteFunc(s.cache, func(_ string, t *slowTexture) bool { return !referenced[t] })
	}
}

func (s *slowEngine) runTo(frame int64) {
	for ; s.frame < frame; s.frame++ {
		for _, n := range s.nodes {
			if n.animation != nil && n.isBelow(s.scene) {
				n.tick()
			}
		}
		if s.running != s.scene {
			s.cleanUp(s.running)
			s.running = s.scene
		}
		for _, n := range s.nodes {
			if n.texture != nil && n.isBelow(s.scene) && n.visible() {
				n.texture.lastUsed, n.texture.drawn = s.frame, true
			}
		}
		s.pools[len(s.pools)-1] = slowPool{}
		s.bury()
		if s.collector != nil {
			s.collect()
		}
	}
	s.Final = s.memory()
}

func (n *slowNode) tick() {
	if step := min(n.ticks/n.period, n.steps-1); step != n.shown {
		n.shown, n.frame = step, n.animation[step%len(n.animation)]
		n.texture = n.frame.texture
	}
	if n.ticks++; n.ticks > n.steps*n.period {
		n.animation = nil
	}
}

func (s *slowEngine) collect() {
	_, held := s.holders()
	pinned := func(asset string) bool { _, preloaded := s.preloads[asset]; return preloaded || s.protects[asset] }
	free := slices.DeleteFunc(s.live(), func(t *slowTexture) bool {
		return held[t] || pinned(t.path) || slices.ContainsFunc(slices.Collect(maps.Keys(t.plists)), pinned)
	})
	slices.SortFunc(free, func(a, b *slowTexture) int {
		return cmp.Or(cmp.Compare(a.lastUsed, b.lastUsed), cmp.Compare(a.path, b.path), cmp.Compare(a.serial, b.serial))
	})
	c := s.collector
	for _, reason := range []string{"unload", "idle", "budget"} {
		free = slices.DeleteFunc(free, func(t *slowTexture) bool {
			due := reason == "unload" && t.unloadedAt == s.frame ||
				reason == "idle" && s.frame%c.Interval == 0 && s.frame-t.lastUsed >= c.Idle && (t.drawn || !c.KeepUndrawn) ||
				reason == "budget" && s.budget > 0 && t.lastUsed < s.frame && s.memory() > s.budget
			if due {
				s.evict(t, reason)
			}
			return due
		})
	}
}

func (s *slowEngine) evict(t *slowTexture, reason string) {
	s.Evictions = append(s.Evictions, Eviction{s.frame, t.path, slices.Sorted(maps.Keys(t.plists)), t.bytes, reason, t.lastUsed})
	for name, f := range s.frames {
		if f.texture == t {
			s.removeFrame(name)
			s.evictedNames[name] = f.plist
		}
	}
	if s.cache[t.path] == t {
		delete(s.cache, t.path)
	}
	s.evictedFiles[t.path] = s.cache[t.path] == nil
}
