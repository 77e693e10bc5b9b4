// Demogen draws the atlases and the backdrop of Moonhop, the demo game, and the
// further art that is recorded in the real engine.
package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

//go:generate go run . ../../testdata

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: demogen TESTDATA-FOLDER")
	}
	if err := errors.Join(writeDemo(filepath.Join(os.Args[1], "demo", "res")), writeSamples(filepath.Join(os.Args[1], "engine", "res"))); err != nil {
		log.Fatal(err)
	}
}

type sheet struct {
	plist, texture string
	pixelFormat    string
	format         int
	size           image.Point
	encoding       texture.Encoding
	sprites        []sprite
}

func sheets() []sheet {
	feet := &plistfmt.Point{X: 0.5, Y: 0.0625}
	hero := series("run", 10, func(phase float64) canvas { return rabbit(running(phase)) })
	hero = append(hero,
		sprite{name: "idle.png", art: rabbit(pose{ears: -8}), aliases: []string{"stand.png", "兔子.png"}},
		sprite{name: "jump.png", art: rabbit(pose{lift: 8, stride: 55, ears: -50}), aliases: []string{"fall.png"}})
	for i := range hero {
		hero[i].anchor = feet
	}
	gemHull := []image.Point{{17, 11}, {47, 11}, {58, 24}, {58, 30}, {34, 57}, {30, 57}, {6, 30}, {6, 24}}
	hero = append(hero, sprite{name: "heart.png", art: heart()}, sprite{name: "gem.png", art: gem(), hull: gemHull},
		sprite{name: "sparkle.png", art: sparkle()})

	return []sheet{
		{plist: "menu.plist", texture: "menu.png", format: 0, size: image.Pt(512, 256), sprites: []sprite{
			{name: "title.png", art: title()},
			{name: "settings.png", art: gear()},
			{name: "star.png", art: medal()},
			{name: "play_normal.png", art: button(fade(0x7fe08a, 0x33ad6c, 8, 56), 0)},
			{name: "play_pressed.png", art: button(fade(0x4fbf74, 0x2a9560, 8, 56), 6)},
		}},
		{plist: "level.plist", texture: "level.png", format: 1, size: image.Pt(512, 256), sprites: append([]sprite{
			{name: "tree.png", art: tree()},
			{name: "cloud.png", art: cloud()},
			{name: "ground.png", art: ground()},
			{name: "platform.png", art: platform()},
			{name: "bush.png", art: bush()},
		}, series("coin", 6, coin)...)},
		{
			plist: "boss.plist", texture: "boss.pvr.ccz", format: 2, size: image.Pt(1024, 512),
			encoding: texture.Encoding{Container: texture.PVR3, Wrapper: texture.CCZ, Premultiplied: true},
			sprites: append(series("owl", 6, func(phase float64) canvas { return owl(phase + 0.04) }),
				sprite{name: "health.png", art: healthBar()}, sprite{name: "fireball.png", art: fireball()}),
		},
		{plist: "hero.plist", texture: "hero.png", format: 3, size: image.Pt(512, 512), sprites: hero},
	}
}

// series draws one loop of an animation.
func series(name string, count int, draw func(phase float64) canvas) (sprites []sprite) {
	for i := range count {
		sprites = append(sprites, sprite{name: fmt.Sprintf("%s_%d.png", name, i+1), art: draw(float64(i) / float64(count))})
	}
	return sprites
}

func writeDemo(dir string) error {
	for _, s := range sheets() {
		if err := s.write(dir); err != nil {
			return err
		}
	}
	return writeTexture(filepath.Join(dir, "sky.jpg"), sky().NRGBA, texture.Encoding{Container: texture.JPEG, Quality: 92})
}

func (s sheet) write(dir string) error {
	page, frames, err := arrange(s.sprites, s.size, s.format >= 2)
	if err != nil {
		return err
	}
	if s.encoding.Premultiplied {
		texture.Premultiply(page)
	}
	if err := writeTexture(filepath.Join(dir, s.texture), page, s.encoding); err != nil {
		return err
	}
	metadata := plistfmt.Metadata{TextureFileName: s.texture, PixelFormat: s.pixelFormat, Size: plistfmt.Size{W: float32(s.size.X), H: float32(s.size.Y)}}
	data, err := (&plistfmt.Sheet{Format: s.format, Frames: frames, Metadata: metadata}).Encode()
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, s.plist), files.Bytes(data))
}

func writeTexture(path string, img *image.NRGBA, encoding texture.Encoding) error {
	encoded, err := encoding.Encode(context.Background(), img)
	if err == nil && encoded.Twin != nil {
		err = files.Write(path+texture.TwinSuffix, files.Bytes(encoded.Twin))
	}
	if err != nil {
		return err
	}
	return files.Write(path, files.Bytes(encoded.File))
}
