package build

import (
	"os"
	"testing"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
)

func FuzzTPS(f *testing.F) {
	f.Add(sharedtest.Value(os.ReadFile(sharedtest.Root(f, "testdata", "project", "hero.tps"))))
	f.Add([]byte(`<data><struct><key>fileFormatVersion</key><int>1</int><key>dataFormat</key><string>cocos2d</string>` +
		`<key>dataFileName</key><filename>a-hd.plist</filename><key>mainExtension</key><string>-hd.</string></struct></data>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := parseTPS("a.tps", data)
		if err == nil && len(a.Targets) == 0 {
			t.Error("no target and no error")
		} else if err == nil {
			_, err = (&Project{}).jobs([]Atlas{a})
		}
		if err != nil && diag.From(err).Path != "a.tps" {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
