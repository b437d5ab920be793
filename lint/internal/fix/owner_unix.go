//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters where root fixes a user's checkout, as in a container. Others may not give a file away, and need not.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, known := like.Sys().(*syscall.Stat_t); known {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
