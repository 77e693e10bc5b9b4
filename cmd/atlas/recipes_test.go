package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/atlas/atlas/internal/sharedtest"
)

// recipe returns the first code block under a heading of docs/ci.md.
func recipe(t *testing.T, heading string) []byte {
	t.Helper()
	page, err := os.ReadFile(sharedtest.Root(t, "docs", "ci.md"))
	sharedtest.Must(t, err)
	block := regexp.MustCompile("(?ms)^#+ " + heading + "$.*?^```\\w+\n(.*?)^```").FindSubmatch(page)
	if block == nil {
		t.Fatalf("docs/ci.md has no recipe under %q", heading)
	}
	return block[1]
}

// A checkout is a git repository whose first commit holds the demo's resources and the manual's config.
type checkout struct {
	t   *testing.T
	dir string
}

func newCheckout(t *testing.T) checkout {
	sharedtest.Tool(t, "git")
	sharedtest.Tool(t, "bash")
	g := checkout{t, t.TempDir()}
	sharedtest.Must(t, os.CopyFS(filepath.Join(g.dir, "res"), os.DirFS(sharedtest.Root(t, "testdata", "demo", "res"))))
	sharedtest.Must(t, os.WriteFile(filepath.Join(g.dir, "atlas.toml"), recipe(t, "Check a game in CI"), 0o666))
	g.expect(true, "", "git init -q && git config user.name A && git config user.email a@example.com && git add . && git commit -qm first")
	return g
}

// expect runs steps as a CI job does, up to the first that fails, and checks the outcome and the log with the summary.
func (g checkout) expect(passes bool, says string, steps ...string) {
	g.t.Helper()
	temp := g.t.TempDir()
	summary := filepath.Join(temp, "summary")
	cmd := exec.Command("bash", "-ec", strings.Join(steps, "\n"))
	cmd.Dir = g.dir
	cmd.Env = append(os.Environ(), "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+summary, "GIT_CONFIG_GLOBAL="+os.DevNull)
	log, err := cmd.CombinedOutput()
	written, _ := os.ReadFile(summary) // not every job writes one
	if said := string(log) + string(written); (err == nil) != passes || !strings.Contains(said, says) {
		g.t.Fatalf("%q\nended with %v; want passing %v, and %q in\n%s", steps, err, passes, says, said)
	}
}

// withoutInstall drops the step that builds atlas, since the tests' own is on the PATH.
func withoutInstall(steps []string) []string {
	return slices.DeleteFunc(steps, func(step string) bool { return strings.HasPrefix(step, "go -C tools/atlas install") })
}

func TestGitHubRecipe(t *testing.T) {
	t.Parallel()
	text := recipe(t, "GitHub Actions")
	var workflow struct {
		Jobs struct {
			Check struct{ Steps []struct{ Run string } }
		}
	}
	sharedtest.Must(t, yaml.Unmarshal(text, &workflow))
	var job []string
	for _, step := range workflow.Jobs.Check.Steps {
		job = append(job, step.Run)
	}
	job = withoutInstall(job)

	g := newCheckout(t)
	g.expect(true, "", "perl -pi -e s/heart.png/life.png/ res/hero.plist && git commit -qam rename")
	g.expect(true, "was heart.png", job...)
	g.expect(true, "", "for n in 1 2 3; do cp res/boss.pvr.ccz res/$n.pvr.ccz; done && git add . && git commit -qm grow")
	g.expect(false, "+6.0 MiB", job...)
	g.expect(true, "", "git rm -q res/hero.png && git commit -qm lose")
	g.expect(false, "::error file=res/hero.plist", job...)
	g.expect(true, "", "git revert --no-edit HEAD")
	g.expect(true, "Within the budget", job...)

	// A change of settings is not growth, and hides none.
	g.expect(true, "", `echo 'default-format = "RGBA4444"' >> atlas.toml && git commit -qam narrow`)
	g.expect(true, "No change from the baseline", job...)

	lint := exec.Command(sharedtest.Tool(t, "actionlint"), "-")
	lint.Stdin = strings.NewReader(string(text))
	if said, err := lint.CombinedOutput(); err != nil {
		t.Errorf("actionlint: %v\n%s", err, said)
	}
}

func TestGitLabRecipe(t *testing.T) {
	t.Parallel()
	var pipeline struct{ Atlases struct{ Script []string } }
	sharedtest.Must(t, yaml.Unmarshal(recipe(t, "GitLab"), &pipeline))
	job := withoutInstall(pipeline.Atlases.Script)

	g := newCheckout(t)
	g.expect(true, "4.9 MiB in 5 textures", job...)
	g.expect(true, "", "rm res/hero.png")
	g.expect(false, "[texture-missing]", job...)
	g.expect(true, "<failure", "cat atlas.xml")
}

func TestHookRecipe(t *testing.T) {
	t.Parallel()
	g := newCheckout(t)
	sharedtest.Must(t, os.WriteFile(filepath.Join(g.dir, ".git", "hook"), recipe(t, "A pre-commit hook"), 0o666))
	g.expect(true, "", "mkdir -p .git/hooks && install .git/hook .git/hooks/pre-commit && touch notes && git add notes && git commit -qm notes")
	g.expect(true, "", "mv res/hero.png res/rabbit.png && perl -pi -e s/hero.png/rabbit.png/ res/hero.plist")
	g.expect(false, "[texture-missing]", "git commit -qam 'without the texture'")
	g.expect(true, "No findings", "git add res && git commit -qm 'with it'")
}
