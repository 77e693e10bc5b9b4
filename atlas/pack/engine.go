package pack

import (
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// plistFeatures are what a frame can have that some versions of the engine ignore.
var plistFeatures = []struct {
	name string
	read func(texture.PlistRules) bool
	in   func(*sprite) bool
}{
	{"polygon meshes", func(r texture.PlistRules) bool { return r.Polygons }, func(s *sprite) bool { return s.Frame.Polygon != nil }},
	{"anchors", func(r texture.PlistRules) bool { return r.Anchor }, func(s *sprite) bool { return s.Frame.Anchor != nil }},
	{
		"nine-patch markers", func(r texture.PlistRules) bool { return r.NinePatch },
		func(s *sprite) bool { return s.namedNinePatch() && raster.HasMarkers(s.Pixels) },
	},
	{"aliases", func(r texture.PlistRules) bool { return !r.MisdirectsAliases }, func(s *sprite) bool { return len(s.Frame.Aliases) > 0 }},
}

// checkEngines returns the versions that load a page and draw it rightly. A page that
// the named engine or device does not is a loss, unless its input had the same fault.
func (j *job) checkEngines(p page, info texture.Info) (names []string) {
	version, capable := j.Engine.Version, j.Engine.Capable(info)
	inherited := j.repack != nil && j.repack.keepsKind(j.target)
	if err := j.Engine.Check(info); err != nil {
		named := version.Named() || j.Engine.Device != texture.AnyDevice && len(capable) == 0
		j.report(named && (!inherited || j.Engine.Check(j.repack.inputs[0].Texture) == nil), diag.At(info.Path, 0, err))
	}

	j.checkTwinUses(info)

	// A plist's pixelFormat matters only if it changes what reaches the GPU.
	if asked := j.PixelFormat; asked != 0 && asked != info.Format {
		obeys := func(v texture.Version) bool { return v.RequestedFormat(j.target.uploadAs) == asked }
		if capable = slices.DeleteFunc(capable, func(v texture.Version) bool { return !obeys(v) }); !obeys(version) {
			j.report(version.Named(), warning("%s ignores a plist's request to load a %s as %s", version.Title(), info.Container, asked).
				WithFix("store the pixels in that format").WithOption("texture-format pvr.ccz"))
		}
	}
	for _, feature := range plistFeatures {
		for _, e := range p.entries {
			if !feature.in(e.sprite) {
				continue
			}
			capable = slices.DeleteFunc(capable, func(v texture.Version) bool { return !feature.read(v.Plists()) })
			if !feature.read(version.Plists()) && j.repack == nil {
				j.report(true, warning("%s does not read %s", version.Title(), feature.name).WithFix("take them out of the art and its manifest"), e.frame.Name)
			}
		}
	}
	j.checkNinePatches(p, info, inherited)
	names = []string{}
	for _, v := range capable {
		names = append(names, v.String())
	}
	return names
}

// twinIgnored finds a use of a texture that would not read an alpha twin.
func twinIgnored(x *game.Index, texturePath string, v texture.Version) (diag.Diagnostic, bool) {
	use, ok := x.OfTexture(texturePath).Needing(game.UnmetByTwin(v))
	return warning("%s draws %q with a node that reads no alpha twin, so it would show an opaque box", plain.Place(use.From, use.Line), use.Name).
		WithFix("choose a format that holds its own alpha"), ok
}

// report files a fault as a loss, which refuses the page, or as a warning.
func (j *job) report(refuse bool, d diag.Diagnostic, frames ...string) {
	if d.Severity = diag.Warning; refuse {
		j.losses.add(d, frames...)
	} else {
		j.notes.add(d, frames...)
	}
}

func (j *job) checkTwinUses(info texture.Info) {
	if info.Twin != "" && j.repack != nil && j.repack.uses != nil {
		for _, in := range j.repack.inputs {
			if ignored, ok := twinIgnored(j.repack.uses, in.TexturePath, j.Engine.Version); ok {
				j.report(true, ignored)
			}
		}
	}
}

func (j *job) checkNinePatches(p page, info texture.Info, inherited bool) {
	if info.Format != texture.RGBA8888 && j.Engine.Version.Plists().NinePatch {
		for _, e := range p.entries {
			if e.sprite.namedNinePatch() {
				j.report(!inherited, warning("the engine reads nine-patch markers from every frame named *.9.png, and that needs RGBA8888, not %s", info.Format).
					WithFix("rename these frames, or keep them in a PNG with alpha"), e.frame.Name)
			}
		}
	}
}
