package trace

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// A Source says where a trace is, and where the files that it names are.
type Source struct {
	Path string
	// Input, if set, is read in place of the file. Path then only names it.
	Input io.Reader
	// Paths without a Root start from the header's root, else from the trace's folder.
	Paths
	// Game finds and prices the files, and is told of progress. It may be nil.
	Game *game.Game
}

// Open starts reading the trace, as a step of the given name. The caller closes the reader.
func (s Source) Open(step string) (*Reader, error) {
	input, size := io.NopCloser(s.Input), int64(-1)
	if s.Input == nil {
		var err error
		if input, size, err = files.Open(s.Path); err != nil {
			return nil, err
		}
	}
	counted := countedInput{input, cmp.Or(s.Game, &game.Game{}).Start(step, int(size))}
	r, err := NewReader(files.Slash(s.Path), counted)
	if err != nil {
		counted.Close()
		return nil, err
	}
	r.input, r.Paths = counted, s.Paths
	r.Paths.Root = cmp.Or(s.Root, Paths{Root: filepath.Dir(s.Path)}.Locate(r.Header.Root))
	if !files.IsFolder(r.Paths.Root) {
		r.Close()
		return nil, diag.Errorf("", 0, "the root %s is not a folder", files.Slash(r.Paths.Root)).
			WithFix("give the folder of the game's files").WithOption("root")
	}
	return r, nil
}

// Close ends what [Source.Open] began.
func (r *Reader) Close() {
	if r.input != nil {
		r.input.Close()
	}
}

type countedInput struct {
	input    io.ReadCloser
	progress game.Progress
}

func (c countedInput) Read(into []byte) (int, error) {
	n, err := c.input.Read(into)
	c.progress.Add(int64(n))
	return n, err
}

func (c countedInput) Close() error {
	c.progress.Done()
	return c.input.Close()
}
