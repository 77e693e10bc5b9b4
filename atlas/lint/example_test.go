package lint_test

import (
	"fmt"

	"github.com/atlas/atlas/atlas/lint"
)

func ExampleChecker() {
	var checker lint.Checker
	for _, f := range checker.Check([]string{"../../testdata/broken/res/hero.plist"}).Findings {
		fmt.Println(f.Severity, f.Rule, f.Frame)
	}
	// Output:
	// error missing-key run_1.png
	// error frame-outside sparkle.png
}
