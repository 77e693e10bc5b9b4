//go:build cgo && (windows || (linux && window))

package display

func onMainThread() bool { return true }
