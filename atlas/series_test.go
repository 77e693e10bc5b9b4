package atlas_test

import (
	"testing"

	"github.com/atlas/atlas/atlas"
)

func TestSeries(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"run_1.png", "run_02.png"}: true, {"a1_1.png", "a1_2.png"}: true, {"a1@2x.png", "a2@2x.png"}: true, {"1", "22"}: true,
		{"a1_1.png", "a2_1.png"}: false, {"a1_l.png", "a1_r.png"}: false, {"a@2x.png", "a@3x.png"}: false, {"a.png", "a.png"}: false, {"a.9.png", "a.8.png"}: false,
	} {
		if series := atlas.Series(pair[0]); (series != "" && series == atlas.Series(pair[1])) != want {
			t.Errorf("%q: one series is %v", pair, !want)
		}
	}
}
