package game

import (
	"cmp"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// names finds frames and files by what a game calls them. The game's search
// paths are set in its code, so a name may start at any folder.
type names struct {
	frames map[string][]*thing // by exact name and alias
	byWord map[string][]*thing // by each of the words of their base name
	tails  []tail              // sorted
}

// A thing is a frame, or a file that holds art or leads to some.
type thing struct {
	kind   Kind
	path   string // of the file, or of the frame's plist
	key    string // the file's identity, or the frame's own name
	name   string // the file's absolute path, or the frame's name or alias
	folded string
}

// A tail is the folded name of a thing from one of its folders on.
type tail struct {
	text  string
	thing *thing
}

func (x *Index) listNames() {
	x.names = names{frames: map[string][]*thing{}, byWord: map[string][]*thing{}}
	here := files.Abs(".")
	for _, file := range x.Files {
		if !IsArt(file) {
			continue
		}
		abs := file
		if !filepath.IsAbs(file) {
			abs = files.Slash(filepath.Join(here, file))
		}
		t := thing{kind: kindOfFile(file), path: file, key: x.Game.identity(file), name: abs}
		x.names.add(t, strings.Count(file, "/")+2)
		// The engine finds ui/hd/a.png as ui/a.png.
		if dir, base := path.Split(abs); isResolution(path.Base(dir)) || x.Game.withoutResolution(dir) != dir {
			t.name = path.Join(dir, "..", base)
			x.names.add(t, strings.Count(file, "/")+1)
		}
	}
	for _, sheet := range x.Sheets {
		for _, frame := range sheet.Frames {
			for _, name := range append([]string{frame.Name}, frame.Aliases...) {
				t := x.names.add(thing{kind: KindFrame, path: sheet.Path, key: frame.Name, name: name}, mostTails)
				x.names.frames[name] = append(x.names.frames[name], t)
			}
		}
	}
	slices.SortStableFunc(x.names.tails, func(a, b tail) int { return cmp.Compare(a.text, b.text) })
}

const mostTails = 32

// isResolution knows CocosBuilder's folders too, such as resources-iphonehd.
func isResolution(folder string) bool {
	folder = fold(folder)
	return strings.HasPrefix(folder, "resources-") || choices[byResolution].MatchString(folder)
}

func (n *names) add(t thing, tails int) *thing {
	t.folded = fold(t.name)
	for word := range wordsFor(path.Base(t.folded)) {
		n.byWord[word] = append(n.byWord[word], &t)
	}
	for end := len(t.folded); end > 0 && tails > 0; tails-- {
		end = strings.LastIndexByte(t.folded[:end], '/')
		n.tails = append(n.tails, tail{t.folded[end+1:], &t})
	}
	return &t
}

// wordsFor yields the strings from which code may make a base name. For
// run_01-hd.png they are itself, run_01-hd, run_01, run_0, run_ and run.
func wordsFor(base string) iter.Seq[string] {
	const shortest, mostCut = 3, 8
	return func(yield func(string) bool) {
		stem := TrimImageExt(base)
		if !yield(base) || stem != base && stem != "" && !yield(stem) {
			return
		}
		if at := strings.LastIndexAny(stem, "-@"); at > 0 && isResolution(stem[at+1:]) {
			if !yield(stem[:at]+base[len(stem):]) || stem != base && !yield(stem[:at]) {
				return
			}
			stem = stem[:at]
		}
		for cut := 0; cut < mostCut && len(stem) > shortest && strings.ContainsAny(stem[len(stem)-1:], "0123456789_- "); cut++ {
			if stem = stem[:len(stem)-1]; !yield(stem) {
				return
			}
		}
	}
}

// tidy spells a name of a file from the folder that it must lie below.
func tidy(name string) string {
	if strings.ContainsAny(name, `/\`) {
		name = path.Clean("/" + files.FromWindows(name))[1:]
	}
	return name
}

func hasTail(name, tail string) bool {
	rest, ok := strings.CutSuffix(name, tail)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

// exactly returns the files that have a name, in any case.
func (n *names) exactly(name string) (found []*thing) {
	name = fold(tidy(name))
	for _, t := range n.byWord[path.Base(name)] {
		if t.kind != KindFrame && hasTail(t.folded, name) {
			found = append(found, t)
		}
	}
	return found
}

// namesakes returns the images, in any folder, that have a file's name but for the extension.
func (n *names) namesakes(file string) (found []*thing) {
	name := TrimImageExt(fold(path.Base(file)))
	for _, t := range n.byWord[name] {
		if t.kind == KindTexture && TrimImageExt(path.Base(t.folded)) == name {
			found = append(found, t)
		}
	}
	return found
}

// loosely returns the frames and files that have a name, or one that code could make from it.
func (n *names) loosely(word string) (found []*thing) {
	dir, base := path.Split(fold(tidy(word)))
	for _, t := range n.byWord[base] {
		if in, _ := path.Split(t.folded); dir == "" || hasTail(in, dir) {
			found = append(found, t)
		}
	}
	return found
}

// matching returns the frames and files that a pattern matches, with or without their extension.
// If fills is not nil, it says what a * may stand for.
func (n *names) matching(pattern string, fills func(string) bool) (found []*thing) {
	pattern = fold(tidy(pattern))
	start, end := pattern, pattern
	if i := strings.IndexAny(pattern, "*#"); i >= 0 {
		start, end = pattern[:i], pattern[strings.LastIndexAny(pattern, "*#")+1:]
	}
	matches := func(name string) bool { return strings.HasSuffix(name, end) && match(pattern, name, fills) }
	longest := slices.MaxFunc(strings.Split(strings.ReplaceAll(pattern, "#", "*"), "*"), func(a, b string) int { return len(a) - len(b) })
	from := sort.Search(len(n.tails), func(i int) bool { return n.tails[i].text >= start })
	for _, t := range n.tails[from:] {
		if !strings.HasPrefix(t.text, start) {
			break
		}
		if strings.Contains(t.text, longest) && (matches(t.text) || matches(TrimImageExt(t.text))) {
			found = append(found, t.thing)
		}
	}
	return found
}

// match reports whether name is pattern with text for each * and a number for each #.
func match(pattern, name string, fills func(string) bool) bool {
	const longest = 255
	if len(name) > longest {
		return fills == nil // so it is kept, at no cost
	}
	var reached [longest + 1]bool // how much of name the pattern so far can cover
	reached[0] = true
	for i := range len(pattern) {
		var next [longest + 1]bool
		for at := range len(name) + 1 {
			switch {
			case !reached[at]:
			case pattern[i] == '*' && fills == nil:
				next[at], reached[min(at+1, len(name))] = true, true
			case pattern[i] == '*':
				for to := at; to <= len(name); to++ {
					next[to] = next[to] || fills(name[at:to])
				}
			case at < len(name) && name[at] == pattern[i]:
				next[at+1] = true
			case pattern[i] == '#':
				for to := at; to < len(name) && (name[to] >= '0' && name[to] <= '9' || to == at && name[to] == '-'); to++ {
					next[to+1] = next[to+1] || name[to] != '-'
				}
			}
		}
		if reached = next; !slices.Contains(reached[:len(name)+1], true) {
			return false
		}
	}
	return reached[len(name)]
}

// isVague reports whether a pattern says too little to be called a use of all that it
// matches: "*.png", or "item*" outside a known call. [Index.Unused] still heeds it.
func isVague(use Use) bool {
	name := fold(use.Name)
	for _, root := range resourceFolders {
		name = strings.TrimPrefix(strings.TrimLeft(name, "*/"), root+"/")
	}
	if IsArt(name) {
		return strings.Trim(TrimImageExt(name), "*#/\\_-. ") == ""
	}
	if use.Kind != kindAny {
		return strings.Trim(name, "*#/\\_-. ") == ""
	}
	at := strings.IndexAny(use.Name, "*#")
	return at < 3 || name == "" || use.Name[at] == '*' && !strings.ContainsAny(use.Name[at-1:at], "_-/") || strings.Trim(name, "*#/_-") == ""
}
