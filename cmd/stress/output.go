package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/atomicfile"
)

// outputs are the files that a command writes. Each is opened before the work begins, and takes
// its place only on commit: a run that fails destroys nothing.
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
	file *atomicfile.File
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
	case statErr == nil && info.Mode().IsRegular():
		// A rename would replace a read-only file too.
		probe, err := os.OpenFile(out.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = probe.Close()
	case statErr == nil && info.Mode()&fs.ModeNamedPipe != 0 && isOpenAs(info, o.stdout):
		o.tookStdout = true
	}
	if out.file, err = atomicfile.Create(out.path); err != nil {
		return err
	}
	for _, other := range o.files {
		if other.file != nil && other.file.Target != "" && (other.file.Target == out.file.Target || statErr == nil && isFile(info, other.path)) {
			out.file.Discard()
			return fmt.Errorf("%s writes to the same file", other.flag)
		}
	}
	out.Writer = bufio.NewWriterSize(out.file, 1<<16)
	return nil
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
		if err := out.Flush(); err != nil {
			return out.explain(err)
		}
	}
	for _, out := range o.files {
		if out.file != nil {
			if err := out.file.Commit(); err != nil {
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
	if out.live = true; err == nil && out.file != nil {
		err = out.file.Publish()
	}
	return out.explain(err)
}

// discard removes whatever has not been committed.
func (o *outputs) discard() {
	for _, out := range o.files {
		if out.file != nil {
			out.file.Discard()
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
