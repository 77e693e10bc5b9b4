package report

import (
	"strings"
	"testing"
)

func TestTables(t *testing.T) {
	table := NewTable(Left("name"), Left("unused"), Right("size"))
	table.Row("英雄.png", "", "1")
	table.Row("a|<b>\x1b", "", "22")
	table.StyledRow(Strong, "@all")
	var text, markdown strings.Builder
	table.text(&text)
	table.markdown(&markdown)
	if want := "NAME       SIZE\n英雄.png      1\na|<b>\\x1b    22\n@all\n"; text.String() != want {
		t.Errorf("got\n%swant\n%s", &text, want)
	}
	if want := "| Name | Size |\n| --- | --: |\n| 英雄.png | 1 |\n| a\\|\\<b\\>\\\\x1b | 22 |\n| **@&#8203;all** |  |\n"; markdown.String() != want {
		t.Errorf("got\n%swant\n%s", &markdown, want)
	}
}

func TestColourNeedsATerminal(t *testing.T) {
	out := NewOutput(&strings.Builder{})
	if got := Paint(out, Good, "a"); got != "a" {
		t.Errorf("without a terminal: %q", got)
	}
	out.Color = true
	if got := Paint(out, Good, "a\x1b"); got != "\x1b[32ma\\x1b\x1b[0m" {
		t.Errorf("with one: %q", got)
	}
}
