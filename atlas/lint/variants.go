package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A variant says which side of each choice an atlas is on: one label for the
// resolution, one for the platform, and so on. An empty label means every side.
type variant []string

// meets reports whether a game can have both atlases loaded at once.
func (v variant) meets(other variant) bool {
	for i, label := range v {
		if label != "" && other[i] != "" && label != other[i] {
			return false
		}
	}
	return true
}

// choices match the words by which games mark their variants. A word counts
// anywhere in a folder's name, and after the first word of a file's name.
var choices = []*regexp.Regexp{
	// Resolution.
	regexp.MustCompile(`^([sumlfq]?hdr?|[sml]d|(i?phone|ipad|tablet)\d?(hd|retina)?|retina|wide(hd)?|` +
		`[\d.]+x|x\d|\d{3,4}x\d{3,4}|\d{3,4}p|(l|m|x*h)dpi|(lo|low|mid|hi|high)res)$`),
	// Platform, or the texture format that stands for one.
	regexp.MustCompile(`^(ios|tvos|android|win(32|64|rt|10|dows)|wp8|mac(os)?|osx|linux|desktop|mobile|web|html5|h5|` +
		`pvr(tc)?|etc[12]?|pkm|astc|dxt\d?|s3tc|ati?tc|webp)$`),
	// Language.
	regexp.MustCompile(`^(ar|cs|da|de|el|en|es|fa|fi|fr|he|hu|id|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|` +
		`br|cn|hk|jp|kr|tw|vn|chs|cht|hans|hant|zhcn|zhtw|eng|jpn|kor|rus|` +
		`arabic|chinese|dutch|english|french|german|indonesian|italian|japanese|korean|polish|portuguese|` +
		`russian|spanish|thai|turkish|vietnamese)$`),
}

// sizeFolder matches the folders that name a resolution in words too common to trust elsewhere.
var sizeFolder = regexp.MustCompile(`^((res|resources)[-_])?(x?small|medium|x?large|low|mid|high)$`)

// variantsOf labels each path. Every scope function is one more choice.
func variantsOf(paths []string, scopes []func(path string) string) []variant {
	root := commonFolder(paths)
	variants := make([]variant, len(paths))
	stems := make([]string, len(paths))
	type choiceOfStem struct {
		stem   string
		choice int
	}
	marked := map[choiceOfStem]bool{}
	for i, p := range paths {
		variants[i], stems[i] = labels(strings.TrimPrefix(p, root))
		for choice, label := range variants[i] {
			if label != "" {
				marked[choiceOfStem{stems[i], choice}] = true
			}
		}
	}
	for i, v := range variants {
		// ui.plist beside ui-hd.plist is a variant too; with no such twin, every variant loads it.
		for choice := range v {
			if v[choice] == "" && marked[choiceOfStem{stems[i], choice}] {
				v[choice] = "unmarked"
			}
		}
		for _, scope := range scopes {
			variants[i] = append(variants[i], scope(paths[i]))
		}
	}
	return variants
}

// labels returns the words of a path that belong to each choice, and its file's name without them.
func labels(p string) (v variant, stem string) {
	v = make(variant, len(choices))
	claim := func(word string) bool {
		choice := slices.IndexFunc(choices, func(c *regexp.Regexp) bool { return c.MatchString(word) })
		if choice >= 0 {
			v[choice] += "/" + word
		}
		return choice >= 0
	}
	dir, file := path.Split(strings.ToLower(p))
	for folder := range strings.SplitSeq(dir, "/") {
		if sizeFolder.MatchString(folder) {
			v[0] += "/" + folder
		}
		for _, word := range words(folder) {
			claim(word)
		}
	}
	for i, word := range words(strings.TrimSuffix(file, path.Ext(file))) {
		if i == 0 || !claim(word) {
			stem += word
		}
	}
	return v, stem
}

// wordPattern keeps a scale such as 0.5x whole.
var wordPattern = regexp.MustCompile(`\d+\.\d+x|[\pL\pN]+`)

func words(name string) []string { return wordPattern.FindAllString(name, -1) }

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
