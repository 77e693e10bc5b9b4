package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/atlas/atlas/internal/sharedtest"
)

type collectorEvent struct {
	Frame, Bytes, LastUsed, Line int64
	Texture, Sprite, Reason      string
	Plists                       []string
}

type collectorOutcome struct {
	Evictions []collectorEvent
	Reloads   []struct {
		Frame, Line int64
		Texture     string
	}
	Misses                []collectorEvent
	PeakBytes, FinalBytes int64
}

// The cases' results come from another implementation of the collector's rules.
func TestCollectorCases(t *testing.T) {
	cases, _ := filepath.Glob(sharedtest.Path(t, "gc-cases", "*.expected.json"))
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range cases {
		name := strings.TrimSuffix(path, ".expected.json")
		t.Run(filepath.Base(name), func(t *testing.T) {
			var want struct {
				Flags []string
				Exit  int
				collectorOutcome
			}
			data, err := os.ReadFile(path)
			if err == nil {
				err = json.Unmarshal(data, &want)
			}
			if err != nil {
				t.Fatal(err)
			}
			var stdout, stderr bytes.Buffer
			args := append([]string{"gc-report", name + ".jsonl", "--json", "--root", sharedtest.Path(t)}, want.Flags...)
			if code := run(args, nil, &stdout, &stderr); code != want.Exit {
				t.Errorf("exit code %d, want %d: %s", code, want.Exit, &stderr)
			}
			var got collectorOutcome
			if err := json.Unmarshal(stdout.Bytes(), &got); err != nil {
				t.Fatal(err)
			}
			withinAFrame := cmpopts.SortSlices(func(a, b collectorEvent) bool {
				return a.Frame < b.Frame || a.Frame == b.Frame && a.Texture < b.Texture
			})
			if diff := cmp.Diff(want.collectorOutcome, got, withinAFrame); diff != "" {
				t.Error(diff)
			}
		})
	}
}
