package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"time"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/raster"
)

func filmOf(delay time.Duration, frames ...*image.NRGBA) Film {
	return Film{
		Delays: slices.Repeat([]time.Duration{delay}, len(frames)),
		Frame:  func(i int) (*image.NRGBA, error) { return frames[i], nil },
	}
}

// movingBox passes through every change between opaque and transparent frames.
func movingBox() []*image.NRGBA {
	var frames []*image.NRGBA
	for i, background := range []Colour{Paper, Paper, Paper, 0, 0, Ink, Ink} {
		frame := New(image.Pt(40, 20), background)
		Fill(frame, image.Rect(4*i, i, 4*i+6, i+6), Warm)
		frames = append(frames, frame)
	}
	return append(frames, frames[len(frames)-1])
}

func TestPNGKeepsEveryByte(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 33, 17))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	part := img.SubImage(image.Rect(3, 2, 30, 11)).(*image.NRGBA)
	var file bytes.Buffer
	if err := WritePNG(&file, part); err != nil {
		t.Fatal(err)
	}
	got, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got.(*image.NRGBA).Pix, imaging.Clone(part).Pix) {
		t.Error("image/png reads other bytes than were written")
	}
}

// playAPNG follows the specification, and has image/png decode each frame.
func playAPNG(t *testing.T, file []byte) (frames []*image.NRGBA, delays []time.Duration) {
	t.Helper()
	be := binary.BigEndian
	chunk := func(name string, data []byte) []byte {
		body := append([]byte(name), data...)
		return slices.Concat(be.AppendUint32(nil, uint32(len(data))), body, be.AppendUint32(nil, crc32.ChecksumIEEE(body)))
	}
	var header, control []byte
	var canvas *image.NRGBA
	var sequence, announced uint32
	for rest := file[8:]; len(rest) > 0; {
		name, data := string(rest[4:8]), rest[8:8+be.Uint32(rest)]
		if !bytes.HasPrefix(rest, chunk(name, data)) {
			t.Fatalf("%s has a wrong checksum", name)
		}
		rest = rest[12+len(data):]
		if name == "fcTL" || name == "fdAT" {
			if be.Uint32(data) != sequence {
				t.Fatalf("%s has number %d, want %d", name, be.Uint32(data), sequence)
			}
			data, sequence = data[4:], sequence+1
		}
		switch name {
		case "IHDR":
			header, canvas = data, image.NewNRGBA(image.Rect(0, 0, int(be.Uint32(data)), int(be.Uint32(data[4:]))))
		case "acTL":
			announced = be.Uint32(data)
		case "fcTL":
			control = data
		case "IDAT", "fdAT":
			still := slices.Concat(file[:8], chunk("IHDR", slices.Concat(control[:8], header[8:])), chunk("IDAT", data), chunk("IEND", nil))
			part, err := png.Decode(bytes.NewReader(still))
			if err != nil {
				t.Fatal(err)
			}
			raster.Paste(canvas, image.Pt(int(be.Uint32(control[8:])), int(be.Uint32(control[12:]))), imaging.Clone(part))
			frames = append(frames, imaging.Clone(canvas))
			delays = append(delays, time.Second*time.Duration(be.Uint16(control[16:]))/time.Duration(be.Uint16(control[18:])))
		}
	}
	if int(announced) != len(frames) {
		t.Fatalf("acTL announces %d frames, and there are %d", announced, len(frames))
	}
	return frames, delays
}

func playGIF(t *testing.T, film Film) (frames []*image.NRGBA, delays []int) {
	t.Helper()
	var file bytes.Buffer
	if err := WriteGIF(&file, film); err != nil {
		t.Fatal(err)
	}
	g, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	canvas := image.NewNRGBA(image.Rect(0, 0, g.Config.Width, g.Config.Height))
	for i, frame := range g.Image {
		draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
		frames = append(frames, imaging.Clone(canvas))
		if g.Disposal[i] == gif.DisposalBackground {
			draw.Draw(canvas, frame.Rect, image.Transparent, image.Point{}, draw.Src)
		}
	}
	return frames, g.Delay
}

func requireSameFrames(t *testing.T, got, want []*image.NRGBA) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d frames, want %d", len(got), len(want))
	}
	for i := range want {
		if !bytes.Equal(got[i].Pix, want[i].Pix) {
			t.Errorf("frame %d differs", i)
		}
	}
}

func TestAPNGPlaysBackExactly(t *testing.T) {
	var file bytes.Buffer
	if err := WriteAPNG(&file, filmOf(120*time.Millisecond, movingBox()...)); err != nil {
		t.Fatal(err)
	}
	frames, delays := playAPNG(t, file.Bytes())
	requireSameFrames(t, frames, movingBox())
	if delays[3] != 120*time.Millisecond {
		t.Errorf("delays are %v, want 120ms", delays)
	}
}

func TestGIFWithFewColoursPlaysBackExactly(t *testing.T) {
	frames, delays := playGIF(t, filmOf(time.Second/30, movingBox()...))
	requireSameFrames(t, frames, movingBox())
	if want := []int{3, 4, 3, 3, 4, 3, 3, 4}; !slices.Equal(delays, want) {
		t.Errorf("delays are %v, want %v, which average a thirtieth of a second", delays, want)
	}
}

func TestGIFPaletteFollowsThePicture(t *testing.T) {
	sunset := image.NewNRGBA(image.Rect(0, 0, 128, 128))
	eachPixel(sunset, sunset.Rect, func(pixel []byte, x, y int) {
		set(pixel, color.NRGBA{R: uint8(120 + y), G: uint8(40 + x/2 + y/2), B: uint8(160 - x), A: 0xff})
	})
	frames, _ := playGIF(t, filmOf(time.Second, sunset))
	var squares float64
	for i, want := range sunset.Pix {
		squares += math.Pow(float64(frames[0].Pix[i])-float64(want), 2)
	}
	// An even 16x16 grid over these 16,384 colours is off by 2.1 a channel.
	if rms := math.Sqrt(squares / (128 * 128 * 3)); rms > 2.5 {
		t.Errorf("colours are off by %.2f levels", rms)
	}
	again, _ := playGIF(t, filmOf(time.Second, sunset))
	requireSameFrames(t, again, frames)
}
