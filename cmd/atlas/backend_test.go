package main

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime/gl"
)

// BenchmarkSoftwareBackend runs atlas preview on every recorded scene. Its
// baseline is the same commands with GL.
func BenchmarkSoftwareBackend(b *testing.B) {
	if !gl.Built {
		b.Skip("the baseline needs GL, which is not built in")
	}
	scenes, err := filepath.Glob(sharedtest.Path(b, "engine", "scenes", "*.json"))
	if err != nil {
		b.Fatal(err)
	}
	output := filepath.Join(b.TempDir(), "out.png")
	preview := func(scene, backend string) time.Duration {
		start := time.Now()
		if out, err := exec.Command("atlas", "preview", scene, "--backend", backend, "-o", output).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		return time.Since(start)
	}
	for _, scene := range scenes {
		preview(scene, "gl") // fills the driver's shader cache
	}
	var software, baseline time.Duration
	for b.Loop() {
		for _, scene := range scenes {
			software, baseline = software+preview(scene, "software"), baseline+preview(scene, "gl")
		}
	}
	b.ReportMetric(float64(software)/float64(b.N), "ns/op")
	b.ReportMetric(float64(software)/float64(baseline), "x-gl")
}
