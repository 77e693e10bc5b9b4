package shrink

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

// plainPSNR is the measure as it is defined, on premultiplied pixels.
func plainPSNR(want, got *image.RGBA) float64 {
	var squares, visible float64
	for i, level := range want.Pix {
		if squares += math.Pow(float64(level)-float64(got.Pix[i]), 2); i%4 == 3 && level > 0 {
			visible++
		}
	}
	return 10 * math.Log10(255*255*4*visible/squares)
}

func TestEachEngineGetsWhatItDrawsRightly(t *testing.T) {
	for name, c := range map[string]struct {
		engine          texture.Engine
		opts            Options
		ball, png, jpeg string
	}{
		"3.17":  {texture.Engine{Device: texture.AndroidETC1}, Options{}, "RGBA4444", "ETC1", "ETC1"},
		"twins": {texture.Engine{Device: texture.AndroidETC1}, Options{AlphaTwins: true}, "ETC1 with a twin", "ETC1", "ETC1"},
		"ios":   {texture.Engine{Device: texture.IOS}, Options{}, "RGBA4444", "RGB565", "RGB565"},
		// It never marks a compressed texture premultiplied.
		"3.3":                   {texture.Engine{Version: texture.Cocos33, Device: texture.AndroidETC1}, Options{}, "RGBA4444", "RGB565", "ETC1"},
		"2.2":                   {texture.Engine{Version: texture.Cocos22, Device: texture.AndroidETC1}, Options{}, "kept", "kept", "kept"},
		"axmol without astcenc": {texture.Engine{Version: texture.Axmol, Device: texture.AndroidETC2}, Options{}, "ETC2_RGBA", "ETC2_RGB", "ETC2_RGB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PATH", "")
			p := newProject(t)
			p.Engine = c.engine
			p.png("res/ball.png", ball(66))
			p.png("res/sky.png", sky(61, 35))
			p.save("res/sky.jpg", sky(64, 64), texture.Encoding{Container: texture.JPEG})
			result := p.shrink(c.opts)
			p.expect(result, map[string]string{"ball.png": c.ball, "sky.png": c.png, "sky.jpg": c.jpeg})
			for _, reported := range result.Textures {
				want, before := p.loaded(reported.Path)
				got, after := p.loaded("out" + strings.TrimPrefix(reported.Path, "res"))
				if after.Refusal != nil || after.Misdrawn != nil || after.Premultiplied != before.Premultiplied || after.Bytes != reported.AfterBytes || got.Rect != want.Rect {
					t.Fatalf("%s loaded as %+v, and now as %+v", reported.Path, before, after)
				}
				if psnr := min(plainPSNR(want, got), Exact); psnr < DefaultMinPSNR || math.Abs(psnr-reported.PSNR) > 0.2 {
					t.Errorf("%s has %.2f dB, and is reported with %.2f", reported.Path, psnr, reported.PSNR)
				}
				for i := 3; i < len(want.Pix); i += 4 {
					if was := want.Pix[i]; (was == 0 || was == 255) && got.Pix[i] != was {
						t.Fatalf("%s: an alpha of %d is now %d", reported.Path, was, got.Pix[i])
					}
				}
			}
		})
	}
}

func TestASTCKeepsTheMarkAndFollowsTheQuality(t *testing.T) {
	sharedtest.Tool(t, "astcenc")
	p := newProject(t)
	p.Engine = texture.Engine{Version: texture.Axmol, Device: texture.AndroidETC2}
	p.png("res/ball.png", ball(48))
	p.save("res/smooth.png", sky(48, 48), texture.Encoding{Format: texture.RGB888})
	p.save("res/rough.png", noise(48, 12), texture.Encoding{Format: texture.RGB888})
	result := p.shrink(Options{})
	p.expect(result, map[string]string{"ball.png": "ETC2_RGBA", "smooth.png": "ASTC12x12"})
	if rough := result.of("rough.png"); rough.AfterBytes <= result.of("smooth.png").AfterBytes || rough.PSNR < DefaultMinPSNR {
		t.Errorf("noise is %+v", rough)
	}
	result = p.shrink(Options{PremultipliedASTC: true})
	want, _ := p.loaded("res/ball.png")
	got, _ := p.loaded("out/ball.png")
	if !isASTC(result.of("ball.png").Format) || isASTC(result.of("smooth.png").Format) || plainPSNR(want, got) < DefaultMinPSNR {
		t.Errorf("with the switch: %+v", result.Textures)
	}
}

func TestUsesLimitTheFormat(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"plain", "read", "fire", "streak", "loose", "panel.9", "web", "mask", "grey", "ring", "ring2"} {
		p.png("res/"+name+".png", ball(64))
	}
	p.png("res/sun.png", ball(300))
	p.png("res/helped.png", ball(300))
	p.png("res/mips.png", sky(64, 64))
	p.text("res/help.html", `<img src="web.png">`)
	p.text("res/fire.plist", `<plist><dict><key>maxParticles</key><real>9</real><key>emitterType</key><real>0</real><key>textureFileName</key><string>fire.png</string></dict></plist>`)
	p.text("Classes/game.cpp", `void f() {
		Sprite::create("plain.png");
		AutoPolygon::generatePolygon("read.png");
		MotionStreak::create(1, 2, 3, Color3B::WHITE, "streak.png");
		sparks->setTexture(cache->addImage("loose.png"));
		ClippingNode::create(Sprite::create("mask.png"));
		auto sun = ParticleSun::create();
		sun->setTexture(cache->addImage("sun.png"));
		ClippingNode::create(makeMask("helped.png"));
		Sprite::create("grey.png")->setGLProgramState(grey);
		auto timer = ProgressTimer::create(Sprite::create("ring.png"));
		timer->setSprite(Sprite::create("ring2.png"));
		auto mips = cache->addImage("mips.png");
		mips->generateMipmap();
	}`)
	p.expect(p.shrink(Options{AlphaTwins: true}), map[string]string{
		"plain.png": "ETC1 with a twin", "fire.png": "RGBA4444", "streak.png": "RGBA4444", "loose.png": "RGBA4444", "mips.png": "RGB565",
		"read.png": "kept", "panel.9.png": "kept", "web.png": "kept", "mask.png": "RGBA4444", "sun.png": "RGBA4444",
		"helped.png": "RGBA4444", "grey.png": "RGBA4444", "ring.png": "RGBA4444", "ring2.png": "RGBA4444",
	})
}

func TestAGradientIsDitheredUnlessItIsStretched(t *testing.T) {
	p := newProject(t)
	gradient := sky(128, 128)
	gradient.Pix[3] = 100 // which rules out the opaque formats
	p.png("res/soft.png", gradient)
	p.png("res/panel.png", gradient)
	p.png("res/flat.png", paint(64, 64, func(int, int) color.NRGBA { return color.NRGBA{100, 150, 200, 180} }))
	p.png("res/faint.png", paint(96, 32, func(_, y int) color.NRGBA { return color.NRGBA{102, uint8(136 + y/2), 68, 204} }))
	dialog := sky(512, 256)
	dialog.Pix[3] = 100
	p.png("res/dialog.png", dialog)
	p.text("src/main.lua", `ccui.Scale9Sprite:create("dialog.png") ccui.Scale9Sprite:create("panel.png") ccui.Scale9Sprite:create("faint.png")`)
	result := p.shrink(Options{})
	p.expect(result, map[string]string{"soft.png": "RGBA4444", "flat.png": "RGBA4444", "panel.png": "kept", "faint.png": "kept", "dialog.png": "RGBA4444"})
	if result.of("flat.png").Dithered || result.of("panel.png").Cause != Banding {
		t.Errorf("%+v", result.Textures)
	}
	// Rounding alone would be off by 8 levels along whole rows.
	got, _ := p.loaded("out/soft.png")
	for top := 4; top < 128; top += 4 {
		off := 0
		for i := top*got.Stride + 1; i < (top+4)*got.Stride; i += 4 {
			off += int(got.Pix[i]) - int(gradient.Pix[i])
		}
		if mean := float64(off) / (4 * 128); math.Abs(mean) > 3 {
			t.Errorf("the rows from %d are off by %.1f levels", top, mean)
		}
	}
}

func TestAGoodAverageHidesNoRuinedPart(t *testing.T) {
	p := newProject(t)
	p.atlas("res/ui.plist", map[string]*image.NRGBA{"sky.png": sky(400, 400), "noise.png": noise(20, 60)})
	picture := sky(512, 512)
	raster.Paste(picture, image.Pt(64, 64), noise(64, 45))
	p.png("res/loose.png", picture)
	p.expect(p.shrink(Options{}), map[string]string{"ui.png": "RGB565", "loose.png": "RGB565"})
	forced := p.shrink(Options{Overrides: []Override{{Paths: patterns("res"), Format: texture.ETC1}}})
	for name, worst := range map[string]string{"ui.png": "noise.png", "loose.png": "area at 64,64"} {
		if got := forced.of(name); got.PSNR < DefaultMinPSNR || got.Worst.String() != worst {
			t.Errorf("in ETC1, %s has %.1f dB, and its worst part is %v", name, got.PSNR, got.Worst)
		}
	}
}

// sprites returns each frame of an atlas as the engine draws it.
func (p *project) sprites(plist string) (map[string]*image.RGBA, texture.Upload) {
	a := sharedtest.Value((&game.Game{Options: p.Options}).Open(plist))
	up, sprites := a.Upload(p.Engine), map[string]*image.RGBA{}
	page := (*image.NRGBA)(sharedtest.Value(a.Decode()).Sampled(up))
	for _, frame := range a.Sheet.Frames {
		sprites[frame.Name] = (*image.RGBA)(sharedtest.Value(atlas.Sprite(page, frame)))
	}
	return sprites, up
}

func TestAtlases(t *testing.T) {
	balls := map[string]*image.NRGBA{"a.png": ball(50), "b.png": ball(37), "c.png": ball(21)}
	for name, c := range map[string]struct {
		sprites  map[string]*image.NRGBA
		version  texture.Version
		opts     Options
		script   string
		change   string
		repacked bool
	}{
		"repacked":           {sprites: balls, change: "RGBA4444", repacked: true},
		"addressed":          {sprites: balls, script: `cc.Sprite:create("ui.png", cc.rect(0, 0, 9, 9))`, change: "RGBA4444"},
		"lossless":           {sprites: balls, opts: Options{Lossless: true}, change: "only repacked", repacked: true},
		"by name":            {sprites: balls, version: texture.Cocos22, change: "only repacked", repacked: true},
		"asks for 16 bits":   {sprites: balls, version: texture.Axmol, change: "RGBA4444", repacked: true},
		"only opaque frames": {sprites: map[string]*image.NRGBA{"a.png": sky(50, 41), "b.png": sky(30, 61)}, change: "ETC1", repacked: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Engine.Version = c.version
			p.atlas("res/ui.plist", c.sprites)
			p.text("src/main.lua", c.script)
			result := p.shrink(c.opts)
			p.expect(result, map[string]string{"ui.png": c.change})
			want, _ := p.sprites("res/ui.plist")
			got, up := p.sprites("out/ui.plist")
			if moved := string(read("res/ui.plist")) != string(read("out/ui.plist")); moved != c.repacked || up.Bytes != result.AfterBytes {
				t.Errorf("moved: %v; it takes %d bytes, and is reported as %+v", moved, up.Bytes, result.Textures)
			}
			for name := range c.sprites {
				if psnr := plainPSNR(want[name], got[name]); psnr < 31 || c.change == "only repacked" && !math.IsInf(psnr, 1) {
					t.Errorf("%s has %.1f dB", name, psnr)
				}
			}
		})
	}
}

func TestLosslessTakesOnlyExactFormats(t *testing.T) {
	p := newProject(t)
	p.png("res/ball.png", ball(64))
	p.png("res/exact.png", paint(32, 32, func(x, y int) color.NRGBA { return color.NRGBA{uint8(17 * (x % 16)), uint8(17 * (y % 16)), 34, 255} }))
	p.expect(p.shrink(Options{Lossless: true}), map[string]string{"ball.png": "kept", "exact.png": "RGBA4444"})
}

func TestAnEncryptedTextureStaysEncrypted(t *testing.T) {
	p := newProject(t)
	p.Key = texture.Key{1, 2, 3, 4}
	p.save("res/a.pvr.ccz", ball(64), texture.Encoding{Container: texture.PVR2, Wrapper: texture.EncryptedCCZ, Key: p.Key})
	p.expect(p.shrink(Options{AlphaTwins: true}), map[string]string{"a.pvr.ccz": "RGBA4444"})
	if info := sharedtest.Value(texture.Probe("out/a.pvr.ccz", p.Key)); info.Wrapper != texture.EncryptedCCZ || info.Container != texture.PVR2 {
		t.Errorf("it is a %s", info.Kind())
	}
}

func TestTheSampleOfAnyPageIsAnImageThatCanBeWritten(t *testing.T) {
	whole := page{Image: texture.FromPixels(image.NewNRGBA(image.Rect(0, 0, 4096, 4096))), content: content{opaque: true}}
	for _, block := range []int{4, 5, 6, 8, 10, 12} {
		if height := whole.sample(block).Rect.Dy(); height > limit.ImageSide {
			t.Errorf("with blocks of %d it is %d pixels high", block, height)
		}
	}
}
