// Package pack builds sprite atlases from images or from other atlases, and
// takes them apart again.
//
// [Pack], [Files], [Repack] and [Unpack] touch no output: each returns a
// [Result] whose files have been read back and compared with their sources,
// frame by frame. A [Writer] puts it on the disk. The bytes depend on neither
// the order of the inputs nor the machine.
package pack

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
)

// Sprite is an image to pack.
type Sprite struct {
	Name    string
	Image   image.Image
	Aliases []string
	Anchor  *plistfmt.Point // from 0 to 1, y up; nil leaves it to the game
}

// Pack lays sprites out as the atlas whose first plist is to be at out.
func Pack(ctx context.Context, sprites []Sprite, out string, opts Options) (*Result, error) {
	j, err := newJob(out, opts, nil)
	if err != nil {
		return nil, err
	}
	named := parallel.Map(sprites, func(given Sprite) []sprite {
		s := newSprite(given.Name, imaging.Clone(given.Image))
		s.source, s.Frame.Anchor = given.Name, given.Anchor
		j.tidy(&s)
		return s.withAliases(given.Aliases)
	})
	return j.run(ctx, slices.Concat(named...))
}

// A job makes one atlas, with all its pages and variants.
type job struct {
	Options
	notes
	out    string
	format int // of the plists
	target target
	inputs []string // the files read

	// Only a repack has these.
	before   *budget
	original *cutter // of a lone input
}

func (j *job) run(ctx context.Context, sprites []sprite) (*Result, error) {
	sprites, err := merge(sprites, j.Prefer)
	if err != nil {
		return nil, err
	}
	j.noteUnusedPatterns(sprites)
	loss := j.adapt(sprites)
	if j.format == plistfmt.MaxFormat {
		sprites = foldAliases(sprites)
	}

	result := &Result{out: j.out, inputs: j.inputs}
	for _, scale := range j.Scales {
		variant, err := j.scaled(sprites, scale)
		if err != nil {
			return nil, err
		}
		pages, err := j.arrange(ctx, variant, scale)
		if err != nil {
			return nil, err
		}
		if j.before != nil && len(pages) > j.before.pages {
			j.note("the frames now lie on %d pages, and the game must load each plist; a larger --max-size needs fewer", len(pages))
		}
		// One page at a time holds little memory, and each step of it uses all cores.
		for i, p := range pages {
			page, files, err := j.render(ctx, p, j.plistPath(scale, i))
			if err != nil {
				return nil, err
			}
			page.Scale, page.LargestError = scale, max(page.LargestError, loss)
			result.Pages, result.Files = append(result.Pages, page), append(result.Files, files...)
			j.advance()
		}
	}
	result.Warnings = j.sentences()
	return result, nil
}

func newJob(out string, opts Options, inputs []input) (*job, error) {
	opts, err := opts.checked()
	if err != nil {
		return nil, err
	}
	if err := checkOutputName(out); err != nil {
		return nil, err
	}
	j := &job{Options: opts, out: files.Slash(out), format: plistfmt.MaxFormat}
	longest := defaultSide
	for i, in := range inputs {
		if i == 0 || in.Sheet.Format > j.format {
			j.format = in.Sheet.Format
		}
		longest = max(longest, in.Texture.Width, in.Texture.Height)
	}
	if opts.PlistFormat != nil {
		j.format = *opts.PlistFormat
	}
	j.MaxSize = cmp.Or(j.MaxSize, image.Pt(longest, longest))
	if j.target, err = chooseTarget(opts, inputs, &j.notes); err != nil {
		return nil, err
	}
	if len(inputs) > 0 {
		j.before = newBudget(inputs)
	}
	return j, nil
}

// errorIn names the file and the frame that an error is about.
func errorIn(s *sprite, format string, args ...any) error {
	return fmt.Errorf("%s: frame %q %s", s.source, s.Frame.Name, fmt.Sprintf(format, args...))
}
