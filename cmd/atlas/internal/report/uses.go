package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/uses"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
)

type usesJSON struct {
	Version int               `json:"version"`
	Matches []matchJSON       `json:"matches,omitzero"`
	Uses    []useJSON         `json:"uses"`
	Unused  []unusedJSON      `json:"unused,omitzero"`
	Unsure  []unusedJSON      `json:"unsure,omitzero"`
	Unread  []diag.Diagnostic `json:"unread"`
}

type useJSON struct {
	From      string  `json:"from"`
	Line      int     `json:"line"`
	Kind      string  `json:"kind"`
	Name      string  `json:"name"`
	As        string  `json:"as"`
	Certainty string  `json:"certainty"`
	Found     *string `json:"found"`
	With      string  `json:"with,omitempty"`
	Misspelt  bool    `json:"misspelt,omitempty"`
}

type matchJSON struct {
	Name    string   `json:"name"`
	IsFrame bool     `json:"isFrame"`
	Missing bool     `json:"missing"`
	Plists  []string `json:"plists"`
	Uses    int      `json:"useCount"`
}

type unusedJSON struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Texture   string `json:"texture,omitempty"`
	Bytes     int64  `json:"bytes"`
	FileBytes int64  `json:"fileBytes"`
}

func newUsesJSON(list game.Uses, unread []diag.Diagnostic) usesJSON {
	object := usesJSON{Version: Version, Uses: make([]useJSON, len(list)), Unread: WithFlags(unread)}
	for i, use := range list {
		object.Uses[i] = useJSON{use.From, use.Line, use.Kind.String(), use.Name, use.As.String(), use.Certainty.String(), nil, use.With, use.Misspelt}
		if use.Found != "" {
			object.Uses[i].Found = &list[i].Found
		}
	}
	return object
}

var unusedKinds = map[game.Kind]string{game.KindFrame: "frame", game.KindPlist: "atlas", game.KindTexture: "image"}

func newUnusedJSON(art []game.Unused) []unusedJSON {
	list := make([]unusedJSON, len(art))
	for i, u := range art {
		list[i] = unusedJSON{unusedKinds[u.Kind], u.Name, u.Path, u.Texture, u.Bytes, u.FileBytes}
	}
	return list
}

// surveyRows is how many rows a table of the first screen has.
const surveyRows = 10

// Survey is the first screen of uses: what was read, the first missing names and the largest unused art.
func Survey(s *uses.Survey) Report {
	all, missing, unread := s.Uses(), s.Missing(), s.Unread()
	return Report{JSON: newUsesJSON(all, unread), Page: func(p *Page) {
		p.Title("atlas uses")
		writeReadFiles(p, s.Files(), all)
		writeUnread(p, unread, surveyRows)
		writeMissing(p, missing, surveyRows)
		p.Gap()
		unused := s.Unused()
		// The unread files among the doubts stand above.
		unused.Doubts = slices.DeleteFunc(unused.Doubts, func(d diag.Diagnostic) bool {
			return slices.ContainsFunc(unread, func(u diag.Diagnostic) bool { return u.Path == d.Path })
		})
		writeUnused(p, unused, surveyRows)
		p.Gap()
		p.Line(Faint, "--of NAME says who uses a frame or a file. --missing, --unused and --all list more.")
	}}
}

func writeReadFiles(p *Page, files []string, all game.Uses) {
	type counts struct {
		files int
		uses  [game.Possible + 1]int
	}
	byKind := map[string]*counts{}
	of := func(file string) *counts {
		kind := strings.ToLower(path.Ext(file))
		byKind[kind] = cmp.Or(byKind[kind], &counts{})
		return byKind[kind]
	}
	asked := map[string]bool{}
	for _, file := range files {
		if asked[file] = game.NamesArt(file); asked[file] {
			of(file).files++
		}
	}
	for _, use := range all {
		if asked[use.From] {
			of(use.From).uses[use.Certainty]++
		}
	}
	table := NewTable(Left("read"), Right("files"), Right("certain uses"), Right("patterns"), Right("possible uses"))
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		c := byKind[kind]
		table.Row(kind, plain.Number(c.files), plain.Number(c.uses[game.Certain]), plain.Number(c.uses[game.Built]), plain.Number(c.uses[game.Possible]))
	}
	if table.Len() > 0 {
		p.Table(table)
	}
}

// everything is the limit of a list that is printed whole.
const everything = math.MaxInt

func writeUnread(p *Page, unread []diag.Diagnostic, most int) {
	if len(unread) > 0 {
		p.Gap()
		p.Line(Bad, "%s could not be read:", plain.Count(len(unread), "file"))
		writeDoubts(p, unread, most)
		p.Gap()
	}
}

func writeDoubts(p *Page, doubts []diag.Diagnostic, most int) {
	for _, d := range doubts[:min(most, len(doubts))] {
		p.Item(1, Plain, "%v", withFlag(d))
	}
	if len(doubts) > most {
		p.Item(1, Faint, "and %s more", plain.Number(len(doubts)-most))
	}
}

func writeFirst(p *Page, table *Table, most int) {
	p.Table(table.First(most))
	if table.Len() > most {
		p.Line(Faint, "... and %s more.", plain.Number(table.Len()-most))
	}
}

// MissingUses is the report of uses --missing.
func MissingUses(missing game.Uses, unread []diag.Diagnostic) Report {
	return Report{JSON: newUsesJSON(missing, unread), Failed: len(missing)+len(unread) > 0, Page: func(p *Page) {
		p.Title("atlas uses")
		writeUnread(p, unread, everything)
		writeMissing(p, missing, everything)
	}}
}

func writeMissing(p *Page, missing game.Uses, most int) {
	if len(missing) == 0 {
		p.Line(Good, "Each name that is certainly used exists.")
		return
	}
	names := map[string]bool{}
	table := NewTable(Left("missing"), Left("kind"), Left("as"), Left("used in"))
	for _, use := range slices.SortedStableFunc(slices.Values(missing), func(a, b game.Use) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), pick.Compare(a.Name, b.Name))
	}) {
		if !names[use.Name] || most == everything {
			table.Row(use.Name, use.Kind.String(), use.As.String(), plain.Place(use.From, use.Line))
		}
		names[use.Name] = true
	}
	p.Line(Bad, "Missing: %s, in %s.", plain.Count(len(names), "name"), plain.Count(len(missing), "place"))
	writeFirst(p, table, most)
}

// Unused is the report of uses --unused.
func Unused(unused uses.Unused) Report {
	object := newUsesJSON(nil, unused.Doubts)
	object.Unused, object.Unsure = newUnusedJSON(unused.Art), newUnusedJSON(unused.Unsure)
	return Report{JSON: object, Failed: unused.Doubts != nil, Page: func(p *Page) {
		p.Title("atlas uses")
		writeUnused(p, unused, everything)
	}}
}

func writeUnused(p *Page, unused uses.Unused, most int) {
	switch {
	case unused.Doubts != nil:
		p.Line(Caution, "Cannot know what is unused, since not all that may name art could be read.")
		writeDoubts(p, unused.Doubts, surveyRows)
		if slices.ContainsFunc(unused.Doubts, func(d diag.Diagnostic) bool { return d.Path != "" }) {
			p.Line(Faint, "If the game does not load a file, list it under ignore in atlas.toml.")
		}
		return
	case len(unused.Art) == 0:
		p.Line(Good, "No frame, atlas or image is unused.")
		return
	}
	var total game.Unused
	counts := map[game.Kind]int{}
	table := NewTable(Left("unused"), Left("kind"), Right("memory"), Right("file"), Left("in"))
	for _, u := range unused.Art {
		counts[u.Kind]++
		total.Bytes, total.FileBytes = total.Bytes+u.Bytes, total.FileBytes+u.FileBytes
		name, in := u.Path, ""
		if u.Kind == game.KindFrame {
			name, in = u.Name, u.Path
		}
		table.Row(name, unusedKinds[u.Kind], bytesize.Size(u.Bytes).String(), bytesize.Size(u.FileBytes).String(), in)
	}
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		kinds = append(kinds, plain.Count(counts[kind], unusedKinds[kind]))
	}
	p.Line(Strong, "Unused: %s, with %v of memory and %v of files.", plain.List(kinds, "and"), bytesize.Size(total.Bytes), bytesize.Size(total.FileBytes))
	writeFirst(p, table, most)
	if most == everything {
		p.Line(Faint, "A name that only a server sends cannot be seen.")
	}
}

// AllUses is the report of uses --all.
func AllUses(all game.Uses, unread []diag.Diagnostic) Report {
	return Report{JSON: newUsesJSON(all, unread), Page: func(p *Page) {
		p.Title("atlas uses")
		table := NewTable(Left("from"), Left("kind"), Left("name"), Left("as"), Left("use"), Left("found"))
		for _, use := range all {
			style := Plain
			if use.Found == "" {
				style = Bad
			}
			table.StyledRow(style, plain.Place(use.From, use.Line), use.Kind.String(), use.Name, use.As.String(), use.Certainty.String(), cmp.Or(use.Found, "missing"))
		}
		if len(all) > 0 {
			p.Table(table)
		}
		p.Line(Strong, "%s.", plain.Count(len(all), "use"))
		writeUnread(p, unread, everything)
	}}
}

// UsesOf is the report of uses --of.
func UsesOf(matches []uses.Match, doubts []diag.Diagnostic) Report {
	var all game.Uses
	listed, found := map[game.Use]bool{}, make([]matchJSON, len(matches))
	for i, m := range matches {
		found[i] = matchJSON{m.Name, m.IsFrame, m.Missing, List(m.Holders), len(m.Uses)}
		for _, use := range m.Uses {
			if !listed[use] {
				listed[use], all = true, append(all, use)
			}
		}
	}
	object := newUsesJSON(all, doubts)
	object.Matches = found
	return Report{JSON: object, Page: func(p *Page) {
		p.Title("atlas uses")
		for _, m := range matches {
			writeMatch(p, m)
		}
		if len(doubts) > 0 {
			p.Line(Caution, "There may be more uses:")
			writeDoubts(p, doubts, surveyRows)
		}
	}}
}

func writeMatch(p *Page, m uses.Match) {
	switch holders := plain.List(m.Holders, "and"); {
	case m.Missing:
		p.Line(Bad, "%s is missing", m.Name)
	case m.IsFrame:
		p.Line(Strong, "%s is a frame of %s", m.Name, holders)
	case holders != "":
		p.Line(Strong, "%s is the texture of %s", m.Name, holders)
	default:
		p.Line(Strong, "%s", m.Name)
	}
	if len(m.Uses) == 0 {
		p.Item(1, Faint, "no use was found")
	}
	for _, use := range slices.SortedStableFunc(slices.Values(m.Uses), func(a, b game.Use) int { return cmp.Compare(a.Certainty, b.Certainty) }) {
		how, style := "as "+use.As.String(), Plain
		switch use.Certainty {
		case game.Certain:
		case game.Built:
			how += fmt.Sprintf(", by the pattern %q", use.Name)
		case game.Possible:
			how, style = fmt.Sprintf("possibly %s, by %q", how, use.Name), Faint
		}
		if use.With != "" && use.Kind != game.KindFrame {
			how += ", with " + cmp.Or(use.WithFound, use.With)
		}
		p.Item(1, style, "%s: %s", plain.Place(use.From, use.Line), how)
	}
	p.Gap()
}
