package memory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/limit"
)

const (
	entry = `" rc=1 id=2 64 x 32 @ 16 bpp => 4 KB`
	total = "TextureCache dumpDebugInfo: 1 textures, for 4 KB (0.00 MB)"
)

func priceLog(log string, dump int) (*Report, error) {
	return Price(&game.Game{}, []string{"-"}, Options{Stdin: strings.NewReader(log), Dump: dump})
}

func TestKeysAmidPrefixes(t *testing.T) {
	for _, prefix := range []string{"", "\ufeff", "[LUA-print] ", "05-12 10:00:01.123  812  840 D cocos2d-x debug info: ", `[tag "cache"] `,
		"2024-05-12 10:00:01.123456+0800 game-mobile[812:9140] ", "1>  "} {
		for _, key := range []string{"/data/a.png", "assets/界面/a b.png", `C:\game\a.png`, `/a/say "hi".png`, `/a" rc=3.png`, "font_cache"} {
			log := "starting\r\n" + prefix + `"` + key + entry + "\r\nnoise, 3 KB\r\n" + prefix + total + "\r\n"
			r, err := priceLog(log, 0)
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
		r, err := priceLog(c.log, 0)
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
		if r, err := priceLog(log, 0); err != nil || !strings.Contains(fmt.Sprint(r.Problems), "stdin:2: the dump breaks off after 1 texture") {
			t.Errorf("%q gives %+v, %v", log, r, err)
		}
	}
}

func TestChoosingAmongDumps(t *testing.T) {
	a, b := `"/a`+entry+"\n", `"/b`+entry+"\n"
	log := a + total + "\n" + b + a + b + total // the second has lost its total
	for number, want := range map[int][]string{0: {"/b"}, 1: {"/a"}, 2: {"/a", "/b"}, 3: {"/b"}} {
		r, err := priceLog(log, number)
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
	r, err := priceLog(`"/a`+entry+` "/b" rc=2 id=0x7f00 2 x 2 @ 32 bpp => 0 KB TextureCache dumpDebugInfo: 2 textures, for 4 KB`, 0)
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
		if _, err := priceLog(log, 0); err == nil || !strings.Contains(err.Error(), "past the limit") {
			t.Errorf("got %v", err)
		}
	}
}

// Whatever a log holds, its report can be saved, and is then no different from itself.
func FuzzDump(f *testing.F) {
	f.Add(`D/tag: "/a/b.png` + entry + "\n" + total)
	f.Fuzz(func(t *testing.T, log string) {
		r, err := priceLog(log, 0)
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
