package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/atlas/atlas/atlas/gallery"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/pages"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

// galleryFlags are those of preview's own flags that a page of art heeds.
var galleryFlags = []string{"output", "format", "engine", "device", "default-format"}

// writeGallery is preview with a web page as its output.
func (a *app) writeGallery(cmd *cobra.Command, paths []string, page string) (err error) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(galleryFlags, flag.Name) {
			err = fmt.Errorf("--%s does not apply to a page of art; leave it out", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	policy := lint.Policy{Severities: a.config.Validate.Severities, Overrides: a.config.Validate.Overrides}
	art, err := gallery.Write(paths, gallery.Options{Game: a.game, Policy: policy, Page: page, Render: pages.Gallery})
	if err != nil {
		return err
	}
	a.problems(art.Problems)
	a.tell(art.Warnings...)
	return a.print(report.Gallery(art, page))
}
