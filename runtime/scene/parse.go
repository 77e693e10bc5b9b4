package scene

import (
	"encoding/json"
	"image"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/runtime"
)

// ReadFile reads the scene at path. See [Parse].
func ReadFile(path string) (*Scene, error) {
	data, err := files.Read(path, limit.DocumentBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a scene that was stored at path, whose folder the paths in it
// are relative to. It opens no file. An error is a [diag.Diagnostic].
func Parse(path string, data []byte) (*Scene, error) {
	text := files.Text(data)
	if offset, err := checkSize(text); err != nil {
		return nil, diag.At(path, plain.LineAt(text, offset), err)
	}
	w, err := newWalker(path, text)
	if err != nil {
		return nil, err
	}
	p := parser{walker: w, props: map[string]int{}}
	p.nodeKeys = []string{"name", "frame", "image", "earlier", "nineSlice", "animate", "repeat", "children"}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[runtime.Props]()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		p.nodeKeys, p.props[key] = append(p.nodeKeys, key), field.Index[0]
	}
	s, err := p.scene()
	if err != nil {
		// A newer version explains whatever else is wrong, wherever it stands.
		return nil, newerOr(err, w)
	}
	return s, nil
}

type parser struct {
	*walker
	nodeKeys []string
	props    map[string]int // the fields of runtime.Props, by key
	nodes    int            // so far, with repeats expanded
}

func checkVersion(version int) error {
	if version < 1 || version > newestVersion {
		return diag.Errorf("", 0, "this program reads version %d of the scene format, not %d", newestVersion, version).WithFix("update it")
	}
	return nil
}

func newerOr(err error, w *walker) error {
	var head struct{ Version int }
	if json.Unmarshal(w.text, &head) == nil && head.Version > newestVersion {
		return diag.At(w.path, 0, checkVersion(head.Version))
	}
	return err
}

func (p *parser) scene() (*Scene, error) {
	s := &Scene{Path: p.path}
	_, line := p.peek()
	err := p.object("a scene", []string{"version", "size", "background", "plists", "nodes"}, func(key string) (err error) {
		switch key {
		case "version":
			var version int
			return p.value(key, &version, func() error { return checkVersion(version) })
		case "size":
			var size runtime.Vec
			return p.value(key, &size, func() (err error) {
				s.Size, err = pixels(size)
				return err
			})
		case "background":
			var text string
			return p.value(key, &text, func() (err error) {
				s.Background, err = ParseColor(text)
				return err
			})
		case "plists":
			return p.list(key, func(line int) error {
				path, err := p.file(key)
				s.Plists = append(s.Plists, Plist{Path: path, Line: line})
				return err
			})
		default:
			s.Nodes, err = p.siblings(key, 1)
			return err
		}
	})
	if err == nil && s.Size == (image.Point{}) {
		err = p.errorf(line, "the scene has no size").WithFix(`add one, like "size": [480, 320]`)
	}
	return s, err
}

func pixels(size runtime.Vec) (image.Point, error) {
	for _, side := range size {
		if side < 1 || side > limit.ImageSide || side != float32(int(side)) {
			return image.Point{}, diag.Errorf("", 0, "%v is not a side of a picture", side).
				WithFix("use a whole number from 1 to %d", limit.ImageSide)
		}
	}
	return image.Pt(int(size[0]), int(size[1])), nil
}

func (p *parser) file(key string) (path string, err error) {
	err = p.value(key, &path, func() error {
		if path == "" {
			return diag.Errorf("", 0, "the path is empty").WithFix("name a file")
		}
		if strings.ContainsAny(path, "\b\f\n\r\t") {
			return diag.Errorf("", 0, "JSON reads the backslash in %.80q as an escape", path).WithFix("write paths with forward slashes")
		}
		return nil
	})
	path = filepath.FromSlash(files.FromWindows(path))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(p.path), path)
	}
	return files.Slash(path), err
}

func (p *parser) siblings(key string, depth int) (nodes []*Node, err error) {
	err = p.list(key, func(line int) error {
		if depth > limit.SceneDepth {
			return diag.At(p.path, line, errTooDeep)
		}
		n, before := &Node{Line: line}, p.nodes
		nodes = append(nodes, n)
		if err := p.object("a node", p.nodeKeys, func(key string) error { return p.nodeMember(n, key, depth) }); err != nil {
			return err
		}
		if n.Image != "" && n.Frame != "" {
			return p.errorf(line, `a node has both "frame" and "image"`).WithFix("keep one")
		}
		if n.NineSlice != nil && (n.Animation != nil || n.Earlier != nil) {
			return p.errorf(line, "a nine-slice has one picture").WithFix(`leave out "animate" and "earlier"`)
		}
		copies := 1
		if n.Repeat != nil {
			copies = max(n.Repeat.Count, 1) // what is read costs memory, even if it is never built
		}
		total := int64(before) + int64(copies)*int64(p.nodes-before+1+len(n.Earlier))
		if total > limit.SceneNodes {
			return diag.At(p.path, line, errTooMany)
		}
		p.nodes = int(total)
		return nil
	})
	return nodes, err
}

func (p *parser) nodeMember(n *Node, key string, depth int) (err error) {
	switch key {
	case "name":
		return p.value(key, &n.Name, nil)
	case "frame":
		return p.value(key, &n.Frame, nil)
	case "image":
		n.Image, err = p.file(key)
	case "earlier":
		n.Earlier, err = p.pictures(key)
	case "nineSlice":
		n.NineSlice, err = p.nineSlice()
	case "animate":
		n.Animation, err = p.animation()
	case "repeat":
		n.Repeat, err = p.repeat()
	case "blur":
		n.Blur, err = p.blur()
	case "children":
		n.Children, err = p.siblings(key, depth+1)
	default:
		field := reflect.ValueOf(&n.Props).Elem().Field(p.props[key])
		return p.value(key, field.Addr().Interface(), n.Check)
	}
	return err
}

func (p *parser) count(key string, target *int, least, most int) error {
	return p.value(key, target, func() error {
		if *target < least || *target > most {
			return diag.Errorf("", 0, "%d is out of range", *target).WithFix("use %d to %s", least, plain.Number(most))
		}
		return nil
	})
}

func (p *parser) pictures(key string) (pictures []Picture, err error) {
	err = p.list(key, func(line int) error {
		var picture Picture
		err := p.object("a picture", []string{"frame", "image"}, func(key string) (err error) {
			if picture != (Picture{}) {
				return p.errorf(line, `a picture has both "frame" and "image"`).WithFix("keep one")
			}
			if key == "frame" {
				return p.value(key, &picture.Frame, nil)
			}
			picture.Image, err = p.file(key)
			return err
		})
		pictures = append(pictures, picture)
		return err
	})
	return pictures, err
}

func (p *parser) nineSlice() (*runtime.NineSlice, error) {
	s := new(runtime.NineSlice)
	_, line := p.peek()
	err := p.object(`"nineSlice"`, []string{"size", "capInsets"}, func(key string) error {
		if key == "size" {
			return p.value(key, &s.Size, nil)
		}
		var r []float32
		return p.value(key, &r, func() error {
			if len(r) != 4 {
				return diag.Errorf("", 0, "it has %s", plain.Count(len(r), "number")).WithFix("give x, y, width and height")
			}
			s.CapInsets = plistfmt.Rect{X: r[0], Y: r[1], W: r[2], H: r[3]}
			return nil
		})
	})
	if err == nil && min(s.Size[0], s.Size[1]) <= 0 {
		err = p.errorf(line, `"nineSlice" needs a size above zero`).WithFix(`give one, like "size": [200, 80]`)
	}
	return s, err
}

func (p *parser) repeat() (*Repeat, error) {
	r := &Repeat{Count: 1}
	return r, p.object(`"repeat"`, []string{"count", "columns", "step"}, func(key string) error {
		switch key {
		case "count":
			return p.count(key, &r.Count, 0, limit.SceneNodes)
		case "columns":
			return p.count(key, &r.Columns, 1, limit.SceneNodes)
		default:
			return p.value(key, &r.Step, nil)
		}
	})
}

func (p *parser) blur() (*runtime.Blur, error) {
	blur := new(runtime.Blur)
	props := runtime.Props{Blur: blur}
	return blur, p.object(`"blur"`, []string{"radius", "samples"}, func(key string) error {
		if key == "radius" {
			return p.value(key, &blur.Radius, func() error {
				blur.Radius = max(blur.Radius, 0)
				return props.Check()
			})
		}
		return p.value(key, &blur.Samples, func() error {
			blur.Samples = max(blur.Samples, 1) // any count chooses the engine's shader, which is off below 2
			return props.Check()
		})
	})
}

func (p *parser) animation() (*Animation, error) {
	a := &Animation{Delay: DefaultDelay}
	_, line := p.peek()
	err := p.object(`"animate"`, []string{"frames", "delay", "loops"}, func(key string) error {
		switch key {
		case "delay":
			return p.value(key, &a.Delay, func() error { return checkDelay(a.Delay) })
		case "loops":
			return p.count(key, &a.Loops, 0, limit.AnimationSteps)
		}
		name := func(int) error {
			a.Frames = append(a.Frames, "")
			return p.value(key, &a.Frames[len(a.Frames)-1], nil)
		}
		if first, line := p.peek(); first == '"' {
			return name(line)
		}
		return p.list(key, name)
	})
	if err == nil && len(a.Frames) == 0 {
		err = p.errorf(line, `"animate" has no frames`).WithFix(`add some, like "frames": "run_*.png"`)
	}
	return a, err
}

func checkDelay(seconds float64) error {
	if seconds < MinDelay || seconds > MaxDelay {
		return diag.Errorf("", 0, "a frame cannot last %v seconds", seconds).
			WithFix("use %v to %v, such as %v", MinDelay, MaxDelay, DefaultDelay)
	}
	return nil
}
