package plistfmt

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"strconv"
	"time"
	"unicode/utf16"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
)

const (
	binaryMagic = "bplist00"
	appleEpoch  = 978307200 // the start of 2001, in Unix time
)

// The high half of an object's first byte, from Apple's CFBinaryPList.c.
const (
	markerInteger = 0x1
	markerReal    = 0x2
	markerDate    = 0x3
	markerData    = 0x4
	markerASCII   = 0x5
	markerUTF16   = 0x6
	markerArray   = 0xA
	markerDict    = 0xD

	markerFalse, markerTrue = 0x08, 0x09 // whole bytes
	longCount               = 0xF        // in the low half: the count follows as an integer
)

// binaryReader reads a binary plist. It checks every length against the file
// and counts shared objects each time, neither of which howett.net/plist does.
type binaryReader struct {
	tree
	objects             string // the file up to its offset table
	offsets             string
	offsetSize, refSize int
	expanded            int // bytes met so far, those of shared objects each time
}

func readBinary(data string) (*tree, *diag.Diagnostic) {
	const trailerSize = 32
	end := len(data) - trailerSize
	if end < len(binaryMagic) {
		return nil, damaged("is cut off")
	}
	trailer := data[end:]
	r := binaryReader{offsetSize: int(trailer[6]), refSize: int(trailer[7])}
	count, top, table := bigEndian(trailer[8:16]), bigEndian(trailer[16:24]), bigEndian(trailer[24:])
	if r.offsetSize < 1 || r.offsetSize > 8 || r.refSize < 1 || r.refSize > 8 ||
		table > uint64(end) || count > (uint64(end)-table)/uint64(r.offsetSize) {
		return nil, damaged("is cut off, or its trailer is damaged")
	}
	r.objects, r.offsets = data[:table], data[table:][:int(count)*r.offsetSize]
	// Shared objects can expand enormously, so count them before making room for them.
	size, err := r.count(top, 0)
	if err != nil {
		return nil, err
	}
	r.nodes = make(value, 0, min(size, limit.PlistValues))
	if err := r.read(top, ""); err != nil {
		return nil, err
	}
	if len(r.nodes) == 0 {
		return nil, damaged("holds no dictionary")
	}
	return &r.tree, nil
}

func damaged(how string) *diag.Diagnostic {
	return malformed(0, "the binary plist "+how, fixExport)
}

func bigEndian(bytes string) (n uint64) {
	for i := range len(bytes) {
		n = n<<8 | uint64(bytes[i])
	}
	return n
}

// object returns an object's first byte, and its contents.
func (r *binaryReader) object(ref uint64) (marker byte, body string, err *diag.Diagnostic) {
	if ref >= uint64(len(r.offsets)/r.offsetSize) {
		return 0, "", damaged("refers to an object that it does not hold")
	}
	offset := bigEndian(r.offsets[int(ref)*r.offsetSize:][:r.offsetSize])
	if offset >= uint64(len(r.objects)) {
		return 0, "", damaged("places an object past its end")
	}
	marker, body = r.objects[offset], r.objects[offset+1:]
	count := uint64(marker & 0xF)
	var unit int
	switch marker >> 4 {
	case markerInteger, markerReal, markerDate:
		count, unit = 1<<count, 1
	case markerData, markerASCII:
		unit = 1
	case markerUTF16:
		unit = 2
	case markerArray:
		unit = r.refSize
	case markerDict:
		unit = 2 * r.refSize
	default:
		return marker, "", nil
	}
	if count == longCount {
		if body == "" || body[0]>>4 != markerInteger || 1<<(body[0]&0xF) >= len(body) {
			return 0, "", damaged("has a damaged length")
		}
		end := 1 + 1<<(body[0]&0xF)
		count, body = bigEndian(body[1:end]), body[end:]
	}
	if count > uint64(len(body)/unit) {
		return 0, "", damaged("has a length that runs past its end")
	}
	return marker, body[:int(count)*unit], nil
}

// count returns how many objects lie at and below ref, keys included.
func (r *binaryReader) count(ref uint64, depth int) (int, *diag.Diagnostic) {
	if depth > limit.PlistDepth {
		return 0, tooDeep(0)
	}
	marker, body, err := r.object(ref)
	if err != nil {
		return 0, err
	}
	// The least that an object would take as XML, so that both encodings meet one limit.
	if r.expanded += len("<true/>") + len(body); r.expanded > limit.PlistBytes {
		return 0, tooMuch(0, "the binary plist's shared objects expand past the limit for a plist's size")
	}
	total := 1
	if marker>>4 == markerArray || marker>>4 == markerDict {
		for ; body != ""; body = body[r.refSize:] {
			below, err := r.count(bigEndian(body[:r.refSize]), depth+1)
			if err != nil {
				return 0, err
			}
			if total += below; total > 2*limit.PlistValues {
				return 0, tooManyValues(0)
			}
		}
	}
	return total, nil
}

func (r *binaryReader) read(ref uint64, key string) *diag.Diagnostic {
	marker, body, err := r.object(ref)
	if err != nil {
		return err
	}
	if marker>>4 == markerArray || marker>>4 == markerDict {
		return r.readMembers(marker>>4 == markerDict, body, key)
	}
	n, known := binaryScalar(marker, body)
	if !known { // a null, a UID or a set, which XML cannot hold
		return nil
	}
	n.key = key
	return r.add(n)
}

func (r *binaryReader) readMembers(isDict bool, refs, key string) *diag.Diagnostic {
	container, keys := node{typ: typeArray, key: key}, ""
	if isDict {
		container.typ, keys, refs = typeDict, refs[:len(refs)/2], refs[len(refs)/2:]
	}
	if err := r.add(container); err != nil {
		return err
	}
	for i := 0; i < len(refs); i += r.refSize {
		var name node
		if isDict {
			marker, body, err := r.object(bigEndian(keys[i:][:r.refSize]))
			if err != nil {
				return err
			}
			name, _ = binaryScalar(marker, body)
		}
		if err := r.read(bigEndian(refs[i:][:r.refSize]), name.text); err != nil {
			return err
		}
	}
	r.close()
	return nil
}

func binaryScalar(marker byte, body string) (n node, known bool) {
	switch kind := marker >> 4; {
	case marker == markerFalse, marker == markerTrue:
		return node{typ: typeBool, text: strconv.FormatBool(marker == markerTrue)}, true
	case kind == markerInteger: // only eight bytes can be negative
		return node{typ: typeInteger, text: strconv.FormatInt(int64(bigEndian(body)), 10)}, true
	case kind == markerReal:
		number := math.Float64frombits(bigEndian(body))
		if len(body) == 4 {
			number = float64(math.Float32frombits(uint32(bigEndian(body))))
		}
		return node{typ: typeReal, text: strconv.FormatFloat(number, 'g', -1, 64)}, true
	case kind == markerDate:
		seconds := int64(math.Float64frombits(bigEndian(body)))
		return node{typ: typeDate, text: time.Unix(appleEpoch+seconds, 0).UTC().Format(time.RFC3339)}, true
	case kind == markerData:
		return node{typ: typeData, text: base64.StdEncoding.EncodeToString([]byte(body))}, true
	case kind == markerASCII:
		return node{typ: typeString, text: body}, true
	case kind == markerUTF16:
		units := make([]uint16, len(body)/2)
		for i := range units {
			units[i] = binary.BigEndian.Uint16([]byte(body[2*i : 2*i+2]))
		}
		return node{typ: typeString, text: string(utf16.Decode(units))}, true
	}
	return node{}, false
}
