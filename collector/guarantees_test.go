package collector

import (
	"strings"
	"testing"

	"github.com/atlas/atlas/tools/standin"
)

func TestGuarantees(t *testing.T) {
	t.Parallel()
	assets := standin.DemoAssets(t)
	runAll := func(t *testing.T, program standin.Program) {
		names, _ := program.Run(t, assets)
		if names == "" {
			t.Fatal("there are no tests")
		}
		for name := range strings.FieldsSeq(names) {
			t.Run(name, func(t *testing.T) {
				if _, log := program.Run(t, assets, name); log != "" {
					t.Error(log)
				}
			})
		}
	}
	t.Run("cpp", func(t *testing.T) { runAll(t, standin.Compile(t, "testdata/guarantees.cpp")) })
	standin.EachLua(t, func(t *testing.T, lua standin.Program) { runAll(t, append(lua, "testdata/guarantees.lua")) })
}
