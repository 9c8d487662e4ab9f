// Package atomicfile replaces a file whole or not at all, and keeps its mode and the symbolic links
// that lead to it. Devices, pipes and open descriptors cannot be replaced, and are written in place.
//
// renameio does the replacing, except in two places that it does not cover. It does not build for
// Windows. And its temporary file has a name, which outlasts a killed process: on Linux ours has none.
package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write has path hold either its old content or the whole of what write writes.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

// File is new content on its way to a path.
type File struct {
	// Target is the absolute path of the file that Commit replaces, or "" for one written in place.
	Target  string
	pending pending
}

// pending is what we use of renameio.PendingFile.
type pending interface {
	io.Writer
	CloseAtomicallyReplace() error
	Cleanup() error
}

type inPlace struct{ *os.File }

func (f inPlace) CloseAtomicallyReplace() error { return f.Close() }
func (f inPlace) Cleanup() error                { return f.Close() }

// Create begins a file. The caller defers Discard.
func Create(path string) (*File, error) {
	target, err := resolve(path)
	if err != nil {
		return nil, err
	}
	f := &File{Target: target}
	if target == "" {
		err = f.openInPlace(path, os.O_TRUNC)
	} else {
		f.pending, err = newPending(target)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) openInPlace(path string, flag int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	f.pending = inPlace{file}
	return err
}

func (f *File) Write(p []byte) (int, error) { return f.pending.Write(p) }

// Commit puts the file in its place, and closes it.
func (f *File) Commit() error { return f.pending.CloseAtomicallyReplace() }

// Publish puts the file in its place now. Later writes go straight to its end.
func (f *File) Publish() error {
	if f.Target == "" {
		return nil
	}
	if err := f.Commit(); err != nil {
		return err
	}
	return f.openInPlace(f.Target, os.O_APPEND)
}

// Discard closes the file, and removes it unless it is in its place.
func (f *File) Discard() { _ = f.pending.Cleanup() }

// resolve returns the absolute path of the regular file that a write would reach or make, or "" if
// it would reach anything else. filepath.EvalSymlinks alone fails on a link to a file yet to be made.
func resolve(path string) (string, error) {
	if info, err := os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	} else if path == "" || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	const mostLinks = 255
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		// Whoever holds the descriptor behind /dev/stdout would not see a new file of the same name.
		if inProc, _ := filepath.Match("/proc/*/fd", folder); inProc || folder == "/dev/fd" {
			return "", nil
		}
		if path, err = os.Readlink(filepath.Join(folder, name)); err != nil {
			return absolute(folder, name)
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path // Join would resolve ".." without following links
		}
	}
	return "", errors.New("too many links")
}

// absolute is filepath.Abs, which takes a leading ".." from $PWD, and so misses if that has a link in it.
func absolute(folder, name string) (string, error) {
	if !filepath.IsAbs(folder) && filepath.Separator == '/' {
		here, err := os.Getwd()
		if err == nil {
			folder, err = filepath.EvalSymlinks(here + "/" + folder)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Abs(filepath.Join(folder, name))
}
