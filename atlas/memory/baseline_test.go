package memory

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
)

// reportOf prices each path at 100 bytes. With no root, it is like a dump or a baseline of the first release.
func reportOf(root string, paths ...string) *Report {
	var textures []Texture
	for _, path := range paths {
		t := Texture{Path: path, Bytes: 100, Cached: &Cached{}}
		if root != "" {
			t.RelativePath = (&Report{Root: root}).fromRoot(path)
		}
		textures = append(textures, t)
	}
	r := newReport(textures)
	r.Root = root
	return r
}

func saved(t *testing.T, r *Report) *Baseline {
	var b Baseline
	sharedtest.Must(t, b.parse(sharedtest.Value(json.Marshal(r))))
	return &b
}

func changesOf(r *Report) string {
	var changes []string
	for _, change := range r.Baseline.Changes {
		changes = append(changes, change.Kind+" "+change.Path)
	}
	return strings.Join(changes, ", ")
}

func TestBaselineFromAnotherCheckout(t *testing.T) {
	for _, c := range []struct{ oldRoot, before, root, after, want string }{
		{"res", "res/a res/ui/b", "res", "res/a res/ui/b", ""},
		{"base/res", "base/res/a base/res/ui/b", "res", "res/a res/ui/b res/c", "added res/c"},
		{"/ci/1/res", "/ci/1/res/ui/a", "/ci/2/res", "/ci/2/res/ui/a /ci/2/res/b", "added /ci/2/res/b"},
		{"base/res", "base/res/a base/res/b", "head/res", "head/res/a", "removed base/res/b"},
		{"old", "old/ui/a old/a", "new", "new/a new/ui/a", ""},
		{"res", "res/a res/ui/b", ".", "a ui/b", ""},
		{"res/ui", "res/ui/a res/ui/b", "res", "res/ui/a res/a res/b", "added res/a, added res/b, removed res/ui/b"},
		{"res", "res/a", "other", "other/b", "added other/b, removed res/a"},
	} {
		for _, oldRoot := range []string{c.oldRoot, ""} {
			r := reportOf(c.root, strings.Fields(c.after)...)
			r.compare(saved(t, reportOf(oldRoot, strings.Fields(c.before)...)), Allowance{})
			if got := changesOf(r); got != c.want {
				t.Errorf("from %s (root %q) to %s: got %q, want %q", c.before, oldRoot, c.after, got, c.want)
			}
		}
	}
}

func TestDumpsOfTwoInstallsMatch(t *testing.T) {
	app := func(kind, digit string) string {
		return "/var/" + kind + "/Application/" + strings.Repeat(digit, 36) + "/a"
	}
	r := reportOf("", app("Bundle", "3"), app("Data", "4"))
	r.Dump = &Dump{}
	if r.compare(saved(t, reportOf("", app("Bundle", "1"), app("Data", "2"))), Allowance{}); changesOf(r) != "" {
		t.Errorf("got %s", changesOf(r))
	}
}

// The first release wrote the file, for a copy of the demo in ci/base/res.
func TestBaselineOfTheFirstRelease(t *testing.T) {
	options := Options{Baseline: sharedtest.Value(ReadBaseline("testdata/baseline-without-root.json"))}
	sharedtest.Must(t, options.MaxGrowth.Set("0"))
	res := files.Slash(t.TempDir())
	sharedtest.Must(t, os.CopyFS(res, os.DirFS(sharedtest.Root(t, "testdata", "demo", "res"))))
	sharedtest.Must(t, os.Rename(filepath.Join(res, "sky.jpg"), filepath.Join(res, "night.jpg")))

	r := sharedtest.Value(Price(&game.Game{}, []string{res}, options))
	if got, want := changesOf(r), "added "+res+"/night.jpg, removed ci/base/res/sky.jpg"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if r.Exceeded() || len(r.Problems)+len(r.Warnings) > 0 {
		t.Errorf("exceeded: %v, with %v and %v", r.Exceeded(), r.Problems, r.Warnings)
	}
}

func TestGrowthAllowed(t *testing.T) {
	for text, exceeded := range map[string]bool{"0": true, "99": true, "100": false, "1k": false, "49.9%": true, "50 %": false} {
		var allowance Allowance
		sharedtest.Must(t, allowance.Set(text))
		r := reportOf(".", "a", "b", "c")
		if r.compare(saved(t, reportOf(".", "a", "b")), allowance); r.Exceeded() != exceeded {
			t.Errorf("growing from 200 to 300 with %s allowed: exceeded is %v", text, r.Exceeded())
		}
	}
	for _, text := range []string{"", "%", "-1%", "NaN%", "-1", "lots"} {
		if new(Allowance).Set(text) == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add([]byte(`{"version":1,"totalBytes":4,"textures":[{"path":"old/res/a","bytes":4}]}`))
	f.Add([]byte(`{"version":1,"root":"old","totalBytes":4,"textures":[{"path":"old/a","relativePath":"a","bytes":4}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var b Baseline
		if b.parse(data) != nil {
			return
		}
		r, growth := reportOf("res", "res/a", "res/ui/b"), int64(0)
		r.compare(&b, Allowance{})
		for _, change := range r.Baseline.Changes {
			growth += change.AfterBytes - change.BeforeBytes
		}
		if growth != r.Baseline.GrowthBytes {
			t.Fatalf("the changes add up to %d, and the total grew by %d", growth, r.Baseline.GrowthBytes)
		}
	})
}
