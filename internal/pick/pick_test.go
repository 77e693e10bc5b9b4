package pick

import (
	"slices"
	"strings"
	"testing"
)

func TestMatchAll(t *testing.T) {
	names := From(slices.Values([]string{"run_10.png", "run_2.png", "run_1.png", "ui/ok.png", "odd[1].png", "odd1.png", "跑_2.png", "跑_11.png"}))
	for patterns, want := range map[string]string{
		"run_*":             "run_1.png run_2.png run_10.png",
		"跑*":                "跑_2.png 跑_11.png",
		"run_2.png run_?.*": "run_2.png run_1.png run_2.png",
		"*ok*":              "ui/ok.png",
		`ui\ok.png`:         "ui/ok.png",
		"odd[1].png":        "odd[1].png",
		"run_{10,1}.png":    "run_1.png run_10.png",
		"ui/ok.pgn":         `no frame is named "ui/ok.pgn"; did you mean "ui/ok.png"?`,
		"swimming*":         `no frame matches "swimming*"; names here look like "odd1.png"`,
	} {
		matched, err := names.MatchAll(strings.Fields(patterns))
		got := strings.Join(matched, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", patterns, got, want)
		}
	}
}
