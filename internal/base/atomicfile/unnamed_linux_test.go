//go:build !android

package atomicfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// What the folder holds at any moment is what a kill would leave.
func TestAKilledWriterLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	probe, err := os.OpenFile(".", os.O_WRONLY|unix.O_TMPFILE, 0o666)
	if err != nil {
		t.Skip(err)
	}
	succeed(t, probe.Close())
	name := strings.Repeat("n", 255)
	succeed(t, put(name, "old"))
	succeed(t, Write(name, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		wantFiles(t, name)
		wantText(t, name, "old")
		return err
	}))
	wantText(t, name, "new")

	succeed(t, os.WriteFile(secondName(name), []byte("killed before its rename"), 0o666))
	succeed(t, put(name, "next"))
	wantText(t, name, "next")
	wantFiles(t, name)
}

func TestWritersOfOneFileAllSucceed(t *testing.T) {
	t.Chdir(t.TempDir())
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 10 {
				if err := put("save", "whole"); err != nil {
					t.Error(err)
				}
				wantText(t, "save", "whole")
			}
		})
	}
	writers.Wait()
	wantFiles(t, "save")
}

func TestPipesAndDescriptorsAreWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, unix.Mkfifo("fifo", 0o666))
	succeed(t, os.Symlink("fifo", "link"))
	fifo, err := os.OpenFile("fifo", os.O_RDONLY|unix.O_NONBLOCK, 0)
	succeed(t, err)
	held, err := os.Create("held")
	succeed(t, err)
	for path, reader := range map[string]*os.File{"link": fifo, fmt.Sprint("/dev/fd/", held.Fd()): held} {
		succeed(t, put(path, "new"))
		if got, err := io.ReadAll(reader); string(got) != "new" || err != nil {
			t.Errorf("%s gave its reader %q, %v", path, got, err)
		}
		succeed(t, reader.Close())
	}
	wantFiles(t, "fifo", "held", "link")
	if target, err := resolve(os.DevNull); target != "" || err != nil {
		t.Errorf("%s would be replaced as %q, %v", os.DevNull, target, err)
	}
}
