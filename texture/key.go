package texture

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// Key is the four words that a game passes to ZipUtils::setPvrEncryptionKey.
// The zero value is no key.
type Key [4]uint32

// The message leaves out the text, which may be a secret with a slip in it.
var errKeySyntax = errors.New("a CCZ key is 32 hexadecimal digits, or four hexadecimal words such as 0x11111111,0x22222222,0x33333333,0x44444444")

// ParseKey reads a key as TexturePacker shows it, 32 hexadecimal digits, or as
// a game's source has it, four words. The empty string is no key.
func ParseKey(text string) (Key, error) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || r == ',' || r == '-'
	})
	for i := range words {
		words[i] = strings.TrimPrefix(words[i], "0x")
	}
	if len(words) == 1 && len(words[0]) == 32 {
		digits := words[0]
		words = []string{digits[:8], digits[8:16], digits[16:24], digits[24:]}
	}
	var key Key
	if len(words) != 0 && len(words) != len(key) {
		return Key{}, errKeySyntax
	}
	for i, word := range words {
		n, err := strconv.ParseUint(word, 16, 32)
		if err != nil {
			return Key{}, errKeySyntax
		}
		key[i] = uint32(n)
	}
	return key, nil
}

// IsZero reports whether k is no key.
func (k Key) IsZero() bool { return k == Key{} }

// String is the key's 32 digits, or empty for no key.
func (k Key) String() string {
	if k.IsZero() {
		return ""
	}
	return fmt.Sprintf("%08x%08x%08x%08x", k[0], k[1], k[2], k[3])
}

// keystream is the key stretched by XXTEA's mixing step (ZipUtils.cpp).
type keystream [1024]uint32

func (k Key) stream() *keystream {
	const passes, delta = 6, 0x9E3779B9
	var t keystream
	var sum, z uint32
	for range passes {
		sum += delta
		e := int(sum >> 2 & 3)
		for p := range t {
			y := t[(p+1)%len(t)]
			t[p] += (((z >> 5) ^ (y << 2)) + ((y >> 3) ^ (z << 4))) ^ ((sum ^ y) + (z ^ k[p&3^e]))
			z = t[p]
		}
	}
	return &t
}

// apply encrypts or decrypts p, the bytes from offset of a body of that size.
// The first 512 words change, then every 64th, and never a partial word.
func (t *keystream) apply(p []byte, offset, size int64) {
	const dense, step = 512, 64
	for i := range p[:max(0, min(int64(len(p)), size&^3-offset))] {
		at := offset + int64(i)
		index := at / 4
		if index >= dense {
			if index%step != 0 {
				continue
			}
			index = dense + (index-dense)/step
		}
		p[i] ^= byte(t[index%int64(len(t))] >> (at % 4 * 8))
	}
}

// decrypted reads the plain form of an encrypted body.
type decrypted struct {
	body   *io.SectionReader
	stream *keystream
}

func (d decrypted) ReadAt(p []byte, offset int64) (int, error) {
	n, err := d.body.ReadAt(p, offset)
	d.stream.apply(p[:n], offset, d.body.Size())
	return n, err
}
