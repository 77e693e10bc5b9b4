// Package pages writes the HTML pages, all on one shell. A page opens from a file, asks
// for no network, and works by keyboard, at 480 px, and in light and dark.
//
// A page NAME is three files here: NAME.html, a template for its body; NAME.css; and
// NAME.js, which runs after shell.js and finds the page's data in `data`.
package pages

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

//go:embed *.html *.css *.js
var sources embed.FS

// write writes a page. Its template gets data, and so does its script, as JSON.
func write[Data any](w io.Writer, name, title string, data Data) error {
	page, err := template.ParseFS(sources, "shell.html")
	if err == nil {
		_, err = page.New("body").Parse(source(name + ".html"))
	}
	if err != nil {
		return err
	}
	style, script := source("shell.css")+source(name+".css"), source("shell.js")+source(name+".js")
	return page.Execute(w, struct {
		Title, Policy string
		Style         template.CSS
		Script        template.JS
		Data          Data
	}{
		// The browser itself then refuses any other script or style, and any request but for a picture beside the page.
		title, "default-src 'none'; img-src 'self' file: data: blob:; style-src " + hash(style) + "; script-src " + hash(script),
		template.CSS(style), template.JS(script), data,
	})
}

// source has the line ends that a browser gives a script before it checks its hash, whatever the checkout's are.
func source(file string) string {
	text, err := sources.ReadFile(file)
	if err != nil {
		panic("pages: " + err.Error())
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
