package main

import (
	"testing"

	"github.com/atlas/atlas/cmd/atlas/internal/picture"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
	"github.com/atlas/atlas/runtime/software"
)

// TestGeneratedBlurPicture keeps the picture of docs/blur.md true, or redraws it under -update.
func TestGeneratedBlurPicture(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := scene.ReadFile(sharedtest.Root(t, "testdata", "blur", "scene.json"))
	must(err)
	panel := func(caption string, blur runtime.Blur) picture.Panel {
		for _, node := range s.Nodes {
			node.Blur = &blur
		}
		canvas := software.New()
		engine := runtime.New(runtime.Config{Backend: canvas})
		_, err := s.Build(engine)
		must(err)
		_, err = engine.Step(s.Target())
		must(err)
		frame, err := canvas.Picture()
		must(err)
		return picture.Panel{Caption: caption, Image: picture.Straight(frame)}
	}
	drawn := picture.SideBySide(
		panel("no blur", runtime.Blur{}),
		panel("the engine's: --blur 10 --blur-samples 7", runtime.Blur{Radius: 10, Samples: 7}),
		panel("clean: --blur 10", runtime.Blur{Radius: 10}))

	checkGeneratedPicture(t, "blur.png", drawn)
}
