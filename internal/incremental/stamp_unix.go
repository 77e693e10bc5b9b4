//go:build unix

package incremental

import (
	"time"

	"golang.org/x/sys/unix"
)

// stampOf includes the time of the last change of status, which no copy or unpacking can set back.
func stampOf(path string) (stamp uint64, touched time.Time, err error) {
	var stat unix.Stat_t
	err = unix.Stat(path, &stat)
	return mix(stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), int64(stat.Ino)), time.Unix(stat.Ctim.Unix()), err
}
