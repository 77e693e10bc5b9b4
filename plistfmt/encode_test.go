package plistfmt

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"howett.net/plist"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
)

func drawFrame(t *rapid.T, name string, format int) Frame {
	side := func() float32 { return float32(rapid.IntRange(0, 4096).Draw(t, "side")) }
	half := func() float32 { return float32(rapid.IntRange(-999, 999).Draw(t, "halves")) / 2 }
	frame := Frame{
		Name: name, Rect: Rect{side(), side(), side(), side()}, Offset: Point{half(), half()},
		SourceSize: Size{side(), side()}, Rotated: format >= 2 && rapid.Bool().Draw(t, "rotated"),
	}
	if format == 3 && rapid.Bool().Draw(t, "extras") {
		corner := func() image.Point { return image.Pt(int(half()), int(side())) }
		frame.Aliases, frame.Anchor = []string{name + "2"}, &Point{half(), half()}
		frame.Polygon = &Polygon{
			Vertices: []image.Point{corner(), corner(), corner()}, UVs: []image.Point{corner(), corner(), corner()}, Triangles: []uint16{2, 0, 1},
		}
	}
	return frame
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		sheet := &Sheet{Format: rapid.IntRange(0, MaxFormat).Draw(t, "format"), Encoding: rapid.SampledFrom([]Encoding{XML, Binary}).Draw(t, "encoding")}
		names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-c &<>"\]\\/\r\n\t英😀]{1,20}`), 0, 5, rapid.ID).Draw(t, "names")
		for _, name := range slices.Sorted(slices.Values(names)) {
			sheet.Frames = append(sheet.Frames, drawFrame(t, name, sheet.Format))
		}
		data, err := sheet.Encode()
		if err != nil {
			t.Fatal(err)
		}
		read, err := Parse("a.plist", data)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(sheet.Frames, read.Frames, ignoreLines, cmpopts.EquateEmpty()); diff != "" || read.Oddities != nil {
			t.Fatalf("oddities %+v\n%s", read.Oddities, diff)
		}

		var strict struct {
			Frames map[string]struct{} `plist:"frames"`
		}
		if _, err := plist.Unmarshal(data, &strict); err != nil {
			t.Fatalf("another parser refuses it: %v", err)
		}
		for _, name := range names {
			if _, ok := strict.Frames[name]; !ok {
				t.Fatalf("another parser finds no frame %q", name)
			}
		}
	})
}

func TestKeysOfOtherToolsSurvive(t *testing.T) {
	text := strings.Replace(sheetText(2, format2("a")), "<key>format</key>", "<key>smartupdate</key><string>$TP$</string><key>format</key>", 1)
	data, err := mustParse(t, text).Encode()
	if err != nil || !strings.Contains(string(data), "<key>smartupdate</key>\n\t\t<string>$TP$</string>") {
		t.Errorf("%v\n%s", err, data)
	}
}

func TestAliasesBecomeFrames(t *testing.T) {
	sheet := &Sheet{Format: 3, Frames: []Frame{{Name: "a", Rect: Rect{W: 1}, Aliases: []string{"b", "c"}}, {Name: "c", Rect: Rect{W: 2}}}}
	converted, err := sheet.Convert(1)
	if err != nil {
		t.Fatal(err)
	}
	want := []Frame{{Name: "a", Rect: Rect{W: 1}}, {Name: "b", Rect: Rect{W: 1}}, {Name: "c", Rect: Rect{W: 2}}}
	if diff := cmp.Diff(want, converted.Frames); diff != "" {
		t.Error(diff)
	}
}

func TestWhatAFormatCannotHoldIsRefused(t *testing.T) {
	for _, c := range []struct {
		frame  Frame
		lowest int
	}{
		{Frame{Polygon: &Polygon{}}, 3},
		{Frame{Anchor: &Point{}}, 3},
		{Frame{Rotated: true}, 2},
		{Frame{SourceSize: Size{W: 1.5}}, 1},
	} {
		for format := range MaxFormat + 1 {
			_, err := (&Sheet{Format: 3, Frames: []Frame{c.frame}}).Convert(format)
			if refused := errors.Is(err, ErrCannotHold); refused != (format < c.lowest) {
				t.Errorf("%+v in format %d: %v", c.frame, format, err)
			}
		}
	}
}

// A plist that can be read must keep its names when it is written again.
func FuzzParse(f *testing.F) {
	for _, sheet := range []*Sheet{
		mustParse(f, sheetText(0, frameText("a", "x=<real>1.5</real>", "originalWidth=<integer>-8</integer>"))),
		mustParse(f, sheetText(2, format2("a &amp; 英"))),
		mustParse(f, sheetText(3, format3("a", "aliases=<array><string>b</string></array>", "vertices=1 2", "triangles=0 0 0"))),
	} {
		for _, sheet.Encoding = range []Encoding{XML, Binary} {
			data, err := sheet.Encode()
			if err != nil {
				f.Fatal(err)
			}
			f.Add(data)
		}
	}
	f.Add([]byte("<!-- --><dict><key>animations</key><dict><key><![CDATA[a]]></key><dict><key>frames</key><array><string/></array></dict></dict></dict>"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ParseAnimations("a.plist", data)
		sheet, err := Parse("a.plist", data)
		if err != nil {
			return
		}
		if data, err = sheet.Encode(); err != nil {
			return
		}
		again, err := Parse("a.plist", data)
		if err != nil {
			t.Fatalf("%v\n%s", err, data)
		}
		for name := range sheet.Names() {
			if _, ok := again.Names()[name]; !ok {
				t.Fatalf("%q is lost\n%s", name, data)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	sheet := &Sheet{Format: 3}
	for i := range 5000 {
		sheet.Frames = append(sheet.Frames, Frame{Name: fmt.Sprintf("hero_%d.png", i), Rect: Rect{float32(i), 200, 64, 96}, SourceSize: Size{128, 128}})
	}
	data, err := sheet.Encode()
	if err != nil {
		b.Fatal(err)
	}
	for _, reader := range []struct {
		name string
		read func() error
	}{
		{"atlas", func() error { _, err := Parse("a.plist", data); return err }},
		{"howett", func() error { _, err := plist.Unmarshal(data, new(any)); return err }},
	} {
		b.Run(reader.name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := reader.read(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestReadingBackNoticesAChange(t *testing.T) {
	sheet := func(x float32) *Sheet {
		return &Sheet{Frames: []Frame{{Name: "a", Offset: Point{X: x}}}}
	}
	if sameFrames(sheet(1), sheet(1.5)) == nil || sameFrames(sheet(1), &Sheet{}) == nil {
		t.Error("a changed or lost frame passed")
	}
}

const withOwnKeys = `<plist><dict><key>frames</key><dict><key>a</key><dict>
<key>frame</key><string>{{0,0},{4,4}}</string><key>offset</key><string>{0,0}</string><key>sourceSize</key><string>{4,4}</string>
<key>anchor</key><string>{0,1}</string><key>boxes</key><array><integer>3</integer><data>AAEC</data></array></dict></dict>
<key>metadata</key><dict><key>format</key><integer>1</integer><key>made</key><date>2020-02-03T04:05:06Z</date></dict>
<key>texture</key><dict><key>width</key><integer>64</integer></dict></dict></plist>`

// The expected values are what another library reads from the input.
func TestKeysThatTheEngineIgnoresAreKept(t *testing.T) {
	type own struct {
		Frames map[string]struct {
			Anchor string `plist:"anchor"`
			Boxes  []any  `plist:"boxes"`
		} `plist:"frames"`
		Metadata struct {
			Made time.Time `plist:"made"`
		} `plist:"metadata"`
		Texture struct {
			Width int `plist:"width"`
		} `plist:"texture"`
	}
	read := func(data []byte) (keys own) {
		sharedtest.Value(plist.Unmarshal(data, &keys))
		return keys
	}
	data, want := []byte(withOwnKeys), read([]byte(withOwnKeys))
	want.Texture.Width = 32
	for i, encoding := range []Encoding{XML, Binary, XML} {
		sheet := sharedtest.Value(Parse("a.plist", data))
		sheet.Format, sheet.Encoding, sheet.Metadata.Size = i, encoding, Size{32, 32}
		data = sharedtest.Value(sheet.Encode())
		if diff := cmp.Diff(want, read(data)); diff != "" || len(want.Frames["a"].Boxes) != 2 {
			t.Errorf("format %d: %s", i, diff)
		}
	}
	sheet := sharedtest.Value(Parse("a.plist", data))
	sheet.Format = 3
	if _, written, err := sheet.EncodeChecked(); err != nil || written.Frames[0].Anchor != nil {
		t.Errorf("an anchor that the game ignored now counts, or %v", err)
	}
}

func TestEmptyPolygonListsAreAQuad(t *testing.T) {
	sheet := sharedtest.Value(Parse("a.plist", []byte(`<dict><key>frames</key><dict><key>a</key><dict><key>vertices</key><string/>
<key>verticesUV</key><string/><key>triangles</key><string/></dict></dict><key>metadata</key><dict><key>format</key><integer>3</integer></dict></dict>`)))
	if sheet.Frames[0].Polygon != nil {
		t.Errorf("got %v", sheet.Frames[0].Polygon)
	}
}

func TestNumbersThatAppleRefuses(t *testing.T) {
	for number, refused := range map[string]bool{
		"<integer>2.0</integer>": true, "<integer/>": true, "<real>1,5</real>": true,
		"<integer>-2</integer>": false, "<integer>0x1F</integer>": false, "<real>2</real>": false, "<real>1e999</real>": false,
	} {
		sheet := sharedtest.Value(Parse("a.plist", []byte("<dict><key>frames</key><dict/><key>n</key>"+number+"</dict>")))
		if slices.ContainsFunc(sheet.Oddities, func(odd Oddity) bool { return odd.Kind == BadNumber }) != refused {
			t.Errorf("%s gives %v", number, sheet.Oddities)
		}
	}
}
