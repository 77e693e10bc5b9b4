// Package texture reads, writes and prices the image files that cocos2d-x and
// axmol load.
//
// Probe reads a file's header, Decode its pixels too, and Encode writes one.
// Engine.Upload says what loading it does on a Device: the format that reaches
// the GPU, and the memory that it takes. Files are told apart by content, never
// by name, and each may be bare or inside gzip, CCZ or encrypted CCZ.
package texture

import (
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/atlas/atlas/internal/files"
)

// Info is what a texture's header says.
type Info struct {
	// Path is the file, and is empty for bytes in memory.
	Path          string
	Width, Height int
	Container     Container
	Wrapper       Wrapper
	// Format is what the engine's loader makes of the file, before any
	// conversion: RGB888 for a JPEG, RGBA8888 for a palette with transparency.
	Format PixelFormat
	// Levels counts the mip levels that the loader finds, the base included.
	Levels int
	// Premultiplied says that the stored colours are already multiplied by alpha.
	Premultiplied bool
	// Indexed marks a PNG that stores its pixels as indices into a palette.
	Indexed bool
	// CgBI marks a PNG rewritten by Xcode, which the engine's libpng refuses.
	CgBI bool
	// Flipped marks a PVR stored bottom row first. The engine does not turn it.
	Flipped bool
	// Variant names what this file has that the engine's loader does not expect
	// of its container, such as "a DX10 header". It is usually empty.
	Variant string
	// Orientation is how EXIF turns or mirrors the picture, from 2 to 8, or zero.
	// An editor obeys it. The engine and Decode do not.
	Orientation int
	// Twin is the path of the file NAME@alpha, whose red channel is the alpha of this ETC1.
	Twin string
	twin twinHeader
	// MaliAlpha is the path of the file NAME_alpha.pkm, which Mali's tools write in place
	// of a twin. Decode merges it, but to the engine it is a texture like any other.
	MaliAlpha string

	FileBytes      int64 // without the twin
	TwinFileBytes  int64
	UnwrappedBytes int64 // zero for a bare file
}

// HasAlpha reports whether the texture can hold transparency.
func (i Info) HasAlpha() bool { return i.Format.HasAlpha() || i.hasAlphaFile() }

// LacksLevels reports whether the mip chain stops before 1x1, which draws black.
func (i Info) LacksLevels() bool { return i.Levels > 1 && i.Levels < fullChain(i.Width, i.Height) }

// Kind names the file's layers, such as "PVR v2 in CCZ".
func (i Info) Kind() string {
	if i.Wrapper == Bare {
		return i.Container.String()
	}
	return fmt.Sprintf("%s in %s", i.Container, i.Wrapper)
}

func fullChain(width, height int) int { return bits.Len(uint(max(width, height))) }

// Probe reads a texture's header and looks for its alpha twin. A wrapped file
// is inflated no further than that header.
func Probe(path string, key Key) (Info, error) {
	info, err := probeFile(path, key)
	if err != nil {
		return Info{}, err
	}
	return info.withTwin(path, key)
}

func probeFile(path string, key Key) (Info, error) {
	return withFile(path, func(file *io.SectionReader) (Info, error) {
		h, _, err := probe(file, key)
		h.Path = path
		return h.Info, err
	})
}

func withFile[T any](path string, read func(*io.SectionReader) (T, error)) (result T, err error) {
	defer func() {
		if err != nil {
			err = errorAt(path, err)
		}
	}()
	file, size, err := files.Open(path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	return read(io.NewSectionReader(file, 0, size))
}

// probe reads the headers of a file and, if it has one, of its wrapper.
func probe(file *io.SectionReader, key Key) (header, *wrapped, error) {
	if err := checkBytes(file.Size()); err != nil {
		return header{}, nil, err
	}
	src := bareSource(file)
	head, err := src.Peek(signatureBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return header{}, nil, err
	}
	w, err := unwrap(file, head, key)
	if err != nil {
		return header{}, nil, err
	}
	if w != nil {
		// Deflate never grows data by much, so such a file holds more than it states.
		w.doubtful = w.doubtful || file.Size() > w.size+w.size/4+1<<10
		if src, err = w.source(); err != nil {
			return header{}, nil, err
		}
	}
	h, err := src.probe()
	if err != nil {
		return header{}, nil, w.explain(err)
	}
	h.FileBytes = file.Size()
	if w == nil {
		return h, nil, nil
	}
	if err := w.confirmSize(h.likelySize()); err != nil {
		return header{}, nil, err
	}
	if err := h.check(w.size); err != nil {
		return header{}, nil, malformed(h.Container, err)
	}
	h.Wrapper, h.UnwrappedBytes = w.kind, w.size
	return h, w, nil
}

// probe reads the container's header, and checks that the file can back it.
func (s *source) probe() (header, error) {
	head, _ := s.Peek(signatureBytes) // a short file is told by its signature, or not at all
	container, err := detect(head)
	if err != nil {
		return header{}, err
	}
	h, err := container.row().probe(s)
	if err == nil {
		h.Container, h.Levels = container, max(h.Levels, 1)
		err = h.check(s.size)
	}
	if err != nil {
		return header{}, malformed(container, err)
	}
	return h, nil
}
