package pack_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// corpus opens every real atlas that has a texture.
func corpus(t testing.TB) (atlases []*atlas.Atlas) {
	root := sharedtest.Path(t, "corpus")
	keys := map[string]string{"eng-images": "aaaaaaaabbbbbbbbccccccccdddddddd", "untp-pvr": "7773cde6c377ab1aa14f8d0f71216046"}
	found := new(game.Game).Select([]string{root}, game.IsPlist).Files
	for _, file := range found {
		key, err := texture.ParseKey(keys[filepath.Base(filepath.Dir(file.Path))])
		sharedtest.Must(t, err)
		loader := game.Game{Options: game.Options{Key: key, SearchPaths: []string{filepath.Join(root, "searchpath-pkm", "Resources_ios", "res_ios")}}}
		if a, err := loader.Open(file.Path); err == nil && a.TextureErr == nil {
			atlases = append(atlases, a)
		}
	}
	if len(atlases) < 130 {
		t.Fatalf("only %d atlases open", len(atlases))
	}
	return atlases
}

func TestCorpusRoundTrips(t *testing.T) {
	for i, a := range corpus(t) {
		// A large page takes seconds, so only some are tried, and only in their own format.
		large := a.Texture.Width*a.Texture.Height > 512*512
		if large && i%8 != 0 {
			continue
		}
		_, name, _ := strings.Cut(a.Path, "corpus/")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := looksOfAtlas(t, a)
			for format := range plistfmt.MaxFormat + 1 {
				// A bare PVR saves the time of compressing each page four times.
				opts := pack.Options{PlistFormat: &format, TextureFormat: pack.PVR, PixelFormat: texture.RGBA8888, Trim: true, Rotate: true, Effort: pack.Fast}
				own := format == a.Sheet.Format
				if large && !own {
					continue
				}
				if own && !a.Texture.Format.Compressed() {
					opts = pack.Options{Key: testKey, Effort: pack.Fast}
				}
				result, err := pack.Repack(t.Context(), []*atlas.Atlas{a}, "out.plist", opts)
				sharedtest.Must(t, err)
				looksOfResult(t, result).expect(t, want)
				if page := result.Pages[0]; own && (len(result.Pages) > 1 || page.Width*page.Height > a.Texture.Width*a.Texture.Height) {
					t.Errorf("%dx%d grew to %+v", a.Texture.Width, a.Texture.Height, result.Pages)
				}
			}

			dir := t.TempDir()
			unpacked, err := pack.Unpack(t.Context(), a, dir)
			sharedtest.Must(t, err)
			save(t, unpacked)
			result, err := pack.Files(t.Context(), []string{dir}, "out.plist", pack.Options{TextureFormat: pack.PVR, Effort: pack.Fast})
			sharedtest.Must(t, err)
			looksOfResult(t, result).expect(t, want)
		})
	}
}
