// Package timeline writes a replay as one HTML page that needs no other file.
package timeline

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"html/template"
	"io"

	"github.com/atlas/atlas/runtime/replay"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Write writes the page. Its size is bounded however long the replay was: see thin.go.
func Write(w io.Writer, t *replay.Timeline) error {
	page, err := template.New("page").Parse(markup)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Policy string
		Style  template.CSS
		Script template.JS
		Data   data
	}{
		// The browser itself then refuses any other script, and any request.
		Policy: "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script),
		Style:  template.CSS(style),
		Script: template.JS(script),
		Data:   newData(t),
	})
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
