package texture

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/texture/internal/packed"
)

func findAstcenc() (string, error) {
	path, err := exec.LookPath("astcenc")
	if err != nil {
		return "", diag.Errorf("", 0, "writing ASTC needs astcenc, which is not on the PATH").
			WithFix("install it from Arm's astc-encoder, or choose another format")
	}
	return path, nil
}

func encodeASTC(ctx context.Context, img *image.NRGBA, block image.Point, effort Effort, _ bool) (texels, twin []byte, err error) {
	program, err := findAstcenc()
	if err != nil {
		return nil, nil, err
	}
	preset := [...]string{Fast: "-fast", Normal: "-medium", Best: "-thorough"}[effort]
	texels, err = runEncoder(ctx, img, 4, "page.astc", program, "-cl", encoderInput, "page.astc", fmt.Sprintf("%dx%d", block.X, block.Y), preset, "-silent")
	return texels, nil, err
}

const encoderInput = "page.png"

// runEncoder works in a folder of its own, so that no name of the user's reaches a command line.
func runEncoder(ctx context.Context, img *image.NRGBA, channels int, out, program string, args ...string) ([]byte, error) {
	dir, remove, err := files.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	picture := pngfile.Picture{Pix: img.Pix, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: channels}
	if channels == 3 {
		picture.Pix = packed.NewLayout("r8g8b8").Pack(nil, img.Pix)
	}
	if err := os.WriteFile(filepath.Join(dir, encoderInput), pngfile.Encode(picture, pngfile.Options{Level: 1}), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	var file []byte
	if err == nil {
		file, err = os.ReadFile(filepath.Join(dir, out))
	}
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w; it said %q", filepath.Base(program), err, bytes.TrimSpace(said))
	}
	const headerBytes = 16
	return file[min(len(file), headerBytes):], nil
}
