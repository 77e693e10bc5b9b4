package preview

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/atlas/atlas/cmd/atlas/internal/window"
	"github.com/atlas/atlas/runtime"
)

// Show keeps an input in a window until the user closes it. Call it on the main goroutine.
func Show(ctx context.Context, options Options, settings Settings, painter *Painter, log io.Writer) error {
	options.Animate = options.Animate || options.Input == Scene && options.AtFrame == 0
	load := func() (window.Source, error) {
		p, err := Open(options, painter)
		if err != nil {
			return nil, err
		}
		p.followSprites = true
		return source{p, settings}, nil
	}
	return window.Run(ctx, window.Options{Title: options.Path, Blur: settings.Blur.Radius, Load: load, Log: log})
}

// source is a preview as a window sees it.
type source struct {
	*Preview
	flags Settings // which hold until a key changes them
}

func (s source) Delays() []time.Duration { return s.subject.delays() }

func (s source) Draw(keys window.Settings) (*window.Picture, error) {
	shot, err := s.shoot(Settings{
		Step:       keys.Step,
		Blur:       runtime.Blur{Radius: keys.Blur, Samples: s.flags.Blur.Samples},
		Background: cmp.Or(keys.Background, s.flags.Background),
	})
	if err != nil {
		return nil, err
	}
	return &window.Picture{Image: shot.image, DrawCalls: shot.stats.DrawCalls, Regions: shot.regions}, nil
}

func regionOf(sprite runtime.SpriteReport, pictureHeight int) window.Region {
	region := window.Region{Name: cmp.Or(sprite.Frame, sprite.Texture), Rect: sprite.Rect, Rotated: sprite.Rotated}
	for _, corner := range sprite.Corners {
		region.Outline = append(region.Outline, window.Point{X: float64(corner[0]), Y: float64(pictureHeight) - float64(corner[1])})
	}
	return region
}
