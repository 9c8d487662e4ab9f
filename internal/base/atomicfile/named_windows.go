package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
)

type named struct {
	*os.File
	target string
}

func newNamed(target string) (pending, error) {
	f, err := os.CreateTemp(filepath.Dir(target), ".*.tmp")
	return named{f, target}, err
}

func (f named) CloseAtomicallyReplace() error {
	if err := cmp.Or(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), f.target)
}

func (f named) Cleanup() error { return cmp.Or(f.Close(), os.Remove(f.Name())) }
