package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mitchellh/go-wordwrap"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

func TestGeneratedRules(t *testing.T) {
	var page strings.Builder
	code := regexp.MustCompile(`\*\.gz|NAME\S+\w|\{[{\w,}]+\}|metadata\.\w+|\b(set|add)[A-Z]\w+(\(false\))?`)
	headings := map[diag.Severity]string{diag.Error: "Errors", diag.Warning: "Warnings", diag.Note: "Notes"}
	for _, rule := range lint.Rules() {
		if heading, first := headings[rule.Severity]; first {
			fmt.Fprintf(&page, "\n## %s\n", heading)
			delete(headings, rule.Severity)
		}
		mark := ""
		if rule.Pixels {
			mark = " (pixels)"
		}
		summary := strings.ToUpper(rule.Summary[:1]) + rule.Summary[1:]
		text := fmt.Sprintf("**%s**%s. %s", summary, mark, strings.Join(strings.Fields(rule.Doc), " "))
		fmt.Fprintf(&page, "\n### %s\n\n%s\n", rule.ID, wordwrap.WrapString(code.ReplaceAllString(text, "`$0`"), 120))
	}
	checkGenerated(t, "rules.md", page.String())
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func timeCommand(b *testing.B, args ...string) time.Duration {
	return timed(func() {
		if run(args, nil, io.Discard, os.Stderr) != exitFine {
			b.Fatal(args, "failed")
		}
	})
}

// BenchmarkValidate runs validate and its baselines in turn: inspect, and decoding the textures.
func BenchmarkValidate(b *testing.B) {
	b.Run("headers", func(b *testing.B) {
		tree := makeTree(b, 1000)
		var ours, baseline time.Duration
		for b.Loop() {
			ours += timeCommand(b, "validate", "--no-pixels", tree)
			baseline += timeCommand(b, "inspect", tree)
		}
		b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
		b.ReportMetric(ours.Seconds()/baseline.Seconds(), "x-inspect-time")
	})
	b.Run("pixels", func(b *testing.B) {
		tree := b.TempDir()
		for i := range 25 {
			if err := os.CopyFS(filepath.Join(tree, fmt.Sprint(i)), os.DirFS(sharedtest.Root(b, "testdata", "demo", "res"))); err != nil {
				b.Fatal(err)
			}
		}
		againstDecoding(b, tree)
	})
	b.Run("corpus", func(b *testing.B) { againstDecoding(b, sharedtest.Path(b, "corpus")) })
}

func againstDecoding(b *testing.B, tree string) {
	found := new(game.Game).Select([]string{tree}, game.IsPlist).Files
	var textures []string
	for _, file := range found {
		if opened, err := new(atlas.Loader).Open(file.Path); err == nil && opened.TextureErr == nil {
			textures = append(textures, opened.TexturePath)
		}
	}
	var ours, baseline time.Duration
	for b.Loop() {
		ours += timed(func() { run([]string{"validate", tree}, nil, io.Discard, os.Stderr) })
		baseline += timed(func() {
			parallel.Each(len(textures), func(i int) {
				if _, err := texture.Decode(textures[i], texture.Key{}); err != nil {
					b.Error(err)
				}
			})
		})
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(ours.Seconds()/baseline.Seconds(), "x-decoding-time")
}

// BenchmarkValidateOneSheet checks touching frames of noise, so that bleed has work on every side.
func BenchmarkValidateOneSheet(b *testing.B) {
	const side, columns = 8, 250
	for _, frames := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(frames), func(b *testing.B) {
			page := image.NewNRGBA(image.Rect(0, 0, columns*side, frames/columns*side))
			_, _ = rand.NewChaCha8([32]byte{}).Read(page.Pix)
			sheet := plistfmt.Sheet{Format: 3}
			for i := range frames {
				sheet.Frames = append(sheet.Frames, plistfmt.Frame{
					Name: fmt.Sprint(i, ".png"), SourceSize: plistfmt.Size{W: side, H: side},
					Rect: plistfmt.Rect{X: float32(i % columns * side), Y: float32(i / columns * side), W: side, H: side},
				})
			}
			plist, err := sheet.Encode()
			png, pngErr := texture.Encoding{}.Encode(b.Context(), page)
			dir := b.TempDir()
			if err := errors.Join(err, pngErr,
				os.WriteFile(filepath.Join(dir, "a.plist"), plist, 0o666), os.WriteFile(filepath.Join(dir, "a.png"), png.File, 0o666)); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				timeCommand(b, "validate", dir)
			}
		})
	}
}
