package display

// #include <pthread.h>
import "C"

// onMainThread is asked first because Cocoa aborts the process on any other.
func onMainThread() bool { return C.pthread_main_np() != 0 }
