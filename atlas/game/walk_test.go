//go:build unix

package game

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

func TestSelect(t *testing.T) {
	enter(t, "res/a.plist", "res/a.png", "res/._a.plist", "res/.svn/a.plist", "res/界面 1/B.PLIST", "res/[old].plist", "far/c.plist")
	sharedtest.Must(t, os.Symlink("..", "res/界面 1/loop"), os.Symlink("../far", "res/linked"), syscall.Mkfifo("res/pipe.plist", 0o666))
	for _, c := range []struct{ args, want string }{
		{"res", "res/[old].plist|res/a.plist|res/linked/c.plist|res/界面 1/B.PLIST"},
		{"res|far|./res/a.plist", "far/c.plist|res/[old].plist|res/a.plist|res/界面 1/B.PLIST"},
		{"res/*/b.plist", "res/界面 1/B.PLIST"},
		{`res\a.*`, "res/a.plist"},
		{"res/[old].plist", "res/[old].plist"},
		{"res/a.png", "res/a.png"},
		{"nowhere|far|*.x", "far/c.plist|*.x: the pattern matches nothing|nowhere: no such file or folder"},
	} {
		selected := new(Game).Select(strings.Split(c.args, "|"), IsPlist)
		var got []string
		for _, file := range selected.Files {
			got = append(got, file.Path)
		}
		for _, err := range selected.Problems {
			got = append(got, err.Error())
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s gives %q", c.args, got)
		}
	}
}
