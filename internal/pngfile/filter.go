package pngfile

import (
	"encoding/binary"
	"math"
)

// filter is a row's predictor (PNG specification, section 9.2).
type filter uint8

const (
	none filter = iota
	sub
	up
	average
	paeth
	adaptive // not of the format: the smoothest of the others, row by row
)

// Eight bytes are worked on at once, as the lanes of a word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func load(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

func minus(a, b uint64) uint64 { return ((a | highBits) - (b &^ highBits)) ^ ((a ^ ^b) & highBits) }

func mean(a, b uint64) uint64 { return a&b + (a^b)&^lowBits>>1 }

// predict is the filter's guess at a byte from those to the left, above and above left.
func (f filter) predict(left, above, corner byte) byte {
	switch f {
	case sub:
		return left
	case up:
		return above
	case average:
		return byte((int(left) + int(above)) / 2)
	case paeth:
		return nearest(left, above, corner)
	default:
		return 0
	}
}

func nearest(left, above, corner byte) byte {
	a, b := int(above)-int(corner), int(left)-int(corner)
	toLeft, toAbove, toCorner := max(a, -a), max(b, -b), max(a+b, -a-b)
	if toCorner < toAbove {
		above, toAbove = corner, toCorner
	}
	if toAbove < toLeft {
		return above
	}
	return left
}

// apply writes the row's differences from the filter's predictions. step is the size of a pixel.
func (f filter) apply(dst, row, above []byte, step int) {
	if f == none {
		copy(dst, row)
		return
	}
	i := 0
	for ; i < step; i++ {
		dst[i] = row[i] - f.predict(0, above[i], 0)
	}
	for ; i+8 <= len(row); i += 8 {
		left, over := load(row[i-step:]), load(above[i:])
		var guess uint64
		switch f {
		case up:
			guess = over
		case average:
			guess = mean(left, over)
		case paeth:
			guess = nearestLanes(left, over, load(above[i-step:]))
		default:
			guess = left
		}
		binary.LittleEndian.PutUint64(dst[i:], minus(load(row[i:]), guess))
	}
	for ; i < len(row); i++ {
		dst[i] = row[i] - f.predict(row[i-step], above[i], above[i-step])
	}
}

func nearestLanes(left, above, corner uint64) (guess uint64) {
	if above == corner { // as in all empty space
		return left
	}
	for shift := 0; shift < 64; shift += 8 {
		guess |= uint64(nearest(byte(left>>shift), byte(above>>shift), byte(corner>>shift))) << shift
	}
	return guess
}

// smoothest is the filter whose differences, read as signed, have the least
// sum of magnitudes (PNG specification, section 12.8).
func smoothest(trial, row, above []byte, step int) filter {
	best, least := none, uint64(math.MaxUint64)
	for f := none; f < adaptive && least > 0; f++ {
		f.apply(trial, row, above, step)
		if sum := magnitude(trial); sum < least {
			best, least = f, sum
		}
	}
	return best
}

func magnitude(b []byte) (sum uint64) {
	const evenLanes, pairs = 0x00ff00ff00ff00ff, 0x0001000100010001
	for ; len(b) >= 8; b = b[8:] {
		word := load(b)
		negative := word >> 7 & lowBits
		word = word ^ negative*0xff + negative
		sum += (word&evenLanes + word>>8&evenLanes) * pairs >> 48
	}
	for _, v := range b {
		sum += uint64(min(v, -v))
	}
	return sum
}
