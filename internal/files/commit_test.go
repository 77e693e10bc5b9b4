//go:build unix

package files

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

var (
	before = map[string]string{"art/page": "art/page", "res/plist": "res/plist", "res/stale": "res/stale"}
	after  = map[string]string{"art/page": "new", "art/twin": "new", "res/plist": "new"}
)

// newBatch enters a tree that holds before, and drafts after.
func newBatch(t *testing.T) *Batch {
	enter(t, "art/page", "res/plist", "res/stale")
	batch := &Batch{}
	for _, name := range []string{"art/page", "art/twin", "res/plist"} {
		sharedtest.Value(batch.Add(name, Bytes([]byte("new"))))
	}
	batch.Remove("res/stale")
	return batch
}

// contents leaves out drafts if asked to: those of a process that still runs are not removed.
func contents(t *testing.T, root string, withDrafts bool) map[string]string {
	found := map[string]string{}
	sharedtest.Must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (withDrafts || !strings.HasSuffix(path, ".tmp")) {
			found[path] = string(sharedtest.Value(os.ReadFile(filepath.Join(root, path))))
		}
		return err
	}))
	return found
}

func interceptRenames(t *testing.T, intercept func(from, to string) error) {
	rename = intercept
	t.Cleanup(func() { rename = os.Rename })
}

func TestAFailedRenameChangesNothing(t *testing.T) {
	for failing := range 3 {
		batch, calls := newBatch(t), 0
		interceptRenames(t, func(from, to string) error {
			if strings.HasSuffix(from, ".tmp") {
				if calls++; calls == failing+1 {
					return &os.LinkError{Err: fs.ErrPermission}
				}
			}
			return os.Rename(from, to)
		})
		err := batch.Commit()
		batch.Discard()
		if got := contents(t, ".", true); err == nil || !maps.Equal(got, before) {
			t.Errorf("rename %d failed with %v, and left %q", failing, err, got)
		}
	}
}

// crashes commits, and returns copies of the tree as a kill before and after each rename would leave it.
func crashes(t *testing.T) (trees []string) {
	batch := newBatch(t)
	snapshot := func() {
		trees = append(trees, t.TempDir())
		sharedtest.Must(t, os.CopyFS(trees[len(trees)-1], os.DirFS(".")))
	}
	interceptRenames(t, func(from, to string) error {
		snapshot()
		defer snapshot()
		return os.Rename(from, to)
	})
	sharedtest.Must(t, batch.Commit())
	rename = os.Rename
	if got := contents(t, ".", true); !maps.Equal(got, after) || len(trees) < 6 {
		t.Fatalf("the commit passed %d moments, and left %q", len(trees), got)
	}
	return trees
}

func TestAKilledCommitIsMendedFromAnyOfItsFolders(t *testing.T) {
	for _, from := range []string{"art", "res"} {
		trees := crashes(t)
		for i, tree := range trees {
			want := before
			if i == len(trees)-1 {
				want = after
			}
			sharedtest.Value(Mend(filepath.Join(tree, from)))
			if got := contents(t, tree, false); !maps.Equal(got, want) {
				t.Errorf("killed at moment %d and mended from %s: %q", i, from, got)
			}
		}
	}
}

func TestMendingSparesALaterExport(t *testing.T) {
	trees := crashes(t)
	tree := trees[len(trees)-2]
	for _, name := range []string{"art/page", "res/plist"} {
		sharedtest.Must(t, os.WriteFile(filepath.Join(tree, name), []byte("exported"), 0o666))
	}
	sharedtest.Value(Mend(filepath.Join(tree, "res")))
	if got, want := contents(t, tree, false), (map[string]string{"art/page": "exported", "res/plist": "exported", "res/stale": "res/stale"}); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAJournalReachesNoOtherFolder(t *testing.T) {
	enter(t, "res/last", "secret")
	forged := fmt.Sprintf(`{"version":1,"last":"last","next":"..","entries":[{"name":"../secret","sum":%d}]}`, sharedtest.Value(sumOf("secret")))
	sharedtest.Must(t, os.WriteFile("res/"+journalName, []byte(forged), 0o666))
	sharedtest.Value(Mend("res"))
	if got := contents(t, ".", true); len(got) != 2 || got["secret"] == "" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheDraftsOfEndedProcessesAreRemoved(t *testing.T) {
	mine := fmt.Sprintf(".atlas-%d-A.tmp", os.Getpid())
	enter(t, mine, ".atlas-2147483646-A.tmp")
	sharedtest.Value(Mend("."))
	expectFolder(t, mine+"="+mine)
}

func TestAnInputThatChangedIsNotReplaced(t *testing.T) {
	for name, change := range map[string]func() error{
		"art/page":  func() error { return os.WriteFile("art/page", []byte("exported anew"), 0o666) },
		"art/twin":  func() error { return os.WriteFile("art/twin", nil, 0o666) },
		"res/plist": func() error { return os.Remove("res/plist") },
	} {
		batch := newBatch(t)
		batch.Require(VersionOf(name))
		sharedtest.Must(t, change())
		want := contents(t, ".", false)
		if err := batch.Commit(); !errors.Is(err, ErrChanged) || !maps.Equal(contents(t, ".", false), want) {
			t.Errorf("%s: got %v and %q", name, err, contents(t, ".", false))
		}
		batch.Discard()
	}
}

func TestCommitsAtOnceDoNotMix(t *testing.T) {
	enter(t, "art/page", "res/plist")
	for range 10 {
		var runs sync.WaitGroup
		for run := range 4 {
			runs.Go(func() {
				var batch Batch
				for _, name := range []string{"art/page", "res/plist"} {
					sharedtest.Value(batch.Add(name, Bytes(fmt.Append(nil, run))))
				}
				if err := batch.Commit(); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
		if got := contents(t, ".", true); len(got) != 2 || got["art/page"] != got["res/plist"] {
			t.Fatalf("got %q", got)
		}
	}
}
