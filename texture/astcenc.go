package texture

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/pngfile"
)

// astcencNames are the names of Arm's encoder: Debian's, and those of Arm's own builds, the fastest first.
var astcencNames = []string{
	"astcenc", "astcenc-native", "astcenc-avx2", "astcenc-sse4.1", "astcenc-sse2", "astcenc-sve_256", "astcenc-sve_128", "astcenc-neon", "astcenc-none",
}

// findAstcenc returns the first build on the PATH that runs. Arm's package has several, and a CPU may lack the instructions of some.
func findAstcenc() (string, error) {
	for _, name := range astcencNames {
		if path, err := exec.LookPath(name); err == nil && (name == astcencNames[0] || exec.Command(path, "-version").Run() == nil) {
			return path, nil
		}
	}
	return "", diag.Errorf("", 0, "writing ASTC needs astcenc, or a build of it such as astcenc-avx2, and none is on the PATH").
		WithFix("install it from Arm's astc-encoder, or choose another format")
}

// encodeASTC works in a folder of its own, so that no name of the user's reaches a command line.
func encodeASTC(ctx context.Context, img *image.NRGBA, e Encoding, block image.Point) (texels, twin []byte, err error) {
	program, err := findAstcenc()
	if err != nil {
		return nil, nil, err
	}
	dir, remove, err := files.Scratch()
	if err != nil {
		return nil, nil, err
	}
	defer remove()
	const in, out = "page.png", "page.astc"
	picture := pngfile.Picture{Pix: img.Pix, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: 4}
	if err := os.WriteFile(filepath.Join(dir, in), pngfile.Encode(picture, pngfile.Options{Level: 1}), 0o600); err != nil {
		return nil, nil, err
	}
	preset := [...]string{Fast: "-fast", Normal: "-medium", Best: "-thorough"}[e.Effort]
	cmd := exec.CommandContext(ctx, program, "-cl", in, out, fmt.Sprintf("%dx%d", block.X, block.Y), preset, "-silent")
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	var file []byte
	if err == nil {
		file, err = os.ReadFile(filepath.Join(dir, out))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s failed: %w; it said %q", filepath.Base(program), err, bytes.TrimSpace(said))
	}
	return file[min(len(file), binary.Size(astcHeader{})):], nil, nil
}
