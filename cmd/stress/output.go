package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// outputs are the files that a command writes. Each is opened before the work begins, under a
// temporary name, and takes its place only on commit: a run that fails destroys nothing.
type outputs struct {
	// inputs are the paths that must not be overwritten.
	inputs []string
	stdout io.Writer
	// tookStdout is set once an output goes to standard output, which then is no place for a summary.
	tookStdout bool
	files      []*output
	// err is why the first output that could not be opened was refused.
	err error
}

type output struct {
	*bufio.Writer
	flag, path string
	// file is nil for standard output.
	file *os.File
	// target is what the temporary file will replace, or "" for a device, a pipe or a live file.
	target string
	// live is set once every write goes straight to the final file.
	live bool
}

// open returns a writer for a flag's path. It is nil for no path, and after a refusal.
func (o *outputs) open(flag, path string) io.Writer {
	if path == "" || o.err != nil {
		return nil
	}
	out := &output{flag: flag, path: path}
	if o.err = out.explain(o.create(out)); o.err != nil {
		return nil
	}
	o.files = append(o.files, out)
	return out
}

func (o *outputs) create(out *output) (err error) {
	info, statErr := os.Stat(out.path)
	for _, input := range o.inputs {
		if statErr == nil && info.Mode().IsRegular() && isFile(info, input) {
			return errors.New("the scene is read from that file")
		}
	}
	switch {
	case len(out.path) > 1 && out.path[0] == '-':
		return errors.New("that looks like a flag; if it is a file, put ./ before it")
	case out.path == "-" || statErr == nil && info.Mode().IsRegular() && isOpenAs(info, o.stdout):
		if o.tookStdout {
			return errors.New("another output goes to standard output")
		}
		out.Writer, o.tookStdout = bufio.NewWriter(o.stdout), true
		return nil
	case errors.Is(statErr, fs.ErrNotExist):
		err = o.createTemporary(out, nil)
	case statErr != nil:
		return statErr
	case info.Mode().IsRegular():
		err = o.createTemporary(out, info)
	default:
		o.tookStdout = o.tookStdout || info.Mode()&fs.ModeNamedPipe != 0 && isOpenAs(info, o.stdout)
		out.file, err = os.OpenFile(out.path, os.O_WRONLY, 0)
	}
	out.Writer = bufio.NewWriterSize(out.file, 1<<16)
	return err
}

// createTemporary makes a file beside the one that is to be written; old describes that, if it exists.
func (o *outputs) createTemporary(out *output, old fs.FileInfo) (err error) {
	if out.target, err = resolve(out.path); err != nil {
		return err
	}
	for _, other := range o.files {
		if other.target == out.target || old != nil && isFile(old, other.target) {
			return fmt.Errorf("%s writes to the same file", other.flag)
		}
	}
	if old != nil {
		// A rename would replace a read-only file too.
		probe, err := os.OpenFile(out.target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = probe.Close()
	}
	temporary := filepath.Join(filepath.Dir(out.target), ".stress-"+rand.Text()[:10]+".tmp")
	if out.file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil && old != nil {
		_ = out.file.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	return err
}

// resolve returns the absolute path that a write would reach, so that a link stays a link.
func resolve(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		if path, err = os.Readlink(filepath.Join(folder, name)); err != nil {
			return filepath.Abs(filepath.Join(folder, name))
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", errors.New("too many links")
}

func isFile(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

func isOpenAs(info fs.FileInfo, w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	other, err := f.Stat()
	return err == nil && os.SameFile(info, other)
}

func (out *output) Write(p []byte) (int, error) {
	n, err := out.Writer.Write(p)
	if err == nil && out.live {
		err = out.Flush()
	}
	return n, out.explain(err)
}

// explain names the flag and the user's path in place of the temporary file.
func (out *output) explain(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: cannot write %q: %w", out.flag, out.path, err)
}

// commit puts the files in their places, once all of them are whole.
func (o *outputs) commit() error {
	for _, out := range o.files {
		err := out.Flush()
		if out.file != nil {
			err = cmp.Or(err, out.file.Close())
		}
		if err != nil {
			return out.explain(err)
		}
	}
	for _, out := range o.files {
		if out.target != "" {
			if err := os.Rename(out.file.Name(), out.target); err != nil {
				return out.explain(err)
			}
		}
	}
	o.files = nil
	return nil
}

// goLive puts an output in its place now, so that what is written to it outlasts a crash.
func (o *outputs) goLive(w io.Writer) error {
	out := o.files[slices.IndexFunc(o.files, func(out *output) bool { return out == w })]
	err := out.Flush()
	if out.live = true; err != nil || out.target == "" {
		return out.explain(err)
	}
	// Windows renames no file that is open.
	if err := out.file.Close(); err != nil {
		return out.explain(err)
	}
	if err := os.Rename(out.file.Name(), out.target); err != nil {
		return out.explain(err)
	}
	out.file, err = os.OpenFile(out.target, os.O_WRONLY|os.O_APPEND, 0)
	out.Reset(out.file)
	out.target = ""
	return out.explain(err)
}

// discard removes whatever has not been committed.
func (o *outputs) discard() {
	for _, out := range o.files {
		if out.file != nil {
			_ = out.file.Close()
		}
		if out.target != "" {
			_ = os.Remove(out.file.Name())
		}
	}
}

// summary returns where a command's report belongs.
func (o *outputs) summary(stderr io.Writer) io.Writer {
	if o.tookStdout {
		return stderr
	}
	return o.stdout
}
