package plistfmt_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/plistfmt"
)

// In edited, [old|new] is what changes.
const edited = `<?xml version="1.0" encoding="gb2312"?>
<!-- <key>size</key><string>{1,1}</string> -->
<plist><dict>
	<key>frames</key>
	<dict>
		<key>兔&size</key>
		<dict>
			[|<key>aliases</key> <array/>
			]<key>size</key> <string>{1,1}</string>
		</dict>
		<key>b</key><dict><key>aliases</key><array></array></dict>
	</dict>
	<key>metadata</key>
	<dict>
		[|<key>textureFileName</key>
		<string>子&amp;.png</string>
		]<key>format</key>
		<integer>3</integer>
		<key>size</key><string>{2,2}</string>
		<key>size</key>[<string/>|<string>{64,32}</string>]
	</dict>
</dict></plist>
junk <`

var (
	edit    = plistfmt.Edit{TextureFileName: "子&.png", Size: plistfmt.Size{W: 64, H: 32}, AddAliases: true}
	changes = regexp.MustCompile(`\[([^|]*)\|([^]]*)\]`)
)

func TestAnEditChangesNoOtherByte(t *testing.T) {
	inUTF16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return wide
		}
	}
	for name, saved := range map[string]func(string) string{
		"plain":        strings.Clone,
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"one line":     strings.NewReplacer("\n", "", "\t", "").Replace,
		"GBK":          strings.NewReplacer("兔", "\xcd\xc3").Replace,
		"UTF-16LE":     inUTF16(unicode.LittleEndian),
		"UTF-16BE":     inUTF16(unicode.BigEndian),
	} {
		got, err := edit.Apply([]byte(saved(changes.ReplaceAllString(edited, "$1"))))
		if want := saved(changes.ReplaceAllString(edited, "$2")); err != nil || string(got) != want {
			t.Errorf("%s: %v\n got %q\nwant %q", name, err, got, want)
		}
	}
	for _, plist := range []string{"bplist00\x00", "<plist><dict><key>frames</key><dict/></dict></plist>", "\xFF\xFE\x00\xD8"} {
		if _, err := edit.Apply([]byte(plist)); !errors.Is(err, plistfmt.ErrNotEditable) {
			t.Errorf("%q: got %v", plist, err)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add([]byte(changes.ReplaceAllString(edited, "$1")))
	f.Fuzz(func(t *testing.T, plist []byte) {
		once, err := edit.Apply(plist)
		if err != nil {
			return
		}
		if twice, err := edit.Apply(once); err != nil || string(twice) != string(once) {
			t.Errorf("a second edit gave %v and %q", err, twice)
		}
	})
}
