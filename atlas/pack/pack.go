// Package pack builds sprite atlases from images or from other atlases, and
// takes them apart again.
//
// An atlas is made in four steps:
//
//  1. Plan: [PlanSprites], [PlanFiles], [PlanRepack] or [Repacker.Plan] lays it out and prices it.
//  2. Render: [Plan.Render] draws a page.
//  3. Verify: [Rendering.Verify] cuts each frame out again, and compares it with its source.
//  4. Commit: a [Writer] puts any number of results on the disk, all or none.
//
// [Plan.Build] renders, verifies and encodes every page. [Pack], [Files] and
// [Repack] plan and build in one call. The bytes depend on neither the order of
// the inputs nor the machine.
package pack

import (
	"context"
	"image"
	"slices"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/atlas"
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

// PlanSprites lays sprites out as the atlas whose first plist is to be at out.
func PlanSprites(ctx context.Context, sprites []Sprite, out string, opts Options) (*Plan, error) {
	j, err := newJob(out, opts, nil)
	if err != nil {
		return nil, err
	}
	named := parallel.Map(sprites, func(given Sprite) []sprite {
		s := newSprite(given.Name, imaging.Clone(given.Image))
		s.source, s.Frame.Anchor = given.Name, given.Anchor
		j.describe(&s, "")
		j.tidy(&s)
		var aliases []string
		for _, alias := range given.Aliases {
			aliases = append(aliases, j.frameName(alias, ""))
		}
		return s.withAliases(aliases)
	})
	return j.plan(ctx, slices.Concat(named...))
}

// Pack is [PlanSprites] and [Plan.Build].
func Pack(ctx context.Context, sprites []Sprite, out string, opts Options) (*Result, error) {
	plan, err := PlanSprites(ctx, sprites, out, opts)
	if err != nil {
		return nil, err
	}
	return plan.Build(ctx)
}

// Files is [PlanFiles] and [Plan.Build].
func Files(ctx context.Context, paths []string, out string, opts Options) (*Result, error) {
	plan, err := PlanFiles(ctx, paths, out, opts)
	if err != nil {
		return nil, err
	}
	return plan.Build(ctx)
}

// Repack is [PlanRepack] and [Plan.Build].
func Repack(ctx context.Context, atlases []*atlas.Atlas, out string, opts Options) (*Result, error) {
	plan, err := PlanRepack(ctx, atlases, out, opts)
	if err != nil {
		return nil, err
	}
	return plan.Build(ctx)
}
