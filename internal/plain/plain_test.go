package plain

import "testing"

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Text("英雄 a\\b"), `英雄 a\b`},
		{Text("a\x1b[2J\n\u202e\xff"), `a\x1b[2J\n\u202e\xff`},
		{Number(-123456), "-123,456"},
		{Number(1234567), "1,234,567"},
		{Count(1, "atlas"), "1 atlas"},
		{Count(0, "atlas"), "0 atlases"},
		{Count(2, "copy"), "2 copies"},
		{Count(1200, "key"), "1,200 keys"},
		{List([]string{"a"}, "or"), "a"},
		{List([]string{"a", "b", "c"}, "or"), "a, b or c"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
