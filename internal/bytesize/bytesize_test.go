package bytesize

import "testing"

func TestParse(t *testing.T) {
	for _, text := range []string{"64MiB", "64mb", "64 M", " 67108864 ", "65536k", "0.0625GB", "67108864B"} {
		if got, err := Parse(text); got != 64<<20 || err != nil {
			t.Errorf("%q is %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "MiB", "-1M", "1,5M", "1e3", "64 megs", "99999999999T"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q is taken as %d", text, got)
		}
	}
}

func TestString(t *testing.T) {
	for size, want := range map[Size]string{0: "0 B", 1023: "1023 B", 1536: "1.5 KiB", 1<<20 - 1: "1.0 MiB", -3 << 30: "-3072.0 MiB"} {
		if got := size.String(); got != want {
			t.Errorf("%d is %q, want %q", size, got, want)
		}
	}
}
