package plistfmt

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

var ignoreLines = cmpopts.IgnoreFields(Frame{}, "Line", "Other")

// sheetText is a plist with its frames from line 2 on.
func sheetText(format int, frames string) string {
	return fmt.Sprintf("<plist><dict><key>frames</key><dict>\n%s\n</dict><key>metadata</key><dict>"+
		"<key>format</key><integer>%d</integer></dict></dict></plist>", frames, format)
}

// frameText is one frame. A member is "key=text" for a string, or "key=<markup>".
func frameText(name string, members ...string) string {
	var body strings.Builder
	for _, member := range members {
		key, text, _ := strings.Cut(member, "=")
		if !strings.HasPrefix(text, "<") {
			text = "<string>" + text + "</string>"
		}
		body.WriteString("<key>" + key + "</key>" + text)
	}
	return "<key>" + name + "</key><dict>" + body.String() + "</dict>"
}

func format2(name string, more ...string) string {
	return frameText(name, append([]string{"frame={{1,2},{3,4}}", "offset={0.5,-1}", "rotated=<false/>", "sourceSize={8,10}"}, more...)...)
}

func format3(name string, more ...string) string {
	return frameText(name, append([]string{"textureRect={{1,2},{4,3}}", "spriteSize={3,4}", "spriteOffset={0.5,-1}",
		"textureRotated=<true/>", "spriteSourceSize={8,10}"}, more...)...)
}

func mustParse(t testing.TB, text string) *Sheet {
	t.Helper()
	sheet, err := Parse("a.plist", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return sheet
}

func TestEachFormat(t *testing.T) {
	upright := Frame{Name: "a", Line: 2, Rect: Rect{1, 2, 3, 4}, Offset: Point{0.5, -1}, SourceSize: Size{8, 10}}
	rotated := upright
	rotated.Rotated = true
	full := rotated
	full.Aliases, full.Anchor = []string{"b", "丙"}, &Point{0.25, 1}
	full.Polygon = &Polygon{Vertices: []image.Point{{3, 4}, {6, 4}, {3, 8}}, UVs: []image.Point{{5, 2}, {5, 5}, {1, 2}}, Triangles: []uint16{0, 1, 2}}

	for format, c := range []struct {
		text string
		want Frame
	}{
		{frameText("a", "x=<integer>1</integer>", "y=<real>2</real>", "width=3", "height=<integer>4</integer>", "offsetX=<real>0.5</real>",
			"offsetY=<real>-1</real>", "originalWidth=<integer>-8</integer>", "originalHeight=<integer>10</integer>"), upright},
		{frameText("a", "frame={{1, 2}, {3, 4}}", "offset={0.5, -1}", "sourceSize={8, 10}", "sourceColorRect={{9,9},{9,9}}"), upright},
		{frameText("a", "frame={{1,2},{3,4}}", "offset={0.5,-1}", "rotated=<true/>", "sourceSize={8,10}"), rotated},
		{format3("a", "aliases=<array><string>b</string><string>丙</string></array>", "anchor={0.25,1}",
			"vertices=3 4 6 4 3 8", "verticesUV=5 2 5 5 1 2", "triangles=0 1 2"), full},
	} {
		sheet := mustParse(t, sheetText(format, c.text))
		if diff := cmp.Diff([]Frame{c.want}, sheet.Frames); diff != "" || sheet.Format != format || sheet.Oddities != nil {
			t.Errorf("format %d read as %d, with oddities %+v\n%s", format, sheet.Format, sheet.Oddities, diff)
		}
	}
}

func TestKeysNeverChooseTheFormat(t *testing.T) {
	sheet := mustParse(t, "<dict><key>frames</key><dict>"+format2("a")+"</dict></dict>")
	if diff := cmp.Diff([]Frame{{Name: "a", Line: 1}}, sheet.Frames); diff != "" || sheet.Format != 0 {
		t.Errorf("format %d\n%s", sheet.Format, diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := sheetText(2, format2("英雄.png"))
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"byte order mark":   "\uFEFF" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":       "\n\n" + strings.Replace(clean, "<plist>", strings.TrimSpace(xmlHeader), 1) + "\n\n",
		"declared GBK":      `<?xml version="1.0" encoding="GBK"?>` + clean,
		"no wrapper":        strings.NewReplacer("<plist>", "", "</plist>", "").Replace(clean),
		"CDATA":             strings.Replace(clean, "{8,10}", "<![CDATA[{8,10}]]>", 1),
		"entities":          strings.Replace(clean, "英雄", "&#x82F1;&#38596;", 1),
		"comment in string": strings.Replace(clean, "{8,10}", "{8,<!-- > -->10}", 1),
		"comment in key":    strings.Replace(clean, "offset", "lost<!---->offset", 1),
		"unknown tags":      strings.Replace(clean, "<key>offset", "<key>when</key><date>2014</date><key>offset", 1),
		"UTF-16LE":          utf16(unicode.LittleEndian),
		"UTF-16BE":          utf16(unicode.BigEndian),
	} {
		sheet := mustParse(t, text)
		if diff := cmp.Diff(mustParse(t, clean).Frames, sheet.Frames, ignoreLines); diff != "" || sheet.Oddities != nil {
			t.Errorf("%s: oddities %+v\n%s", name, sheet.Oddities, diff)
		}
		if (sheet.Encoding == UTF16XML) != strings.HasPrefix(name, "UTF-16") {
			t.Errorf("%s: the encoding is %v", name, sheet.Encoding)
		}
	}
}

func TestEightBitNamesPassThrough(t *testing.T) {
	const gbk = "\xD3\xA2\xD0\xDB.png"
	if got := mustParse(t, sheetText(2, format2(gbk))).Frames[0].Name; got != gbk {
		t.Errorf("the name is %q", got)
	}
}

func TestOddities(t *testing.T) {
	for _, c := range []struct {
		text string
		want Oddity
	}{
		{sheetText(3, format3("a")), Oddity{Kind: MissingKey, Line: 2, Frame: "a", Key: "aliases"}},
		{sheetText(1, format2("a")), Oddity{Kind: ForeignKey, Line: 2, Frame: "a", Key: "rotated", Text: "false"}},
		{strings.Replace(sheetText(2, format2("a")), "{8,10}", "{8px,10}", 1),
			Oddity{Kind: Misread, Line: 2, Frame: "a", Key: "sourceSize", Text: "{8px,10}", ReadAs: "{8,10}"}},
		{strings.Replace(sheetText(2, format2("a")), "<false/>", "<string>NO</string>", 1),
			Oddity{Kind: Misread, Line: 2, Frame: "a", Key: "rotated", Text: "NO", ReadAs: "true"}},
		{sheetText(3, format3("a", "aliases=b")), Oddity{Kind: WrongType, Line: 2, Frame: "a", Key: "aliases", Text: "b"}},
		{sheetText(2, format2("a")+"\n"+format2("a")), Oddity{Kind: DuplicateFrame, Line: 3, FirstLine: 2, Frame: "a"}},
		{sheetText(2, format2("a", "offset={0,0}")), Oddity{Kind: DuplicateKey, Line: 2, FirstLine: 2, Frame: "a", Key: "offset", Text: "{0,0}"}},
		{sheetText(2, format2("a", "note=x", "=y")), Oddity{Kind: UnnamedValue, Line: 2, Key: "note", Text: "y"}},
		{sheetText(2, format2("a&b")), Oddity{Kind: BareAmpersand, Line: 2, Text: "a&b"}},
		{sheetText(2, format2("a")+"oops"), Oddity{Kind: StrayText, Line: 2, Text: "oops"}},
		{sheetText(2, format2("a")) + "\nmore", Oddity{Kind: TrailingText, Line: 4, Text: "more"}},
	} {
		if diff := cmp.Diff([]Oddity{c.want}, mustParse(t, c.text).Oddities); diff != "" {
			t.Errorf("%s\n%s", c.text, diff)
		}
	}
}

func TestTheLastDuplicateReplacesTheFirst(t *testing.T) {
	sheet := mustParse(t, sheetText(2, format2("a")+frameText("a", "frame={{5,6},{7,8}}")))
	if diff := cmp.Diff([]Frame{{Name: "a", Line: 2, Rect: Rect{5, 6, 7, 8}}}, sheet.Frames); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	sound := sheetText(2, format2("a"))
	for text, want := range map[string]string{
		"":                              "a.plist: the file is empty",
		" \r\n":                         "a.plist: the file is empty",
		"404":                           "a.plist: the file holds no plist <dict>",
		strings.Split(sound, "{0.5")[0]: "a.plist:2: the file is cut off inside the <string> of line 2",
		strings.Replace(sound, "</string>", "</key>", 1):       "a.plist:2: </key> does not match the <string> of line 2",
		sheetText(2, format2("a < b")):                         "a.plist:2: a < starts no tag",
		sheetText(2, "<<<<<<< HEAD\n=======\n>>>>>>> theirs"):  "a.plist:2: the file has an unresolved merge conflict",
		"version https://git-lfs.github.com/spec/v1\nsize 1\n": "a.plist: the file is a Git LFS pointer",
		`{"frames": {}}`:                                               "a.plist: the file is JSON",
		"\x89PNG\r\n\x1a\n\x00\x00":                                    "a.plist: the file holds binary data",
		"<\x00d\x00i\x00c\x00t\x00>\x00":                               "a.plist: the file is UTF-16 without a byte order mark",
		"bplist00":                                                     "a.plist: the binary plist is cut off",
		sheetText(4, ""):                                               "a.plist:3: format 4 is not one that the engine knows",
		strings.Repeat("<array>", 1000):                                "a.plist:1: the plist nests more than 64 levels deep",
		strings.Repeat("<b>", 1000):                                    "a.plist:1: the plist nests more than 64 levels deep",
		"<dict><key>maxParticles</key><real>5</real></dict>":           "a.plist: is a particle effect, not a sprite atlas",
		"<dict><key>animations</key><dict/></dict>":                    "a.plist: is a list of animations",
		"<dict><key>CFBundleIdentifier</key><string>x</string></dict>": "a.plist: is an app's Info.plist",
		"<array/>": "a.plist: is a plist of other data",
	} {
		if _, err := Parse("a.plist", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	sheet := mustParse(t, sheetText(3, format3("英雄", "aliases=<array><string>b</string></array>")))
	for _, sheet.Encoding = range []Encoding{XML, Binary} {
		data, err := sheet.Encode()
		if err != nil {
			t.Fatal(err)
		}
		for length := range len(data) - len("\n") {
			_, err := Parse("a.plist", data[:length])
			if !errors.Is(err, ErrSyntax) {
				t.Fatalf("%v cut to %d of %d bytes: %v", sheet.Encoding, length, len(data), err)
			}
		}
	}
}

func TestAnimations(t *testing.T) {
	for text, want := range map[string]AnimationList{
		`<dict><key>animations</key><dict><key>run</key><dict><key>delay</key><real>0.5</real>
		 <key>frames</key><array><string>a</string><string>b</string></array></dict></dict></dict>`: {
			Animations: []Animation{{Name: "run", Line: 1, Loops: 1, Steps: []AnimationStep{{"a", 2, 0.5}, {"b", 2, 0.5}}}},
		},
		`<dict><key>animations</key><dict><key>run</key><dict><key>delayPerUnit</key><real>0.25</real><key>loops</key><integer>3</integer>
		 <key>frames</key><array><dict><key>delayUnits</key><integer>4</integer><key>spriteframe</key><string>a</string></dict></array></dict></dict>
		 <key>properties</key><dict><key>format</key><integer>2</integer><key>spritesheets</key><array><string>x.plist</string></array></dict></dict>`: {
			Sheets: []string{"x.plist"}, Animations: []Animation{{Name: "run", Line: 1, Loops: 3, Steps: []AnimationStep{{"a", 2, 1}}}},
		},
	} {
		got, err := ParseAnimations("a.plist", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Error(diff)
		}
	}
}
