package main

import (
	stdcmp "cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/sharedtest"
)

const generatedMark = "<!-- make docs writes the rest of this page -->\n"

// checkGenerated compares what follows a page's mark with want, or rewrites it under -update.
func checkGenerated(t *testing.T, page, want string) {
	t.Helper()
	path := sharedtest.Root(t, "docs", page)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, _ := strings.Cut(string(text), generatedMark)
	if *update {
		if err := os.WriteFile(path, []byte(written+generatedMark+want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(generated, want); diff != "" {
		t.Errorf("docs/%s is stale; run make docs\n%s", page, diff)
	}
}

// TestGeneratedCommandReference lists a flag once, under the commands that have it.
// It leaves out the help's description, which repeats the command's own page.
func TestGeneratedCommandReference(t *testing.T) {
	const width = 116
	root := newRootCommand(&app{stdout: report.NewOutput(io.Discard), game: &game.Game{}})
	type meaning struct{ name, usage, byDefault string }
	owners := map[meaning][]string{}
	eachFlag := func(visit func(*cobra.Command, *pflag.Flag, meaning)) {
		for _, cmd := range root.Commands() {
			cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { visit(cmd, f, meaning{f.Name, f.Usage, f.DefValue}) })
		}
	}
	eachFlag(func(cmd *cobra.Command, _ *pflag.Flag, m meaning) { owners[m] = append(owners[m], cmd.Name()) })
	groups := map[string]*pflag.FlagSet{}
	eachFlag(func(cmd *cobra.Command, f *pflag.Flag, m meaning) {
		name := plain.List(owners[m], "and")
		if groups[name] = stdcmp.Or(groups[name], &pflag.FlagSet{}); cmd.Name() == owners[m][0] {
			groups[name].AddFlag(f)
		}
	})

	var page strings.Builder
	for _, cmd := range root.Commands() {
		if cmd.Long == "" || cmd.Example == "" {
			t.Errorf("the help of %s lacks a description or examples", cmd.Name())
		}
		own := stdcmp.Or(groups[cmd.Name()], &pflag.FlagSet{}).FlagUsagesWrapped(width)
		_, manual, _ := strings.Cut(cmd.Long, "Manual: docs/")
		fmt.Fprintf(&page, "\n## %s\n\n[%s](%s).\n\n```text\n%s\n```\n", cmd.Name(), cmd.Short, manual, strings.TrimSpace("atlas "+cmd.Use+"\n\n"+own))
		delete(groups, cmd.Name())
	}
	fmt.Fprintf(&page, "\n## Shared flags\n\nOf every command:\n\n```text\n%s```\n", root.PersistentFlags().FlagUsagesWrapped(width))
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		fmt.Fprintf(&page, "\nOf %s:\n\n```text\n%s```\n", name, groups[name].FlagUsagesWrapped(width))
	}
	checkGenerated(t, "commands.md", page.String())
}

func TestGeneratedLimits(t *testing.T) {
	positions := token.NewFileSet()
	source, err := parser.ParseFile(positions, sharedtest.Root(t, "internal", "limit", "limit.go"), nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	limits, err := new(types.Config).Check("limit", positions, []*ast.File{source}, nil)
	if err != nil {
		t.Fatal(err)
	}
	table := report.NewTable(report.Right("limit"), report.Left("on"))
	for node := range ast.Preorder(source) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			name := spec.Names[0].Name
			value, _ := constant.Int64Val(limits.Scope().Lookup(name).(*types.Const).Val())
			amount := plain.Number(value) + " " + strings.TrimSpace(spec.Comment.Text())
			if strings.HasSuffix(name, "Bytes") {
				amount = strings.Replace(bytesize.Size(value).String(), ".0", "", 1)
			} else if spec.Comment == nil {
				t.Errorf("the limit %s has no unit", name)
			}
			meaning := strings.Join(strings.Fields(spec.Doc.Text()), " ")
			table.Row(amount, strings.TrimSuffix(strings.TrimPrefix(meaning, name+" is "), "."))
		}
	}
	page := &strings.Builder{}
	page.WriteString("\n")
	writeMarkdown(t, page, table)
	checkGenerated(t, "limits.md", page.String())
}

func writeMarkdown(t *testing.T, w io.Writer, table *report.Table) {
	sharedtest.Must(t, report.Report{Page: func(p *report.Page) { p.Table(table) }}.Write(w, "markdown"))
}
