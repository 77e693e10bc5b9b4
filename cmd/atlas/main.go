// Atlas reads, checks, prices, previews and packs cocos2d-x sprite atlases.
// Run "atlas help" for its commands.
package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/atlas/atlas/internal/files"
)

func main() {
	// These pages are never touched, but count as live. That spares a short run a dozen collections.
	heapFloor := make([]byte, 16<<20)
	go exitOnSignal()

	code := run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(heapFloor)
	os.Exit(code)
}

// exitOnSignal leaves no half-written file behind, and exits with the shell's code for the signal.
func exitOnSignal() {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	received := <-signals
	files.Abandon()
	os.Exit(128 + int(received.(syscall.Signal)))
}
