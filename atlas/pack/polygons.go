package pack

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/mesh"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
)

// DefaultMaxVertices is what zero means in Options.MaxVertices.
const DefaultMaxVertices = 32

const (
	// vertexPixels is the area that a vertex must save, since the engine transforms it on the CPU in each frame.
	vertexPixels = 16
	// leastSavedPercent of their quads' area must be saved for frames to become polygons.
	leastSavedPercent = 5
)

// Polygons compares the meshes of some frames with their quads, if each is drawn once.
type Polygons struct {
	Frames        int   `json:"frames"`     // those that have a mesh
	QuadPixels    int64 `json:"quadPixels"` // of all the frames
	PixelsSaved   int64 `json:"pixelsSaved"`
	VerticesAdded int   `json:"verticesAdded"`
}

func (p *Polygons) addFrame(size image.Point, polygon *plistfmt.Polygon) {
	quad := int64(size.X) * int64(size.Y)
	if p.QuadPixels += quad; polygon != nil {
		area := mesh.Mesh{Vertices: polygon.Vertices, Triangles: polygon.Triangles}.Area()
		p.Frames, p.PixelsSaved, p.VerticesAdded = p.Frames+1, p.PixelsSaved+quad-int64(area), p.VerticesAdded+len(polygon.Vertices)-mesh.QuadVertices
	}
}

// Add counts other frames too. Nil is none.
func (p *Polygons) Add(other *Polygons) {
	if other != nil {
		*p = Polygons{p.Frames + other.Frames, p.QuadPixels + other.QuadPixels, p.PixelsSaved + other.PixelsSaved, p.VerticesAdded + other.VerticesAdded}
	}
}

func (p *Polygons) pay() bool {
	return p.PixelsSaved > int64(vertexPixels*p.VerticesAdded) && 100*p.PixelsSaved >= leastSavedPercent*p.QuadPixels
}

// polygonsOf is nil unless polygons were asked for.
func (j *job) polygonsOf(frames []plistfmt.Frame) *Polygons {
	if !j.Polygons {
		return nil
	}
	var p Polygons
	for _, frame := range frames {
		p.addFrame(frame.Size().Pixels(), atlas.Mesh(frame))
	}
	return &p
}

func (o Options) checkPolygons() error {
	switch {
	case !o.Polygons && o.MaxVertices != 0:
		return diag.Errorf("", 0, "a limit of vertices applies only to polygons").WithFix("ask for them").WithOption("polygons")
	case !o.Polygons:
	case o.MaxVertices != 0 && (o.MaxVertices < mesh.QuadVertices || o.MaxVertices > limit.MeshVertices):
		return diag.Errorf("", 0, "the most vertices of a frame cannot be %d", o.MaxVertices).WithFix("choose from %d to %d", mesh.QuadVertices, limit.MeshVertices)
	case !o.Engine.Version.Plists().Polygons:
		return diag.Errorf("", 0, "%s does not read polygon meshes", o.Engine.Version.Title()).WithFix("pack without polygons")
	case o.PlistFormat != nil && *o.PlistFormat < plistfmt.MaxFormat:
		return diag.Errorf("", 0, "plist format %d holds no polygon meshes", *o.PlistFormat).WithFix("choose format 3, or pack without polygons")
	case slices.Contains(o.NoTrim, "*"):
		return diag.Errorf("", 0, "a polygon trims its frame, and no frame may be trimmed").WithFix("allow trimming, or pack without polygons")
	}
	return nil
}

// A family is frames that one node may show in turn. They are all polygons or all quads,
// since a node that has shown a polygon goes on drawing that mesh when it is given a quad.
type family struct {
	members []int // indices of sprites
	quads   bool  // something forbids a mesh
	meshes  bool  // the node may have shown a polygon before
}

// families groups the sprites, and finds what the game demands of each group. There are none without polygons.
func (j *job) families(sprites []sprite) []family {
	if !j.Polygons {
		return nil
	}
	if j.target.opaque() {
		j.notes.add(warning("every frame stays a quad, since %s has no alpha", j.target.onGPU()).WithFix("choose a format with alpha"))
		return nil
	}
	index := j.index(sprites)
	kin, ours := index.Kin(), map[string]bool{}
	var families []family
	byKey := map[string]int{}
	for i := range sprites {
		s, key := &sprites[i], kin.Key(sprites[i].Frame.Name)
		if _, ok := byKey[key]; !ok {
			byKey[key], families = len(families), append(families, family{})
		}
		f := &families[byKey[key]]
		f.members, ours[s.Frame.Name] = append(f.members, i), true
		uses := index.OfFrame(s.Frame.Name)
		f.quads, f.meshes = j.needsQuad(s, uses) || f.quads, f.meshes || slices.ContainsFunc(uses, followsAnotherFrame)
	}
	if j.Animations { // which the index finds only once they are written
		for _, animation := range j.animations(sprites, "") {
			families[byKey[kin.Key(animation.Steps[0].Frame)]].meshes = true
		}
	}
	for _, sheet := range index.Sheets {
		j.followSheet(sheet, ours, func(name string) *family {
			if i, ok := byKey[kin.Key(name)]; ok {
				return &families[i]
			}
			return nil
		})
	}
	return families
}

// followSheet has each family be of the kind that its frames in another atlas are. An
// atlas that shares a name with the family is a variant of it, or an earlier output.
func (j *job) followSheet(sheet *game.Sheet, ours map[string]bool, familyOf func(name string) *family) {
	rivals := map[*family]bool{nil: true}
	for _, frame := range sheet.Frames {
		if ours[frame.Name] {
			rivals[familyOf(frame.Name)] = true
		}
	}
	for _, frame := range sheet.Frames {
		switch f := familyOf(frame.Name); {
		case rivals[f]:
		case frame.HasMesh:
			f.meshes = true
		case !f.quads:
			f.quads = true
			j.notes.add(warning("it is a quad in another atlas, so the frames of its series or animation stay quads too").
				WithFix("pack them into one atlas"), frame.Name)
		}
	}
}

// index is what the game will make of the sprites, once they are written.
func (j *job) index(sprites []sprite) *game.Index {
	if j.repack != nil && j.repack.uses != nil {
		return j.repack.uses
	}
	planned, places := &game.Sheet{Path: j.out}, []string{filepath.Dir(j.out)}
	for _, s := range sprites {
		planned.Frames = append(planned.Frames, game.Frame{Name: s.Frame.Name, Aliases: s.Frame.Aliases})
	}
	if j.repack != nil {
		places = j.inputs
	}
	return j.Game.ScanWith(planned, places...)
}

func (j *job) needsQuad(s *sprite, uses game.Uses) bool {
	if s.namedNinePatch() || s.opaque || matchesAny(j.NoTrim, s.Frame.Name) {
		return true
	}
	used := slices.ContainsFunc(uses, ignoresMeshes)
	if used {
		j.notes.add(warning("it stays a quad, with its series, since the game stretches or crops it, or draws it without a sprite").
			WithFix("atlas uses lists the places"), s.Frame.Name)
	}
	return used
}

func ignoresMeshes(use game.Use) bool {
	return use.Needs&(game.NeedsShape|game.NeedsQuad) != 0 ||
		slices.Contains([]game.Role{game.AsButton, game.AsParticles, game.AsArmature, game.AsSkeleton}, use.As)
}

func followsAnotherFrame(use game.Use) bool {
	return use.As == game.AsAnimation || use.Needs&game.NeedsOwnMesh != 0
}

// traced returns the sprites of one variant, with a mesh for each where that pays.
func (j *job) traced(ctx context.Context, sprites []sprite, families []family) ([]sprite, error) {
	if len(families) == 0 {
		return sprites, nil
	}
	sprites = slices.Clone(sprites)
	var wanted []int
	for _, f := range families {
		if !f.quads {
			wanted = append(wanted, f.members...)
		}
	}
	meshes := make([]*plistfmt.Polygon, len(sprites))
	err := parallel.Try(len(wanted), func(i int) error {
		meshes[wanted[i]] = sprites[wanted[i]].trace(cmp.Or(j.MaxVertices, DefaultMaxVertices))
		return ctx.Err()
	})
	for _, f := range families {
		var sum Polygons
		for _, i := range f.members {
			if sum.addFrame(sprites[i].Pixels.Rect.Size(), meshes[i]); meshes[i] == nil && !f.quads {
				j.notes.add(warning("it stays a quad, with its series, since its offset puts it between pixels, where no vertex can be"), sprites[i].Frame.Name)
			}
		}
		polygons := sum.Frames == len(f.members) && (f.meshes || sum.pay())
		for _, i := range f.members {
			if sprites[i].Frame.Polygon = nil; polygons {
				sprites[i].Frame.Polygon = meshes[i]
			}
		}
	}
	return sprites, err
}

// trace returns nil for a sprite that lies between pixels, since a plist's vertices are whole numbers.
func (s *sprite) trace(maxVertices int) *plistfmt.Polygon {
	origin := s.Frame.Trim().Min
	if s.Frame.TrimOrigin() != (plistfmt.Point{X: float32(origin.X), Y: float32(origin.Y)}) || s.Frame.SourceSize != toSize(s.Frame.SourceSize.Pixels()) {
		return nil
	}
	m := mesh.Trace(s.Pixels.Rect.Size(), s.shows, mesh.Options{MaxVertices: maxVertices, VertexPixels: vertexPixels})
	polygon := &plistfmt.Polygon{UVs: m.Vertices, Triangles: m.Triangles}
	for _, uv := range polygon.UVs {
		polygon.Vertices = append(polygon.Vertices, uv.Add(origin))
	}
	return polygon
}

func (s *sprite) shows(x, y int) bool {
	c := s.Pixels.NRGBAAt(x, y)
	return c.A != 0 || s.hiddenColourShows() && c != color.NRGBA{}
}
