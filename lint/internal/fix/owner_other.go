//go:build !unix

package fix

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
