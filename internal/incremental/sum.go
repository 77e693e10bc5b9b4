package incremental

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/atlas/atlas/internal/files"
)

// clockTick is the coarsest that a file system keeps time. A file may change again within it and keep its stamp.
const clockTick = 2 * time.Second

// stamped is the sum that a file has for as long as it has that stamp.
type stamped struct {
	Stamp uint64 `json:"stamp"`
	Sum   string `json:"sum"`
	used  bool
}

// Sum is a hash of a file's content. It reads the file only if that has been touched since an earlier call.
func (s *State[R]) Sum(path string) (string, error) {
	stamp, touched, err := stampOf(path)
	if err != nil {
		return "", files.Failure(path, err)
	}
	name := s.stored(path)
	s.mu.Lock()
	known := s.sums[name]
	s.mu.Unlock()
	sum := known.Sum
	if sum == "" || known.Stamp != stamp {
		settled := time.Since(touched) > clockTick
		if sum, err = sumOf(path); err != nil || !settled {
			return sum, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sums[name], s.changed = stamped{stamp, sum, true}, s.changed || known.Stamp != stamp
	return sum, nil
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func sumOf(path string) (string, error) {
	file, size, err := files.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash, buffer := xxhash.New(), buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	if _, err := io.CopyBuffer(hash, io.LimitReader(file, size), buffer[:]); err != nil {
		return "", files.Failure(path, err)
	}
	return fmt.Sprintf("%x-%x", size, hash.Sum64()), nil
}

// program tells one build of atlas from another, whose outputs may differ.
var program = sync.OnceValue(func() string {
	path, _ := os.Executable()
	sum, _ := sumOf(path)
	return sum
})

// Key hashes all that a job depends on: its options and the sums of its inputs. It adds the
// program itself. The parts are printed with %#v, so they must hold no pointer and no function.
func Key(parts ...any) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %#v", program(), parts)
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:15])
}

func mix(numbers ...int64) uint64 {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	return xxhash.Sum64(data)
}
