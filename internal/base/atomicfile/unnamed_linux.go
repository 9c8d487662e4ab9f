//go:build !android

package atomicfile

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// unnamed is a file in no folder, which the kernel frees however the process ends.
type unnamed struct {
	*os.File
	// handle is its path under /proc, by which it is linked.
	handle, target string
}

func newPending(target string) (pending, error) {
	file, err := os.OpenFile(filepath.Dir(target), os.O_WRONLY|unix.O_TMPFILE, 0o666)
	if err != nil { // NFS and FAT have no such files
		return newNamed(target)
	}
	f := unnamed{file, fmt.Sprint("/proc/self/fd/", file.Fd()), target}
	if _, err := os.Stat(f.handle); err != nil {
		_ = f.Close()
		return newNamed(target)
	}
	return f, nil
}

func (f unnamed) Cleanup() error { return f.Close() }

func (f unnamed) CloseAtomicallyReplace() error {
	if old, err := os.Stat(f.target); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if err := f.Sync(); err != nil {
		return err
	}
	err := f.link(f.target)
	if errors.Is(err, fs.ErrExist) {
		err = f.replace()
	}
	return cmp.Or(err, f.Close())
}

func (f unnamed) link(path string) error {
	return os.NewSyscallError("link", unix.Linkat(unix.AT_FDCWD, f.handle, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW))
}

// replace links the file under a second name and renames that, since a link replaces nothing. All
// writers of a target use the same second name. What is found there is a whole file, of a writer
// that is between the two calls or was killed there, and whoever finds it renames it.
func (f unnamed) replace() error {
	for second := secondName(f.target); ; {
		linkErr := f.link(second)
		if linkErr != nil && !errors.Is(linkErr, fs.ErrExist) {
			return linkErr
		}
		// Not os.Rename, whose Lstat would lengthen the time in which a kill leaves the name behind.
		if err := unix.Rename(second, f.target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(second)
			return os.NewSyscallError("rename", err)
		}
		if linkErr == nil {
			return nil
		}
	}
}

// secondName has a fixed length, since the target's name may be as long as a name can be.
func secondName(target string) string {
	folder, name := filepath.Split(target)
	return fmt.Sprintf("%s.%.8x.tmp", folder, sha256.Sum256([]byte(name)))
}
