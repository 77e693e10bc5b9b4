package blocks

// Colour is red, green, blue and alpha, a byte each, with red lowest.
type Colour uint32

// RGBA makes a colour, clamping each channel to a byte.
func RGBA(r, g, b, a int) Colour {
	return Colour(Clamp(r)) | Colour(Clamp(g))<<8 | Colour(Clamp(b))<<16 | Colour(Clamp(a))<<24
}

// Clamp is the byte nearest to v.
func Clamp(v int) uint8 { return uint8(min(max(v, 0), 255)) }

// WithAlpha replaces the colour's alpha.
func (c Colour) WithAlpha(a uint8) Colour { return c&0xffffff | Colour(a)<<24 }

// Lanes is a colour with 16 bits a channel, so that one multiplication scales all four.
type Lanes uint64

// Ones has 1 in each lane.
const Ones Lanes = 0x0001_0001_0001_0001

// Lanes spreads the colour out. Their order is red, blue, green, alpha.
func (c Colour) Lanes() Lanes { return Lanes(c&0x00ff00ff) | Lanes(c&0xff00ff00)<<24 }

// Colour takes the low byte of each lane.
func (l Lanes) Colour() Colour {
	l &= 0xff * Ones
	return Colour(l | l>>24)
}

// Field reads the given number of bits from word, the lowest of them at shift.
func Field(word uint64, shift, bits uint) int { return int(word >> shift & (1<<bits - 1)) }

// Widen scales a value of 4 to 8 bits to a byte, by repeating its bits.
func Widen(v int, bits uint) int { return v<<(8-bits) | v>>(2*bits-8) }
