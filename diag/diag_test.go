package diag

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/atlas/atlas/internal/files"
)

func TestAnErrorKeepsItsPlaceFixAndCause(t *testing.T) {
	missing := Errorf("a.png", 0, "it is gone").WithFix("put it back").WithOption("search-path").Because(fs.ErrNotExist)
	for want, d := range map[string]Diagnostic{
		"a.png: it is gone; put it back":             From(missing),
		"a.png:3: it is gone; put it back":           At("a.png", 3, missing),
		"a.plist:3: a.png: it is gone; put it back":  At("a.plist", 3, missing),
		"loading: a.png: it is gone; put it back":    From(fmt.Errorf("loading: %w", missing)),
		"a.png: no such file or folder; put it back": From(&files.Error{Path: "a.png", Err: fs.ErrNotExist, Fix: "put it back"}).WithOption("search-path"),
	} {
		if d.Error() != want || d.Option != "search-path" || !errors.Is(d, fs.ErrNotExist) {
			t.Errorf("got %q (%#v), want %q", d.Error(), d, want)
		}
	}
}

func TestJSONErrorsNameNoGoType(t *testing.T) {
	for text, want := range map[string]string{
		"[]":                 "a.json:1: the file must be an object, in { }",
		"{\n\"size\": \"\"}": "a.json:2: size must be a whole number",
		"{\n\n,}":            "a.json:3: this is not JSON: invalid character ',' looking for beginning of object key string",
	} {
		var into struct {
			Size int `json:"size"`
		}
		if got := At("a.json", 0, FromJSON(json.Unmarshal([]byte(text), &into), []byte(text), "the file")).Error(); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
