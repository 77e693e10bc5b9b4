package texture

import (
	"bufio"
	"errors"
	"io"
)

// source is a container to be read from its start.
type source struct {
	*bufio.Reader
	size int64
	// whole reads anywhere. It is nil while the container is compressed.
	whole   io.ReaderAt
	wrapper *wrapped
}

func bareSource(file *io.SectionReader) *source {
	return &source{Reader: bufio.NewReader(io.NewSectionReader(file, 0, file.Size())), size: file.Size(), whole: file}
}

func (w *wrapped) source() (*source, error) {
	r, err := w.open()
	if err != nil {
		return nil, malformed(w.kind, err)
	}
	const longestHeader = 16 << 20
	src := &source{Reader: bufio.NewReader(io.LimitReader(r, min(w.size, longestHeader))), size: w.size, wrapper: w}
	if _, err := src.Peek(signatureBytes); err != nil && !errors.Is(err, io.EOF) {
		return nil, malformed(w.kind, err)
	}
	return src, nil
}

// anywhere is the whole container, inflated if it must be.
func (s *source) anywhere() (*io.SectionReader, error) {
	if s.whole != nil {
		return io.NewSectionReader(s.whole, 0, s.size), nil
	}
	if err := s.wrapper.confirmSize(0); err != nil {
		return nil, err
	}
	data, _, err := s.wrapper.inflate(s.size)
	return section(data), err
}

// endsWith reports whether the container's last bytes are mark.
func (s *source) endsWith(mark string) bool {
	tail := make([]byte, len(mark))
	_, err := s.whole.ReadAt(tail, max(s.size-int64(len(mark)), 0))
	return err == nil && string(tail) == mark
}
