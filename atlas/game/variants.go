package game

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// A Variant says which side of each choice an atlas is on: one label for the
// resolution, one for the platform, and so on. An empty label means every side.
type Variant struct {
	labels string // each ends in a zero byte, so that variants can be compared
}

// Meets reports whether a game can have both atlases loaded at once.
func (v Variant) Meets(other Variant) bool {
	for v != other {
		var mine, theirs string
		mine, v.labels, _ = strings.Cut(v.labels, "\x00")
		theirs, other.labels, _ = strings.Cut(other.labels, "\x00")
		if mine != "" && theirs != "" && mine != theirs {
			return false
		}
	}
	return true
}

// The choices that every game is taken to have.
const (
	byResolution = iota
	byPlatform
	byLanguage
)

// choices match the words by which games mark their variants, in the name of a folder or a file.
var choices = [...]*regexp.Regexp{
	byResolution: regexp.MustCompile(`^([sumlfq]?hdr?|[sml]d|(i?phone|ipad|tablet)\d?(hd|retina)?|retina|wide(hd)?|` +
		`[\d.]+x|x\d|\d{3,4}x\d{3,4}|\d{3,4}p|(l|m|x*h)dpi|(lo|low|mid|hi|high)res)$`),
	// A texture format stands for a platform.
	byPlatform: regexp.MustCompile(`^(ios|tvos|android|win(32|64|rt|10|dows)|wp8|mac(os)?|osx|linux|desktop|mobile|web|html5|h5|` +
		`pvr(tc)?|etc[12]?|pkm|astc|dxt\d?|s3tc|ati?tc|webp)$`),
	byLanguage: regexp.MustCompile(`^(ar|cs|da|de|el|en|es|fa|fi|fr|he|hu|id|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|` +
		`br|cn|hk|jp|kr|tw|vn|chs|cht|zhs|zht|hans|hant|zhcn|zhtw|eng|deu|fra|ita|jpn|kor|rus|` +
		`arabic|chinese|dutch|english|french|german|indonesian|italian|japanese|korean|polish|portuguese|` +
		`russian|spanish|thai|turkish|vietnamese)$`),
}

// sizeFolder matches the folders that name a resolution in words too common to trust elsewhere.
var sizeFolder = regexp.MustCompile(`^((res|resources)[-_])?(x?small|medium|x?large|low|mid|high)$`)

// languageFolder finds the folders that name a language by where they are, or by Apple's extension.
var languageFolder = regexp.MustCompile(`(?:^|/)(?:(?:langs?|languages?|locales?|locali[sz]ations?|i18n|l10n)/([a-z]{2,3}(?:[-_]\w+)?)|([^/]+)\.lproj)/`)

// A Choice is a further way in which a game loads some of its plists and not others.
type Choice struct {
	OneOf []Pattern `toml:"one-of"` // each pattern is a side
	Each  Pattern   `toml:"each"`   // each file or folder that the pattern matches is a side
}

// side names the side that a file is on, or is empty for every side.
func (c Choice) side(file string) string {
	for _, side := range c.OneOf {
		if side.match(file) != "" {
			return side.glob
		}
	}
	return c.Each.match(file)
}

// Variants labels each path.
func (g *Game) Variants(paths []string) []Variant {
	root := commonFolder(paths)
	sides := make([][]string, len(paths))
	stems := make([]string, len(paths))
	type choiceOfStem struct {
		stem   string
		choice int
	}
	marked := map[choiceOfStem]bool{}
	for i, p := range paths {
		sides[i], stems[i] = labels(strings.TrimPrefix(p, root))
		// This looks at the whole path, since the run may start at the folder that holds the languages.
		if m := languageFolder.FindStringSubmatch(strings.ToLower(p)); m != nil && sides[i][byLanguage] == "" {
			sides[i][byLanguage] = m[1] + m[2]
		}
		for choice, label := range sides[i] {
			if label != "" {
				marked[choiceOfStem{stems[i], choice}] = true
			}
		}
	}
	variants := make([]Variant, len(paths))
	for i, v := range sides {
		// ui.plist beside ui-hd.plist is a variant too; with no such namesake, every variant loads it.
		for choice := range v {
			if v[choice] == "" && marked[choiceOfStem{stems[i], choice}] {
				v[choice] = "unmarked"
			}
		}
		for _, choice := range g.Choices {
			v = append(v, choice.side(g.fromDir(paths[i])))
		}
		variants[i] = Variant{strings.Join(v, "\x00") + "\x00"}
	}
	return variants
}

// labels returns the words of a path that belong to each choice, and its file's name without them
// and without a page number: two scales of one atlas need not have as many pages.
func labels(p string) (v []string, stem string) {
	var marks [len(choices)][]string
	// mark files the words of a name under their choices, and returns the others.
	mark := func(name string) (rest string) {
		previous := -1
		for _, word := range words(name) {
			choice := choiceOf(word)
			if choice < 0 && previous == byLanguage && region.MatchString(word) {
				choice = byLanguage
			}
			if previous = choice; choice < 0 {
				rest += word
			} else {
				marks[choice] = append(marks[choice], word)
			}
		}
		return rest
	}
	dir, file := path.Split(p)
	for folder := range strings.SplitSeq(dir, "/") {
		if lower := strings.ToLower(folder); sizeFolder.MatchString(lower) {
			marks[byResolution] = append(marks[byResolution], lower)
		}
		mark(folder)
	}
	stem = mark(pageNumber.ReplaceAllString(files.TrimExt(file), ""))
	for _, words := range marks {
		slices.Sort(words)
		v = append(v, strings.Join(slices.Compact(words), "-"))
	}
	return v, stem
}

var (
	region     = regexp.MustCompile(`^[a-z]{2}$`)
	pageNumber = regexp.MustCompile(`(-\d+)+$`)
)

func choiceOf(word string) int {
	return slices.IndexFunc(choices[:], func(c *regexp.Regexp) bool { return c.MatchString(word) })
}

var (
	wordPattern = regexp.MustCompile(`\d+\.\d+x|[\pL\pN]+`) // keeps a scale such as 0.5x whole
	hump        = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// words divides a name into words in lower case: titleHD is two, but iPad is one.
func words(name string) (all []string) {
	for _, word := range wordPattern.FindAllString(name, -1) {
		if choiceOf(strings.ToLower(word)) < 0 {
			word = hump.ReplaceAllString(word, "$1 $2")
		}
		all = append(all, strings.Fields(strings.ToLower(word))...)
	}
	return all
}

// commonFolder returns the longest prefix of all the paths that ends in a slash.
func commonFolder(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	root, _ := path.Split(paths[0])
	for _, p := range paths {
		for !strings.HasPrefix(p, root) {
			root, _ = path.Split(root[:len(root)-1])
		}
	}
	return root
}
