package pack

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// twinSuffix makes the name under which the engine looks for the alpha of a PKM.
const twinSuffix = "@alpha"

// encoded is a texture file, and its alpha twin if it has one.
type encoded struct{ file, twin []byte }

func (e *encoded) decode(key texture.Key) (*texture.Image, error) {
	img, err := texture.DecodeBytes(e.file, key)
	if err != nil || e.twin == nil {
		return img, err
	}
	twin, err := texture.DecodeBytes(e.twin, key)
	if err != nil {
		return nil, err
	}
	img.Twin = twinSuffix
	img.MergeTwin(twin)
	return img, nil
}

// reduce returns a page in the colours that the pixel format has. It is the page itself if those are all.
func (t target) reduce(page *image.NRGBA) *image.NRGBA {
	if t.Format == texture.RGBA8888 || t.Format == texture.BGRA8888 || t.Format.Compressed() {
		return page
	}
	page = raster.Crop(page, page.Rect)
	if t.losesAlpha() && !t.Premultiplied {
		texture.Premultiply(page) // on black, as the engine does with a PNG
	}
	if t.exact() {
		texture.Quantize(page, t.Format, t.dither)
	}
	return page
}

func (t target) encode(ctx context.Context, page *image.NRGBA, entries []entry) (e *encoded, err error) {
	e = &encoded{}
	switch t.Container {
	case texture.PKM:
		e.file, err = t.runTool(ctx, page, texture.RGB888)
		if err == nil && slices.ContainsFunc(entries, func(e entry) bool { return !e.sprite.Pixels.Opaque() || e.sprite.edges() != raster.AllSides }) {
			e.twin, err = t.runTool(ctx, raster.AlphaAsGrey(page), texture.RGB888)
		}
	case texture.ASTC:
		e.file, err = t.runTool(ctx, page, texture.RGBA8888)
	default:
		if indexed := t.index(page); indexed != nil {
			e.file, err = encodeIndexed(indexed)
		} else {
			e.file, err = encodeBytes(page, t.Encoding)
		}
	}
	return e, err
}

// index returns a reduced page with a palette, or nil if the target has none or the colours are too many.
func (t target) index(page *image.NRGBA) *image.Paletted {
	if !t.indexed {
		return nil
	}
	// The engine's loader gives a palette alpha if any entry has some.
	background := color.NRGBA{}
	if t.losesAlpha() {
		background.A = 255
	}
	return raster.Index(page, background)
}

func encodeIndexed(img *image.Paletted) ([]byte, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, img)
	return file.Bytes(), err
}

func encodeBytes(img *image.NRGBA, e texture.Encoding) ([]byte, error) {
	var file bytes.Buffer
	err := texture.Encode(&file, img, e)
	return file.Bytes(), err
}

// tools are the programs that compress blocks.
var tools = map[texture.Container]struct {
	name, source string
	args         func(t target, in, out string) []string
}{
	texture.PKM: {"etc1tool", "the Android SDK's platform-tools", func(_ target, in, out string) []string {
		return []string{in, "--encode", "-o", out}
	}},
	texture.ASTC: {"astcenc", "Arm's astc-encoder", func(t target, in, out string) []string {
		block := t.Format.Block()
		return []string{"-cl", in, out, fmt.Sprintf("%dx%d", block.X, block.Y), efforts[t.effort].astcenc, "-silent"}
	}},
}

func (t target) checkTool() error {
	if tool, needed := tools[t.Container]; needed {
		if _, err := exec.LookPath(tool.name); err != nil {
			return fmt.Errorf("writing %s needs %s, which is not on the PATH; install it from %s, or choose another format", t.Format, tool.name, tool.source)
		}
	}
	return nil
}

// runTool works in a folder of its own, so that no name of the user's reaches a command line.
func (t target) runTool(ctx context.Context, page *image.NRGBA, channels texture.PixelFormat) ([]byte, error) {
	dir, remove, err := files.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	in, out := "page.png", "page"+containers[t.Container].extension
	source, err := encodeBytes(page, texture.Encoding{Format: channels, Effort: texture.Fast})
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, in), source, 0o600)
	}
	if err != nil {
		return nil, err
	}
	tool := tools[t.Container]
	cmd := exec.CommandContext(ctx, tool.name, tool.args(t, in, out)...)
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	var file []byte
	if err == nil { // etc1tool exits with 0 even when it writes nothing
		file, err = os.ReadFile(filepath.Join(dir, out))
	}
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w; it said %q", tool.name, err, bytes.TrimSpace(said))
	}
	return file, nil
}
