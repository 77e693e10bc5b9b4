package game

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game/internal/source"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/texture"
)

func readLua(r *reading, data []byte) error        { return r.script(source.Lua, data) }
func readJavaScript(r *reading, data []byte) error { return r.script(source.JavaScript, data) }
func readCPP(r *reading, data []byte) error        { return r.script(source.CPP, data) }

func (r *reading) script(language source.Language, data []byte) error {
	if data = files.Text(data); !isText(data) {
		return compiled(r.path, "the script is compiled or encrypted")
	}
	p := parser{reading: r, language: language, scanner: source.NewScanner(language, string(data)), variables: map[string]*object{}}
	p.advance()
	for p.advance(); p.token.Kind != source.End; p.advance() { // passes over a bracket that closes nothing
		p.list(0)
	}
	if p.finish(); p.tooDeep {
		return r.tooLarge()
	}
	return nil
}

// A parser knows expressions and assignments, and no statements. That is enough to see
// what a string is joined to, which call it goes to, and what becomes of that call's result.
type parser struct {
	*reading
	language          source.Language
	scanner           *source.Scanner
	last, token, next source.Token
	depth             int
	tooDeep           bool

	declaring, constant bool // the statement so far says local, or const
	variables           map[string]*object
	literals            []*literal
	found               []*object // those with a use
	marks               []mark
	items               [][]value // room for a list at each depth, since data tables have a great many
}

// A literal is a string in the source, or one that is joined from several.
type literal struct {
	text    string // anyText and anyNumber stand for what is known only as the game runs
	line    int
	stored  bool // in a variable, from where it may go anywhere
	guessed bool // it was joined from what a variable may hold
	claimed bool // a use accounts for it
}

const (
	anyText   = "\x00"
	anyNumber = "\x01"
	// mostChoices bounds the strings that one value is followed with.
	mostChoices = 16
)

func (l *literal) claim() { l.claimed = !l.stored }

// A value is what is known of an expression.
type value struct {
	choices []*literal // the strings that it may be
	open    bool       // it may also be another
	guessed bool       // the choices went through a variable, which may hold something else by now
	object  *object
	made    mark // of the call that it is the result of

	name, owner string // the last two words of a.b.c
	member      bool   // the name follows a dot
	nineSlice   bool   // it is a table with quick's key for that
}

// An object is a variable or a node, with the art that it shows.
type object struct {
	parts, children []*object
	use             *Use
	refer           referent // what the use's name is, if it is not that of the art itself
	needs           Need     // those that marks have passed on to the parts
	named           bool     // a mark has passed on a role

	choices  []*literal // of a variable
	constant bool
}

func (p *parser) advance() { p.last, p.token, p.next = p.token, p.next, p.scanner.Next() }

func (p *parser) at(symbols ...string) bool {
	if p.token.Kind != source.Symbol && p.token.Kind != source.Name {
		return false
	}
	for _, symbol := range symbols { // the first byte settles most, at a fraction of the cost
		if symbol[0] == p.token.Text[0] && symbol == p.token.Text {
			return true
		}
	}
	return false
}

// list reads up to a closing bracket. It returns the first few of the values that commas
// divide, which stay valid until the next list at that depth.
func (p *parser) list(keep int) (items []value) {
	if p.depth++; p.depth > limit.SceneDepth {
		p.tooDeep, p.token, p.next, p.scanner = true, source.Token{}, source.Token{}, source.NewScanner(p.language, "")
	}
	if p.depth > len(p.items) {
		p.items = append(p.items, make([]value, 0, mostChoices))
	}
	items = p.items[p.depth-1]
	var item value
	nineSlice, empty, body := false, true, false
	for {
		closes := p.token.Kind == source.End || p.at(")", "]", "}")
		switch {
		case closes, p.at(","):
			if body { // a function that is written in place
				item = value{}
			}
			if item.nineSlice = item.nineSlice || nineSlice; len(items) < keep && !empty {
				items = append(items, item)
			}
			if closes {
				p.depth--
				return items
			}
			item = value{}
			p.advance()
		case p.at("function"):
			body = true
			p.function()
		case p.at("local", "var", "let", "auto", "const", "constexpr", "define"):
			p.declaring, p.constant = true, p.constant || p.at("const", "constexpr", "define")
			p.advance()
			if p.last.Text == "define" && p.token.Kind == source.Name && p.next.Kind == source.String {
				name := value{name: p.token.Text}
				p.advance()
				p.assign(name, p.operand(), true, true)
			}
		case p.at(";"):
			p.declaring, p.constant = false, false
			p.advance()
		case p.token.Kind == source.Symbol && !p.at("(", "[", "{"):
			p.advance()
		default:
			item, empty = p.statement(), false
			nineSlice = nineSlice || item.nineSlice
		}
	}
}

// function passes over the head of a function, whose parameters hide variables.
func (p *parser) function() {
	p.advance()
	for p.token.Kind == source.Name || p.at(".", ":") {
		p.advance()
	}
	if p.at("(") {
		for _, parameter := range p.brackets() {
			delete(p.variables, parameter.name)
		}
	}
}

func (p *parser) brackets() []value {
	p.declaring, p.constant = false, false
	p.advance()
	items := p.list(mostChoices)
	p.advance()
	return items
}

// statement reads an expression, and what is assigned to it.
func (p *parser) statement() value {
	declaring, constant := p.declaring, p.constant
	target := p.expression()
	if p.language == source.Lua {
		p.declaring = false
	}
	isKey := p.language == source.JavaScript && p.at(":")
	if !isKey && !p.at("=", "+=") {
		return target
	}
	appends := p.at("+=")
	p.declaring, p.constant = false, false
	p.advance()
	v := p.expression()
	if appends {
		v = p.join([]value{target, v})
	}
	p.assign(target, v, declaring, constant)
	v.nineSlice = target.name == "scale9" && v.name != "false" || target.name == "capInsets"
	return v
}

func (p *parser) assign(target, v value, declaring, constant bool) {
	for _, choice := range v.choices {
		if choice.stored = true; !v.guessed && target.name != "" && !isPattern(choice.text) && texture.HasExtension(choice.text) {
			p.label(target.name, Use{Kind: kindAny, Name: strings.TrimPrefix(choice.text, "#")})
		}
	}
	if declaring && !target.member || target.object == nil {
		target.object = &object{}
		p.variables[target.key()] = target.object
	}
	variable := target.object
	capitals := len(target.name) > 2 && target.name == strings.ToUpper(target.name)
	variable.constant = (constant || capitals && !target.member) && variable.choices == nil && !v.open && !v.guessed
	if len(variable.choices)+len(v.choices) <= mostChoices {
		variable.choices = append(variable.choices, v.choices...)
	}
	if variable.show(v); v.made.needs != 0 { // the node keeps these needs for what it is given later
		v.made.object = variable
		p.marks = append(p.marks, v.made)
	}
}

func (v value) key() string {
	if v.member {
		return "." + v.name
	}
	return v.name
}

func (o *object) show(values ...value) {
	for _, v := range values {
		if v.object != nil && v.object != o {
			o.parts = append(o.parts, v.object)
		}
	}
}

func (o *object) adopt(child *object) {
	if o != nil && child != nil {
		o.children = append(o.children, child)
	}
}

// expression reads a sum, or a choice among sums.
func (p *parser) expression() value {
	v := p.sum()
	for conditions := 0; ; {
		switch {
		case p.at("==", "~=", "!=", "===", "!=="):
			p.advance()
			p.sum()
			v = value{}
		case p.at("and", "&&", "?"):
			if p.at("?") {
				conditions++
			}
			p.advance()
			if next := p.sum(); len(v.choices) == 0 {
				v = next
			} else { // a and "x" or b and "y"
				v = either(v, next)
			}
		case p.at("or", "||"), p.at(":") && conditions > 0:
			if p.at(":") {
				conditions--
			}
			p.advance()
			v = either(v, p.sum())
		default:
			return v
		}
	}
}

func either(a, b value) value {
	choices := slices.Concat(a.choices, b.choices)
	v := value{choices: choices[:min(len(choices), mostChoices)], guessed: a.guessed || b.guessed}
	v.open = a.open || b.open || a.choices == nil || b.choices == nil || len(choices) > mostChoices
	if a.object != nil || b.object != nil {
		v.object = &object{}
		v.object.show(a, b)
	}
	return v
}

// sum reads operands that are joined as strings.
func (p *parser) sum() value {
	joins := func() bool { return p.at("..") || p.language != source.Lua && p.at("+", "<<") }
	first := p.operand()
	if !joins() {
		return first
	}
	operands := []value{first}
	for joins() {
		p.advance()
		operands = append(operands, p.operand())
		for p.at("-", "*", "/", "%") || p.language == source.Lua && p.at("+") { // "run_" .. i + 1 .. ".png"
			p.advance()
			p.operand()
			operands[len(operands)-1] = value{}
		}
	}
	return p.join(operands)
}

// join gives each string that the operands can make.
func (p *parser) join(operands []value) (v value) {
	line := 0
	texts := []string{""}
	for _, operand := range operands {
		var pieces []string
		if len(texts)*(len(operand.choices)+1) <= mostChoices {
			for _, choice := range operand.choices {
				pieces, line = append(pieces, choice.text), cmp.Or(line, p.last.Line)
				choice.claim()
			}
		} else if len(operand.choices) == 1 && !operand.open {
			pieces = append(pieces, operand.choices[0].text)
		}
		if operand.open || pieces == nil {
			pieces = append(pieces, anyText)
		}
		v.guessed = v.guessed || operand.guessed
		var longer []string
		for _, text := range texts {
			for _, piece := range pieces {
				if len(text)+len(piece) > limit.NameBytes {
					return value{}
				}
				longer = append(longer, text+piece)
			}
		}
		texts = longer
	}
	if line == 0 {
		return value{}
	}
	for _, text := range texts {
		l := p.literal(text, line)
		l.guessed, v.choices = v.guessed, append(v.choices, l)
	}
	return v
}

func (p *parser) literal(text string, line int) *literal {
	l := &literal{text: text, line: line}
	p.literals = append(p.literals, l)
	return l
}

var (
	numberVerb  = regexp.MustCompile(`%[-+0-9.]*(?:l?l|z|h)?[diu]`)
	textVerb    = regexp.MustCompile(`%[-+0-9.]*[sfgxXc@]|\{\d*(?::[^}]*)?\}`)
	placeholder = regexp.MustCompile(`\$\{[^}]*\}`)
)

// formatted puts wildcards for the verbs of a format string.
func formatted(token source.Token) string {
	text := token.Text
	if token.Kind == source.Template {
		return placeholder.ReplaceAllLiteralString(text, anyText)
	}
	if len(text) <= limit.NameBytes && strings.ContainsAny(text, "%{") {
		text = textVerb.ReplaceAllLiteralString(numberVerb.ReplaceAllLiteralString(text, anyNumber), anyText)
	}
	return text
}

func isPattern(text string) bool { return strings.ContainsAny(text, anyText+anyNumber) }

// operand reads a string, a name or a bracket, with the members, indices and calls that follow it.
func (p *parser) operand() (v value) {
	for p.at("new", "not", "!", "#", "-", "&", "*", "@") {
		p.advance()
	}
	switch {
	case p.token.Kind == source.String, p.token.Kind == source.Template:
		text, line := formatted(p.token), p.token.Line
		for p.advance(); p.language == source.CPP && p.token.Kind == source.String && len(text) <= limit.NameBytes; p.advance() {
			text += formatted(p.token)
		}
		v.choices = []*literal{p.literal(text, line)}
		if !p.at(".", ":") {
			return v
		}
	case p.token.Kind == source.Number:
		v.name = p.token.Text
		p.advance()
		return v
	case p.at("function"):
		return v
	case p.token.Kind == source.Name:
		v = p.variable(value{name: p.token.Text})
		p.advance()
	case p.at("("):
		if items := p.brackets(); len(items) == 1 {
			v = items[0]
		}
	case p.at("{", "["):
		return p.collection(p.brackets())
	default:
		return v
	}
	return p.suffixes(v)
}

func (p *parser) suffixes(v value) value {
	var receiver value
	for {
		switch {
		case p.next.Kind == source.Name && (p.at(".", "->", "::") || p.language == source.Lua && p.at(":")):
			p.advance()
			member := v.name != "this" || p.language != source.CPP
			receiver, v = v, p.variable(value{name: p.token.Text, owner: v.name, member: member && p.last.Text != "::"})
			p.advance()
		case p.at("("):
			line := p.token.Line
			v = p.call(receiver, v, p.brackets(), line)
			receiver = value{}
		case p.at("["):
			if index := p.brackets(); len(index) == 1 && len(index[0].choices) == 1 && !index[0].guessed {
				v = p.child(index[0].choices[0])
			} else {
				v.open, v.guessed = true, true
			}
		default:
			return v
		}
	}
}

// variable adds what a name has been assigned so far.
func (p *parser) variable(v value) value {
	if v.object = p.variables[v.key()]; v.object == nil {
		v.object = &object{}
		p.variables[v.key()] = v.object
	}
	v.choices = v.object.choices
	v.open, v.guessed = !v.object.constant, !v.object.constant
	return v
}

// child is the value of table["name"] or of getChildByName("name"), which may be a node of a UI file.
func (p *parser) child(name *literal) value {
	if isPattern(name.text) {
		name.claim()
		return value{}
	}
	v := p.variable(value{name: name.text, member: true})
	if v.object.use == nil {
		v.object.use, v.object.refer = &Use{Name: name.text}, toWidget
		p.found = append(p.found, v.object)
	}
	return v
}

// collection is the value of a table or an array: any of the art that it lists.
func (p *parser) collection(items []value) (v value) {
	p.pair(items, Possible)
	for _, item := range items {
		v.nineSlice, v.guessed = v.nineSlice || item.nineSlice, v.guessed || item.guessed && item.choices != nil
		for _, choice := range item.choices {
			if len(v.choices) < mostChoices && IsArt(choice.text) {
				v.choices = append(v.choices, choice)
			}
		}
	}
	v.open = true
	return v
}
