package filename

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAssign(t *testing.T) {
	want := map[string]string{
		"hero.png":           "hero~2.png",
		"hero":               "hero~3.png",
		"Hero.png":           "Hero.png",
		"../x":               "__/x.png",
		`C:\x`:               "C_/x.png",
		"/etc/passwd":        "etc/passwd.png",
		"./a/b.png":          "A/b.png",
		"A/c.png":            "A/c.png",
		"CON":                "_CON.png",
		"lpt1.txt/nul .png":  "_lpt1.txt/_nul .png",
		"console.png":        "console.png",
		"bg.jpg":             "bg.jpg.png",
		".hidden.png":        "_.hidden.png",
		"":                   "_.png",
		"what?\n":            "what__.png",
		"英雄/跑.PNG":           "英雄/跑.PNG",
		"caf\u00e9.png":      "caf\u00e9.png",
		"cafe\u0301.png":     "caf\u00e9~2.png",
		"box.png":            "box.png",
		"box.png/lid.png":    "box.png~2/lid.png",
		"manifest.json/a":    "manifest.json~2/a.png",
		"not utf-8 \xb5.png": "not utf-8 _.png",
	}
	var names []string
	for name := range want {
		names = append(names, name)
	}
	got := map[string]string{}
	for i, p := range Assign(names, "manifest.json") {
		got[names[i]] = p
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzAssign(f *testing.F) {
	f.Add("hero|hero.png|HERO.png|hero~2.png|hero.png/x|../..|a\\..\\..\\b|aux.|ß|SS")
	f.Add(strings.Repeat("名", 200) + "|" + strings.Repeat("名", 201) + "|" + strings.Repeat("a/", 900))
	f.Fuzz(func(t *testing.T, list string) {
		names := slices.Compact(slices.Sorted(strings.SplitSeq(list, "|")))
		paths := Assign(names)
		files := map[string]bool{}
		for _, p := range paths {
			key := strings.ToLower(p)
			if !filepath.IsLocal(p) || path.Clean(p) != p || path.Ext(key) != ".png" || files[key] {
				t.Fatalf("%q is unsafe or taken in %q", p, paths)
			}
			for part := range strings.SplitSeq(p, "/") {
				if len(part) > 255 || part[0] == '.' || strings.ContainsAny(part, "\\:*?\"<>|\x00") {
					t.Fatalf("%q has a part that some system refuses", p)
				}
			}
			files[key] = true
		}
		for p := range files {
			for dir := path.Dir(p); dir != "."; dir = path.Dir(dir) {
				if files[dir] {
					t.Fatalf("%q is both a file and a folder", dir)
				}
			}
		}
		slices.Reverse(names)
		again := Assign(names)
		slices.Reverse(again)
		if !slices.Equal(paths, again) {
			t.Fatalf("the order matters: %q, then %q", paths, again)
		}
	})
}
