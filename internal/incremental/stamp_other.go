//go:build !unix

package incremental

import (
	"os"
	"time"
)

func stampOf(path string) (stamp uint64, touched time.Time, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, touched, err
	}
	return mix(info.Size(), info.ModTime().UnixNano()), info.ModTime(), nil
}
