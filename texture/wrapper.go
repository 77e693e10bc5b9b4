package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/limit"
)

// Wrapper is the layer of compression around a container.
type Wrapper uint8

// The wrappers. The engine removes one layer, whatever lies inside it.
const (
	Bare Wrapper = iota
	Gzip
	CCZ
	EncryptedCCZ
)

func (w Wrapper) String() string {
	return [...]string{"", "gzip", "CCZ", "encrypted CCZ"}[w]
}

func (w Wrapper) extension() string { return [...]string{"", ".gz", ".ccz", ".ccz"}[w] }

const (
	gzipMagic      = "\x1f\x8b"
	cczMagic       = "CCZ!"
	encryptedMagic = "CCZp"
	// cczBody is where the length field begins, and with it the encryption.
	cczBody = 12
	// deflateRatio is the most that deflate can shrink anything.
	deflateRatio = 1032
)

// wrapped is a compressed container.
type wrapped struct {
	kind Wrapper
	size int64 // once inflated, as the wrapper states it
	// doubtful says that size cannot be taken on trust.
	doubtful bool
	open     func() (io.Reader, error)
}

// unwrap reads the wrapper's own header. A bare file gives nil.
func unwrap(file *io.SectionReader, head []byte, key Key) (*wrapped, error) {
	switch {
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return openGzip(file)
	case bytes.HasPrefix(head, []byte(cczMagic)):
		return openCCZ(file, head, CCZ, key)
	case bytes.HasPrefix(head, []byte(encryptedMagic)):
		return openCCZ(file, head, EncryptedCCZ, key)
	}
	return nil, nil
}

func openGzip(file *io.SectionReader) (*wrapped, error) {
	w := &wrapped{kind: Gzip, open: func() (io.Reader, error) {
		r, err := gzip.NewReader(io.NewSectionReader(file, 0, file.Size()))
		if err == nil {
			r.Multistream(false) // the engine stops after one member
		}
		return r, err
	}}
	const framing = 18
	var tail [4]byte
	if file.Size() < framing {
		return nil, malformed(Gzip, errTruncated)
	}
	if _, err := file.ReadAt(tail[:], file.Size()-4); err != nil {
		return nil, malformed(Gzip, err)
	}
	w.size = int64(binary.LittleEndian.Uint32(tail[:]))
	// The last bytes of a file that is padded or cut short are not its length.
	if w.size == 0 || w.size > min(file.Size()*deflateRatio, limit.TextureBytes) {
		w.size, w.doubtful = limit.TextureBytes, true
	}
	return w, nil
}

func openCCZ(file *io.SectionReader, head []byte, kind Wrapper, key Key) (*wrapped, error) {
	if len(head) < cczBody+4 {
		return nil, malformed(kind, errTruncated)
	}
	if method := binary.BigEndian.Uint16(head[4:]); method != 0 {
		return nil, unsupported("CCZ compression method %d, where the engine reads only zlib (0)", method)
	}
	if version := binary.BigEndian.Uint16(head[6:]); version > 2 || version > 0 && kind == EncryptedCCZ {
		return nil, unsupported("%s version %d", kind, version)
	}
	body := io.NewSectionReader(file, cczBody, file.Size()-cczBody)
	if kind == EncryptedCCZ {
		if key.IsZero() {
			return nil, diag.Errorf("", 0, "%w", ErrMissingKey).WithFix("give the game's key").WithOption("ccz-key")
		}
		body = io.NewSectionReader(decrypted{body, key.stream()}, 0, body.Size())
	}
	start, err := readHead(body, cczChecked)
	if err != nil {
		return nil, err
	}
	w := &wrapped{kind: kind, size: int64(binary.BigEndian.Uint32(start)), open: func() (io.Reader, error) {
		return zlib.NewReader(io.NewSectionReader(body, 4, body.Size()-4))
	}}
	// Only a debug build reads the checksum, so games do ship files without a right one.
	if kind == EncryptedCCZ && cczChecksum(start) != binary.BigEndian.Uint32(head[8:]) && !w.startsWell() {
		return nil, diag.Errorf("", 0, "%w", ErrWrongKey).WithFix("check it against the game's setPvrEncryptionKey call").WithOption("ccz-key")
	}
	if err := checkBytes(w.size); err != nil {
		return nil, err
	}
	if w.size > body.Size()*deflateRatio {
		return nil, malformed(kind, fmt.Errorf("%w: %d bytes cannot inflate to the %d that it states", errTruncated, body.Size(), w.size))
	}
	return w, nil
}

// cczChecked is how many bytes of the body an encrypted CCZ's checksum covers.
const cczChecked = 512

func cczChecksum(body []byte) (sum uint32) {
	for body = body[:min(len(body), cczChecked)]; len(body) >= 4; body = body[4:] {
		sum ^= binary.LittleEndian.Uint32(body)
	}
	return sum
}

// startsWell reports whether the stream's first bytes inflate to the start of an image.
func (w *wrapped) startsWell() bool {
	r, err := w.open()
	if err != nil {
		return false
	}
	head := make([]byte, signatureBytes)
	n, _ := io.ReadFull(r, head) // what is wrong further on is not the key's fault
	_, err = detect(head[:n])
	return err == nil
}

// confirmSize trusts a stated size up to likely. Past that it finds the true
// one by inflating into nothing, and gives up where no texture would go on.
func (w *wrapped) confirmSize(likely int64) error {
	if w.size <= likely && !w.doubtful {
		return nil
	}
	bounded := *w
	bounded.size = min(w.size, likely+limit.WrapperSlackBytes)
	size, err := bounded.inflateTo(io.Discard)
	if errors.Is(err, errOverrun) && (bounded.size < w.size || w.size == limit.TextureBytes) {
		return diag.Errorf("", 0, "%w: it inflates past %v, the limit for this texture", ErrTooLarge, bytesize.Size(bounded.size)).WithFix(exportAgain)
	}
	if err == nil {
		w.size, w.doubtful = size, false
	}
	return err
}

// explain finds out whether a container looks damaged only because its wrapper
// states too small a length.
func (w *wrapped) explain(err error) error {
	const cheap = 64 << 20
	if w == nil || w.size > cheap {
		return err
	}
	if _, cause := w.inflateTo(io.Discard); cause != nil {
		return cause
	}
	return err
}

// inflateTo copies out the container, and stops as soon as it passes its stated size.
func (w *wrapped) inflateTo(dst io.Writer) (int64, error) {
	r, err := w.open()
	if err != nil {
		return 0, malformed(w.kind, err)
	}
	n, err := io.Copy(dst, io.LimitReader(r, w.size+1))
	if n > w.size {
		err = fmt.Errorf("%w of %d bytes", errOverrun, w.size)
	}
	if err != nil {
		return 0, malformed(w.kind, err)
	}
	return n, nil
}

var errOverrun = errors.New("it inflates past its stated length")

// inflate returns the container's first keep bytes, and its true size. If they
// are many it is first inflated into nothing, so that a false length takes no memory.
func (w *wrapped) inflate(keep int64) (data []byte, size int64, err error) {
	const trusted = 64 << 20
	if size = w.size; min(keep, size) > trusted {
		if size, err = w.inflateTo(io.Discard); err != nil {
			return nil, 0, err
		}
	}
	out := make(prefix, 0, min(keep, size))
	size, err = w.inflateTo(&out)
	return out, size, err
}

// prefix keeps what is written to it, as far as its capacity goes.
type prefix []byte

func (p *prefix) Write(data []byte) (int, error) {
	*p = append(*p, data[:min(len(data), cap(*p)-len(*p))]...)
	return len(data), nil
}

// readHead returns the first n bytes, or all if there are fewer.
func readHead(r *io.SectionReader, n int64) ([]byte, error) {
	head := make([]byte, min(n, r.Size()))
	_, err := r.ReadAt(head, 0)
	if len(head) == 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

func checkBytes(n int64) error {
	if n > limit.TextureBytes {
		return fmt.Errorf("%w: %d bytes, where the limit for a texture is %d", ErrTooLarge, n, int64(limit.TextureBytes))
	}
	return nil
}
