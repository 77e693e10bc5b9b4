package memory

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/atlas/atlas/internal/bytesize"
)

// Allowance is how much a total may grow, and a flag value. The zero value allows any growth.
type Allowance struct {
	text    string
	bytes   bytesize.Size
	percent float64
}

// Set reads a size or a percentage.
func (a *Allowance) Set(text string) (err error) {
	*a = Allowance{text: text}
	if number, ok := strings.CutSuffix(strings.TrimSpace(text), "%"); ok {
		a.percent, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
	} else {
		err = a.bytes.Set(text)
	}
	if sane := a.percent >= 0 && a.percent <= 1e6; err != nil || !sane {
		return fmt.Errorf("%q is neither a size nor a percentage; write it like 512KiB, 5%% or 0", text)
	}
	return nil
}

func (a *Allowance) String() string { return a.text }

// Type names the flag's value in the help.
func (*Allowance) Type() string { return "amount" }

func (a *Allowance) limited() bool { return a.text != "" }

// over is the growth allowed from a total, or nil for any.
func (a *Allowance) over(total int64) *int64 {
	if !a.limited() {
		return nil
	}
	return new(int64(a.bytes) + int64(float64(total)*a.percent/100))
}
