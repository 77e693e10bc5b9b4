package pack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"sync"
	"syscall"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// leastGain is the share of an atlas's memory that a repack must save to be worth a change of its files.
const leastGain = 0.05

// A Repacker repacks the atlases of a game, and leaves alone those whose new
// layout could hurt it. It may be used concurrently.
type Repacker struct {
	Index   *game.Index
	Options Options

	unread func() []unreadFile
}

// An unreadFile may address a texture, for all that the index can tell.
type unreadFile struct {
	path string
	text []byte // in lower case
	shut bool   // the system will not open it, so it may name any texture
}

// NewRepacker takes the index of the whole game, as [game.Selection.Scan] gives it.
func NewRepacker(index *game.Index, opts Options) *Repacker {
	return &Repacker{Index: index, Options: opts, unread: sync.OnceValue(func() (unread []unreadFile) {
		for _, d := range index.Unread {
			if cause, ok := errors.AsType[syscall.Errno](d); ok && !errors.Is(cause, fs.ErrNotExist) && !index.Game.Matches(index.Game.Ignore, d.Path) {
				unread = append(unread, unreadFile{path: d.Path, shut: true})
			} else if data, err := files.Read(d.Path, limit.DocumentBytes); err == nil {
				unread = append(unread, unreadFile{path: d.Path, text: bytes.ToLower(files.Text(data))})
			}
		}
		return unread
	})}
}

// Plan lays out an atlas that can take the place of a, under the same names. The error is a
// [*Kept] if that could hurt the game, or if the options ask for no change and it saves next to nothing.
func (r *Repacker) Plan(ctx context.Context, a *atlas.Atlas) (*Plan, error) {
	return r.plan(ctx, a, a.Path, a.TexturePath)
}

// plan makes the cheap checks first, so that most atlases which are kept are never decoded.
func (r *Repacker) plan(ctx context.Context, a *atlas.Atlas, plistPath, texturePath string) (*Plan, error) {
	in := input{a}
	if lost, ok := in.lostByEncoding(r.Options); ok && a.TextureErr == nil {
		return nil, in.keep(LossyEncoding, "%s", lost.Message)
	}
	j, err := newRepackJob([]*atlas.Atlas{a}, plistPath, r.Options)
	if err != nil {
		return nil, err
	}
	job := j.repack
	job.uses, job.checked, job.optional = r.Index, true, !j.asksForChange(in)
	job.replaces, job.texturePath = &job.inputs[0], texturePath
	r.nameTexture(j, in)

	// Force overrules all but a second plist, for which there is a better way: to merge the two.
	heed := func(kept *Kept) error {
		if kept != nil && j.Force && kept.Cause != SharedTexture {
			j.losses.add(kept.diagnostic())
		} else if kept != nil {
			return kept
		}
		return nil
	}
	if err := cmp.Or(heed(r.dependents(in)), heed(in.plistMismatch())); err != nil {
		return nil, err
	}
	switch {
	case !job.optional:
	case j.inheritsJPEG():
		return nil, in.keep(LossyEncoding, "its texture is a JPEG, which loses a little each time that it is encoded")
	case a.Texture.Levels > 1 && !j.Force:
		return nil, in.keep(LossyEncoding, "its texture has mip levels, which a new layout would lose")
	case !j.Trim && float64(atlas.CoveredArea(a.Sheet.Frames, in.size())) > (1-leastGain)*float64(raster.Area(in.size())):
		return nil, in.noGain()
	}
	plan, err := j.planRepack(ctx, func(in input, page *texture.Image) error { return heed(in.pixelMismatch(page)) })
	if job.optional && err == nil && !job.holds(plan.layouts, 1-leastGain) {
		return nil, in.noGain()
	}
	return plan, err
}

func (in input) noGain() *Kept {
	return in.keep(NoGain, "a new layout would save less than %g%% of its memory", 100*leastGain)
}

// nameTexture deals with a change of texture format. From 3.0 on the engine knows a file by its
// content, so the texture keeps its name. Only a copy that nothing else names gets a new extension.
func (r *Repacker) nameTexture(j *job, in input) {
	old := in.target()
	if old.Extension() == j.target.Extension() || files.HasExt(in.TexturePath, j.target.Extension()) {
		return
	}
	namers := r.Index.Of(in.TexturePath).Where(func(use game.Use) bool { return !files.Same(use.From, in.Path) })
	if j.repack.inPlace || len(namers) > 0 {
		j.notes.add(diag.Warningf(j.repack.texturePath, 0, "it is now a %s file under its old name, so that all that names it still loads it", j.target.Extension()))
		return
	}
	j.repack.texturePath = game.TrimImageExt(j.repack.texturePath) + j.target.Extension()
	j.notes.add(warning("its texture is now %s", path.Base(j.repack.texturePath)).
		WithFix("if code that atlas cannot see loads the plist with %s, change that", path.Base(in.TexturePath)))
}

// roomForTexture is the largest texture file with which neither it nor the atlas as a whole grows.
func (r *repack) roomForTexture(plistBytes int) int64 {
	in := r.inputs[0]
	return in.textureBytes() - max(int64(plistBytes)-in.plistBytes(), 0)
}
