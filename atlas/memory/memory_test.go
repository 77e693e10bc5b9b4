package memory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/diag"

	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/texture"
)

const (
	entry = `" rc=1 id=2 64 x 32 @ 16 bpp => 4 KB`
	total = "TextureCache dumpDebugInfo: 1 textures, for 4 KB (0.00 MB)"
)

func TestKeysAmidPrefixes(t *testing.T) {
	for _, prefix := range []string{"", "\ufeff", "[LUA-print] ", "05-12 10:00:01.123  812  840 D cocos2d-x debug info: ", `[tag "cache"] `,
		"2024-05-12 10:00:01.123456+0800 game-mobile[812:9140] ", "1>  "} {
		for _, key := range []string{"/data/a.png", "assets/界面/a b.png", `C:\game\a.png`, `/a/say "hi".png`, `/a" rc=3.png`, "font_cache"} {
			log := "starting\r\n" + prefix + `"` + key + entry + "\r\nnoise, 3 KB\r\n" + prefix + total + "\r\n"
			r, err := readDump(strings.NewReader(log), "log", 0)
			if err != nil || len(r.Textures) != 1 || r.Textures[0].Path != key || r.TotalBytes != 4096 || r.Dump.Line != 2 {
				t.Errorf("%q gives %+v, %v", log, r, err)
			}
		}
	}
}

func TestLogsAsToolsSaveThem(t *testing.T) {
	const two = "TextureCache dumpDebugInfo: 2 textures, for 8 KB (0.01 MB)"
	other := strings.Replace(entry, "id=2", "id=3", 1)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`"C:/界.png` + entry + "\r\n" + `"C:/面.png` + other + "\r\n" + two)
	for name, c := range map[string]struct{ log, keys string }{
		"Visual Studio, as UTF-16":       {utf16, "C:/界.png C:/面.png"},
		"Visual Studio, as GBK":          {"\"C:/\xbd\xe7.png" + entry + "\r\n\"C:/\xc3\xe6.png" + other + "\r\n" + two, "C:/%BD%E7.png C:/%C3%E6.png"},
		"a console without those glyphs": {`"C:/?.png` + entry + "\r\n" + `"C:/?.png` + other + "\r\n" + two, "C:/?.png C:/?.png (2)"},
		"two dumps, and no line feed":    {`"/a` + entry + "\r" + total + "\r" + `"/b` + entry + "\r" + `"/c` + other + "\r" + two, "/b /c"},
		"pasted from a browser":          {strings.ReplaceAll(`"/a`+entry+"\n"+`"/b`+other+"\n"+two, " ", "\u00a0"), "/a /b"},
		"a prefix with a path":           {`[string "/src/main.lua"]:7: "/a` + entry + "\n" + `"/b` + other + "\n" + two, "/a /b"},
		"Android Studio's export": {`{"logcatMessages": [{"header": {"tag": "cocos2d-x debug info"},
			"message": "\"assets/a.png\" rc\u003d1 id\u003d2 64 x 32 @ 16 bpp \u003d\u003e 4 KB\n\"\/b.png\" rc=1 id=3 64 x 32 @ 16 bpp => 4 KB"},
			{"message": "` + two + `"}]}`, "/b.png assets/a.png"},
	} {
		r, err := readDump(strings.NewReader(c.log), "log", 0)
		if err != nil || r.TotalBytes != 8192 || r.Textures[0].Path+" "+r.Textures[1].Path != c.keys || len(r.Warnings)+len(r.Problems) > 0 {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

// Android cuts a message at about 1,000 bytes, and the total goes with the rest.
func TestDumpThatBreaksOff(t *testing.T) {
	for _, log := range []string{
		`D/tag: "/a` + entry + "\nD/tag: \"/b\" rc=1 id=3 6\nI/other: \n",
		"{\n" + `"message": "\"/a\` + entry + `\n\"/b"`,
	} {
		if r, err := readDump(strings.NewReader(log), "log", 0); err != nil || !strings.Contains(fmt.Sprint(r.Problems), "log:2: the dump breaks off after 1 texture") {
			t.Errorf("%q gives %+v, %v", log, r, err)
		}
	}
}

func TestChoosingAmongDumps(t *testing.T) {
	a, b := `"/a`+entry+"\n", `"/b`+entry+"\n"
	log := a + total + "\n" + b + a + b + total // the second has lost its total
	for number, want := range map[int][]string{0: {"/b"}, 1: {"/a"}, 2: {"/a", "/b"}, 3: {"/b"}} {
		r, err := readDump(strings.NewReader(log), "log", number)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(r.Textures, want, func(t Texture, key string) bool { return t.Path == key }) || r.Dump.Count != 3 {
			t.Errorf("dump %d is %+v of %d", number, r.Textures, r.Dump.Count)
		}
		if warned := len(r.Warnings) > 0; warned != (number == 2) {
			t.Errorf("dump %d has the warnings %q", number, r.Warnings)
		}
	}
}

func TestDumpOnOneLine(t *testing.T) {
	r, err := readDump(strings.NewReader(`"/a`+entry+` "/b" rc=2 id=0x7f00 2 x 2 @ 32 bpp => 0 KB TextureCache dumpDebugInfo: 2 textures, for 4 KB`), "log", 0)
	if err != nil || r.TotalBytes != 4096+16 || r.Dump.CacheOnlyBytes != 4096 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestDumpLimits(t *testing.T) {
	var many strings.Builder
	for i := range limit.CacheTextures + 1 {
		fmt.Fprintf(&many, "\"/%d%s\n", i, entry)
	}
	for _, log := range []string{many.String(), strings.Repeat("x", limit.LogLineBytes+1)} {
		if _, err := readDump(strings.NewReader(log), "log", 0); err == nil || !strings.Contains(err.Error(), "past the limit") {
			t.Errorf("got %v", err)
		}
	}
}

func reportOf(paths ...string) *Report {
	var textures []Texture
	for _, path := range paths {
		textures = append(textures, Texture{Path: path, Bytes: 100, Cached: &Cached{}})
	}
	return newReport(textures)
}

func TestBaselineFromAnotherCheckout(t *testing.T) {
	app := func(kind, digit string) string {
		return "/var/" + kind + "/Application/" + strings.Repeat(digit, 36) + "/"
	}
	for _, c := range []struct{ before, after, want string }{
		{"res/a res/ui/b", "res/a res/ui/b", ""},
		{"base/res/a base/res/ui/b", "res/a res/ui/b res/c", "added res/c"},
		{"/ci/1/res/ui/a", "/ci/2/res/ui/a /ci/2/res/b", "added /ci/2/res/b"},
		{"base/res/a base/res/b", "head/res/a", "removed head/res/b"},
		{"res/ui/a res/ui/b", "res/ui/a res/a res/b", "added res/a, added res/b, removed res/ui/b"},
		{"/cc_fps_images C:/old/a C:/old/b", "/cc_fps_images D:/new/a", "removed D:/new/b"},
		{app("Bundle", "1") + "a " + app("Data", "2") + "b", app("Bundle", "3") + "a " + app("Data", "4") + "b", ""},
		{"res/a", "other/b", "added other/b, removed res/a"},
	} {
		r := reportOf(strings.Fields(c.after)...)
		r.compare(&Baseline{report: *reportOf(strings.Fields(c.before)...)}, Allowance{})
		var got []string
		for _, change := range r.Baseline.Changes {
			got = append(got, change.Kind+" "+change.Path)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("from %s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestGrowthAllowed(t *testing.T) {
	for text, exceeded := range map[string]bool{"0": true, "99": true, "100": false, "1k": false, "49.9%": true, "50 %": false} {
		var allowance Allowance
		if err := allowance.Set(text); err != nil {
			t.Fatal(err)
		}
		r := reportOf("a", "b", "c")
		if r.compare(&Baseline{report: *reportOf("a", "b")}, allowance); r.Exceeded() != exceeded {
			t.Errorf("growing from 200 to 300 with %s allowed: failed is %v", text, r.Exceeded())
		}
	}
	for _, text := range []string{"", "%", "-1%", "NaN%", "-1", "lots"} {
		if new(Allowance).Set(text) == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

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

// Whatever a log holds, its report can be saved, and is then no different from itself.
func FuzzDump(f *testing.F) {
	f.Add(`D/tag: "/a/b.png` + entry + "\n" + total)
	f.Fuzz(func(t *testing.T, log string) {
		r, err := readDump(strings.NewReader(log), "log", 0)
		if err != nil {
			return
		}
		saved, err := json.Marshal(r)
		var b Baseline
		if err != nil || b.parse(saved) != nil {
			t.Fatalf("%s is no baseline: %v", saved, err)
		}
		if r.compare(&b, Allowance{}); r.Baseline.GrowthBytes != 0 || len(r.Baseline.Changes) > 0 {
			t.Fatalf("it differs from itself: %+v", r.Baseline)
		}
	})
}

func FuzzBaseline(f *testing.F) {
	f.Add([]byte(`{"version":1,"totalBytes":4,"textures":[{"path":"old/res/a","bytes":4}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var b Baseline
		if b.parse(data) != nil {
			return
		}
		r, growth := reportOf("res/a", "res/ui/b"), int64(0)
		r.compare(&b, Allowance{})
		for _, change := range r.Baseline.Changes {
			growth += change.AfterBytes - change.BeforeBytes
		}
		if growth != r.Baseline.GrowthBytes {
			t.Fatalf("the changes add up to %d, and the total grew by %d", growth, r.Baseline.GrowthBytes)
		}
	})
}
