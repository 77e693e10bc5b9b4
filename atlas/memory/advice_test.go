package memory

import (
	"strings"
	"testing"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
)

func TestAdvice(t *testing.T) {
	const mib = 1 << 20
	desktop := texture.Engine{Device: texture.Desktop}
	page := func(side int, container texture.Container, format texture.PixelFormat, covered int64, plistFormats ...string) *load {
		info := texture.Info{Width: side, Height: side, Levels: 1, Container: container, Format: format}
		return &load{info: info, covered: covered, upload: desktop.Upload(info, strings.Join(plistFormats, "")), plists: plistFormats}
	}
	for _, c := range []struct {
		page  *load
		kind  string
		saves int64
	}{
		{page(1024, texture.JPEG, texture.RGB888, 0), "unused-channels", 2 * mib},
		{page(1024, texture.PNG, texture.I8, 0), "unused-channels", 3 * mib},
		{page(1024, texture.PNG, texture.RGBA8888, mib/4, ""), "empty-space", 3 * mib},
		{page(1024, texture.PNG, texture.RGBA8888, mib/4, "RGBA4444"), "empty-space", 3 * mib / 2},
		{page(1024, texture.PKM, texture.ETC1, 0), "compression-lost", 7 * mib / 2},
		{page(1024, texture.PNG, texture.RGBA8888, mib*9/10, ""), "", 0},
		{page(1024, texture.PNG, texture.RGBA8888, 0), "", 0},
		{page(1024, texture.JPEG, texture.RGB888, mib, "RGB565"), "", 0},
		{page(128, texture.JPEG, texture.RGB888, 0), "", 0},
	} {
		advice := advise(c.page, desktop)
		if len(advice) > 1 || (len(advice) == 0) != (c.kind == "") || c.kind != "" && (advice[0].Rule != c.kind || advice[0].Bytes != c.saves) {
			t.Errorf("%+v: got %+v, want %q saving %d", c.page, advice, c.kind, c.saves)
		}
	}
}

func TestNoAdviceThatMetalUndoes(t *testing.T) {
	var advice []diag.Diagnostic
	metal := texture.Engine{Device: texture.IOSMetal}
	for _, format := range []texture.PixelFormat{texture.I8, texture.RGB888} {
		info := texture.Info{Width: 1024, Height: 1024, Levels: 1, Container: texture.JPEG, Format: format}
		advice = append(advice, advise(&load{info: info, upload: metal.Upload(info, "")}, metal)...)
	}
	if len(advice) != 1 || !strings.HasSuffix(advice[0].Fix, "RGB565") {
		t.Errorf("got %+v", advice)
	}
}
