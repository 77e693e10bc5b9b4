package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"run_2.png", "run_1.png", "ui/Button.png", "英雄.png"}
	for typed, want := range map[string]string{
		"run_1": "run_1.png", "rnu_2.png": "run_2.png", "run_3.png": "run_1.png",
		"button.png": "ui/Button.png", "英熊.png": "英雄.png", "background.png": "",
	} {
		if got, _ := Nearest(typed, slices.Values(known)); got != want {
			t.Errorf("for %q it suggests %q, want %q", typed, got, want)
		}
	}
}
