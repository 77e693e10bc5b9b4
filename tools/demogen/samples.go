package main

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"path/filepath"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// sampleSheets are small atlases for what the demo lacks: pixel formats, alpha twins and nine-patches.
func sampleSheets() []sheet {
	one := func(name, extension string, art canvas, size image.Point, encoding texture.Encoding) sheet {
		return sheet{plist: name + ".plist", texture: name + extension, format: 2, size: size, encoding: encoding, sprites: []sprite{{name: name + ".png", art: art}}}
	}
	small, withTwin := image.Pt(64, 64), texture.Encoding{Container: texture.PKM, Format: texture.ETC1, Twin: true}
	sheets := []sheet{
		one("straight", ".pvr.ccz", sparkle(), small, texture.Encoding{Container: texture.PVR3, Wrapper: texture.CCZ}),
		one("twin_gear", ".pkm", gear(), small, withTwin),
		one("twin_fire", ".pkm", fireball(), image.Pt(128, 64), withTwin),
	}
	for _, format := range []string{"RGBA4444", "RGB5A1", "RGB565", "AI88"} {
		s := one(format, ".png", medal(), small, texture.Encoding{})
		s.pixelFormat = format
		sheets = append(sheets, s)
	}
	patches := []sprite{{name: "panel.9.png", art: ninePatch()}, {name: "clubs.9.png", art: medal()}, {name: "turned.9.png", art: ninePatch()}}
	patchSheet := func(name, extension, pixelFormat string, encoding texture.Encoding) sheet {
		s := one(name, extension, canvas{}, image.Pt(128, 128), encoding)
		s.sprites, s.pixelFormat = patches, pixelFormat
		return s
	}
	return append(sheets,
		patchSheet("patches", ".png", "", texture.Encoding{}),
		patchSheet("patches_converted", ".png", "RGBA4444", texture.Encoding{}),
		patchSheet("patches_16_bits", ".pvr.ccz", "", texture.Encoding{Container: texture.PVR3, Wrapper: texture.CCZ, Format: texture.RGBA4444}))
}

func writeSamples(dir string) error {
	errs := []error{
		writeTexture(filepath.Join(dir, "panel.9.png"), ninePatch().NRGBA, texture.Encoding{}),
		writeMipmaps(filepath.Join(dir, "mips.pvr"), image.Pt(32, 32), 6),
		writeMipmaps(filepath.Join(dir, "mips_short.pvr"), image.Pt(32, 32), 3),
		writeMipmaps(filepath.Join(dir, "mips_odd.pvr"), image.Pt(24, 20), 5),
		writeMipmaps(filepath.Join(dir, "mips_wide.pvr"), image.Pt(32, 8), 6),
	}
	for _, s := range sampleSheets() {
		errs = append(errs, s.write(dir))
	}
	return errors.Join(errs...)
}

// ninePatch has its markers off centre, so that a mirrored or turned reading shows.
func ninePatch() canvas {
	c := newCanvas(48, 40)
	c.inked(box(4, 4, 44, 36, 8), fade(0x7fb8f0, 0x3a64c8, 4, 36))
	c.fill(circle(11, 11, 3), solid(0xffe070))
	for _, marker := range []image.Rectangle{image.Rect(18, 0, 26, 1), image.Rect(0, 17, 1, 22), image.Rect(8, 39, 40, 40), image.Rect(47, 8, 48, 32)} {
		for y := marker.Min.Y; y < marker.Max.Y; y++ {
			for x := marker.Min.X; x < marker.Max.X; x++ {
				c.SetNRGBA(x, y, color.NRGBA{A: 255})
			}
		}
	}
	return c
}

// writeMipmaps gives each level a colour of its own, so that a picture shows which one was sampled.
func writeMipmaps(path string, size image.Point, levels int) error {
	const headerBytes, levelCountAt = 52, 44
	var file []byte
	for i, rgb := range []uint32{0xe04040, 0x40c040, 0x4060e0, 0xe0d040, 0xd050d0, 0x40d0d0}[:levels] {
		level := newCanvas(max(size.X>>i, 1), max(size.Y>>i, 1))
		level.fill(box(-1, -1, 99, 99, 0), solid(rgb))
		level.fill(circle(0, 0, float64(size.Y>>i)/2), solid(ink))
		encoded, err := texture.Encoding{Container: texture.PVR3}.Encode(context.Background(), level.NRGBA)
		if err != nil {
			return err
		}
		file = append(file, encoded.File[min(i, 1)*headerBytes:]...)
	}
	binary.LittleEndian.PutUint32(file[levelCountAt:], uint32(levels))
	return files.Write(path, files.Bytes(file))
}
