package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/texture"
)

// packFlags are the flags that pack and repack share.
type packFlags struct {
	pack.Options
	out              string
	writer           pack.Writer
	noRotate, noTrim bool
	extrude, format  int
}

// register adds the flags. The defaults are only words for the help.
func (f *packFlags) register(a *app, cmd *cobra.Command, outUsage, formatDefault, sizeDefault, extrudeDefault string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.out, "output", "o", "", outUsage)
	flags.BoolVar(&f.writer.DryRun, "check", false, "write nothing, and exit 1 if the outputs are stale")
	forceFlag(cmd, &f.Force)

	flags.Var((*pageSize)(&f.MaxSize), "max-size", "the largest page, as 4096 or 2048x1024 (default: "+sizeDefault+")")
	flags.BoolVar(&f.PowerOfTwo, "pot", false, "make both sides of a page powers of two")
	flags.BoolVar(&f.Square, "square", false, "make pages square")
	flags.IntVar(&f.SizeMultiple, "size-multiple", 0, "make both sides of a page multiples of `N`")
	flags.BoolVar(&f.OnePage, "one-page", false, "fail if the frames need more than one page")
	flags.IntVar(&f.extrude, "extrude", 0, "repeat each image's edge this many `pixels` outwards (default: "+extrudeDefault+")")
	flags.IntVar(&f.Padding, "padding", 0, "leave this many transparent `pixels` between borders")
	flags.BoolVar(&f.noRotate, "no-rotate", false, "rotate no frame")
	flags.StringArrayVar(&f.NoRotate, "no-rotate-for", nil, "do not rotate frames whose names match this `pattern` (repeatable)")
	flags.BoolVar(&f.noTrim, "no-trim", false, "trim no frame")
	flags.StringArrayVar(&f.NoTrim, "no-trim-for", nil, "do not trim frames whose names match this `pattern` (repeatable)")
	flags.BoolVar(&f.Polygons, "polygons", false, "trace a mesh around each frame, to draw fewer clear pixels")
	flags.IntVar(&f.MaxVertices, "max-vertices", 0, fmt.Sprintf("give a polygon at most `N` vertices (default: %d)", pack.DefaultMaxVertices))
	flags.StringArrayVar(&f.Prefer, "prefer", nil, "the input `path` that wins where one name has two pictures (repeatable, strongest first)")
	flags.Var((*factors)(&f.Scales), "scale", "write a variant for each of these factors, such as 1,0.5")
	must(cmd.MarkFlagFilename("prefer"))
	effortFlag(cmd, &f.Effort)

	f.format = -1
	choiceFlag(cmd, &f.format, "plist-format", "the plist format: `0-3` (default: "+formatDefault+")", 0, 1, 2, 3)
	choiceFlag(cmd, &f.TextureFormat, "texture-format", "png, jpeg, webp, pvr, pvr.ccz (encrypted if there is a --ccz-key), pvr.gz, etc1, etc2 or astc",
		pack.PNG, pack.JPEG, pack.WebP, pack.PVR, pack.CCZ, pack.Gzip, pack.ETC1, pack.ETC2, pack.ASTC)
	flags.Var((*pixelFormat)(&f.PixelFormat), "pixel-format", "RGBA8888, BGRA8888, RGB888, RGBA4444, RGB5A1, RGB565, AI88, A8, I8, ETC1, ETC2_RGB, ETC2_RGBA, or ASTC4x4 to ASTC12x12")
	var names []string
	for _, format := range texture.WritableFormats() {
		names = append(names, format.String())
	}
	must(cmd.RegisterFlagCompletionFunc("pixel-format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
	flags.IntVar(&f.Colors, "colors", 0, "give each page of a PNG or a WebP at most `N` colours, from 2 to 256")
	flags.BoolVar(&f.Dither, "dither", false, "dither where the pixel format or the palette has fewer colours")
	flags.BoolVar(&f.Premultiply, "premultiply", false, "multiply the colours of a PVR by alpha, and mark it so")
	flags.IntVar(&f.Quality, "quality", 90, "the quality of a JPEG, as a `percentage`")
	a.engineFlags(cmd)
}

// artFlags adds the flags that only new art has.
func artFlags(cmd *cobra.Command, o *pack.ArtOptions) {
	flags := cmd.Flags()
	flags.BoolVar(&o.NoExtension, "no-extension", false, "leave the image's extension out of a frame's name")
	flags.StringVar(&o.Prefix, "prefix", "", "put this `text` before each frame's name")
	flags.BoolVar(&o.FolderNames, "folder-names", false, "start a frame's name with the name of the folder given")
	flags.IntVar(&o.TrimThreshold, "trim-threshold", 1, "trim the edges whose `alpha` is below this, from 1 to 255")
	flags.IntVar(&o.TrimMargin, "trim-margin", 0, "leave this many `pixels` around a picture when trimming")
	choiceFlag(cmd, &o.Crop, "crop", "give a frame its trimmed size: none, flush or keep-position", pack.NoCrop, pack.CropFlush, pack.CropKeepOffset)
	flags.Var(anchor{&o.Anchor}, "anchor", "the anchor of the frames that have none, from 0 to 1 and y up, such as 0.5,0")
	flags.BoolVar(&o.Animations, "animations", false, "also write OUT-animations.plist, from the numbered frames")
	flags.Float64Var(&o.FrameRate, "fps", pack.DefaultFrameRate, "the `frames` a second of those animations")
}

// options returns what the flags ask for, once they have been parsed.
func (f *packFlags) options(a *app, cmd *cobra.Command) pack.Options {
	opts := f.Options
	opts.Game, opts.Key, opts.Engine = a.game, a.game.Key, a.game.Engine
	f.writer.Game, f.writer.Force = a.game, f.Force
	if cmd.Flags().Changed("extrude") {
		opts.Extrude = &f.extrude
	}
	if f.format >= 0 {
		opts.PlistFormat = &f.format
	}
	if f.noRotate {
		opts.NoRotate = []string{"*"}
	}
	if f.noTrim {
		opts.NoTrim = []string{"*"}
	}
	return opts
}

func effortFlag(cmd *cobra.Command, effort *pack.Effort) {
	*effort = pack.Normal
	choiceFlag(cmd, effort, "effort", "how long to search and compress: fast, normal or best", pack.Fast, pack.Normal, pack.Best)
}

func forceFlag(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVar(force, "force", false, "write although something would be lost, and say what")
}

func premultipliedFlag(cmd *cobra.Command, assume *bool) {
	cmd.Flags().BoolVar(assume, "assume-premultiplied", false, "read every texture as premultiplied, even if it is not marked")
}
