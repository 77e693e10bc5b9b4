package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime/trace"
)

// gameFiles is a set of made-up files.
type gameFiles struct {
	sides  map[string]int // of each square texture
	plists map[string]sheet
}

type sheet struct {
	texture string
	frames  []string // each is 16x16
}

func (g gameFiles) bytes(texture string) int64 { return int64(4 * g.sides[texture] * g.sides[texture]) }

// write returns the folder that holds them.
func (g gameFiles) write(t testing.TB) string {
	dir, pictures := t.TempDir(), map[int][]byte{}
	for name, side := range g.sides {
		if pictures[side] == nil {
			var picture bytes.Buffer
			sharedtest.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, side, side))))
			pictures[side] = picture.Bytes()
		}
		sharedtest.Must(t, os.WriteFile(filepath.Join(dir, name), pictures[side], 0o600))
	}
	for name, s := range g.plists {
		var text strings.Builder
		text.WriteString("<plist><dict><key>frames</key><dict>")
		for _, frame := range s.frames {
			fmt.Fprintf(&text, "<key>%s</key><dict><key>frame</key><string>{{0,0},{16,16}}</string>"+
				"<key>sourceSize</key><string>{16,16}</string></dict>", frame)
		}
		fmt.Fprintf(&text, "</dict><key>metadata</key><dict><key>format</key><integer>2</integer>"+
			"<key>textureFileName</key><string>%s</string></dict></dict></plist>", s.texture)
		sharedtest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text.String()), 0o600))
	}
	return dir
}

// event is a line of a trace.
type event struct {
	Frame   int64    `json:"frame"`
	Op      string   `json:"op"`
	Node    string   `json:"node,omitempty"`
	Parent  string   `json:"parent,omitempty"`
	Sprite  string   `json:"sprite,omitempty"`
	Sprites []string `json:"sprites,omitempty"`
	Plist   string   `json:"plist,omitempty"`
	Texture string   `json:"texture,omitempty"`
	Label   string   `json:"label,omitempty"`
	Delay   float64  `json:"delay,omitempty"`
	Loops   int      `json:"loops,omitempty"`
	Width   int      `json:"width,omitempty"`
	Height  int      `json:"height,omitempty"`
	Visible *bool    `json:"visible,omitempty"`
	Cleanup *bool    `json:"cleanup,omitempty"`
	Bytes   *int64   `json:"bytes,omitempty"`
}

func encode(events []event) string {
	var text strings.Builder
	for _, ev := range events {
		_ = json.NewEncoder(&text).Encode(ev)
	}
	return text.String()
}

func source(root, text string) trace.Source {
	return trace.Source{Path: "t.jsonl", Input: strings.NewReader(text), Paths: trace.Paths{Root: root}}
}

func replay(t sharedtest.TB, root, text string, options Options) *Result {
	t.Helper()
	result, err := Run(source(root, text), options)
	sharedtest.Must(t, err)
	return result
}
