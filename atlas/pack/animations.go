package pack

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/plistfmt"
)

// DefaultFrameRate is the frames a second of the animations that are made of numbered frames.
const DefaultFrameRate = 12

const separators = "-_./ "

// animationsFile lists the numbered frames of one variant, whose pages the engine is to load first.
func (j *job) animationsFile(sprites []sprite, pages []Page) File {
	stem := strings.Trim(pagePattern.ReplaceAllString(files.TrimExt(path.Base(j.pattern)), ""), separators)
	list := plistfmt.AnimationList{Animations: j.animations(sprites, stem)}
	if len(list.Animations) == 0 {
		j.notes.add(warning("no two frames differ only in a number, so the list of animations is empty").WithFix("name them like run_1.png and run_2.png"))
	}
	for _, page := range pages {
		list.Sheets = append(list.Sheets, path.Base(page.Plist))
	}
	name := strings.TrimPrefix(stem+j.scaleSuffix(pages[0].Scale)+"-animations.plist", "-")
	return File{path.Join(path.Dir(j.out), name), list.Encode()}
}

// animations makes one of each series of frames. One with nothing but numbers takes the atlas's name.
func (j *job) animations(sprites []sprite, atlasName string) (list []plistfmt.Animation) {
	frames := map[string][]string{}
	for _, s := range sprites {
		for _, name := range append([]string{s.Frame.Name}, s.Frame.Aliases...) {
			series := atlas.Series(name)
			frames[series] = append(frames[series], name)
		}
	}
	taken := map[string]bool{}
	for _, series := range slices.Sorted(maps.Keys(frames)) {
		before, after, numbered := strings.Cut(series, "\x00")
		if !numbered || len(frames[series]) < 2 || strings.Contains(after, "/") { // level1/sky.png and level2/sky.png are no animation
			continue
		}
		if strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")") { // as Windows numbers files: run (1).png
			before, after = before[:len(before)-1], after[1:]
		}
		slices.SortFunc(frames[series], pick.Compare)
		name := cmp.Or(strings.TrimRight(before, separators)+game.TrimImageExt(after), atlasName)
		if taken[name] { // run_1 beside run-1
			name = game.TrimImageExt(frames[series][0])
		}
		for taken[name] {
			name += "_"
		}
		animation := plistfmt.Animation{Name: name, Loops: 1}
		for _, frame := range frames[series] {
			animation.Steps = append(animation.Steps, plistfmt.AnimationStep{Frame: frame, Seconds: float32(1 / cmp.Or(j.FrameRate, DefaultFrameRate))})
		}
		list, taken[name] = append(list, animation), true
	}
	return list
}

// generatedAnimations reports whether a file is a list of animations in the very form that this
// package writes, with no timing or anything else that a person may have added.
func generatedAnimations(path string) bool {
	data, _ := files.Read(path, limit.PlistBytes)
	list, err := plistfmt.ParseAnimations(path, data)
	if err != nil {
		return false
	}
	for i, animation := range list.Animations {
		list.Animations[i].Loops = 1
		for k := range animation.Steps {
			if first := list.Animations[0].Steps; len(first) > 0 {
				animation.Steps[k].Seconds = first[0].Seconds
			}
		}
	}
	return bytes.Equal(list.Encode(), bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
}
