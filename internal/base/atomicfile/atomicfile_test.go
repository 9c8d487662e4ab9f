package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(path, text string) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want || err != nil {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

// wantFiles expects exactly these names in the working folder, hidden ones included.
func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	if got, err := filepath.Glob("*"); !slices.Equal(got, want) || err != nil {
		t.Errorf("the folder holds %q, %v; want %q", got, err, want)
	}
}

func TestAFailureLeavesTheOldFileAndNoOther(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, put("save", "old"))
	for _, path := range []string{"save", "new"} {
		err := Write(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, "half")
			return io.ErrShortWrite
		})
		if !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	for _, path := range []string{"", ".", "none/save", "none/", "save/save"} {
		if put(path, "new") == nil {
			t.Errorf("%q was written", path)
		}
	}
	func() {
		defer func() { _ = recover() }()
		_ = Write("save", func(io.Writer) error { panic("lost") })
	}()
	wantText(t, "save", "old")
	wantFiles(t, "save")
}

func TestLinksStayAndTheRealFileIsWritten(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	succeed(t, os.MkdirAll("deep/er", 0o777))
	links := map[string]string{
		"near": "deep/real", "chain": "near", "absolute": filepath.Join(root, "deep/real"),
		"folder": "deep/er", "deep/er/up": "../real", "through": "folder/../real", "loop": "loop",
	}
	for link, to := range links {
		if err := os.Symlink(to, link); err != nil {
			t.Skip(err)
		}
	}
	for _, path := range []string{"near", "chain", "absolute", "folder/up", "through"} {
		for _, text := range []string{"made", "replaced"} {
			succeed(t, put(path, text))
			wantText(t, "deep/real", text)
		}
		succeed(t, os.Remove("deep/real"))
	}
	if put("loop", "new") == nil {
		t.Error("a link to itself was written")
	}
	for link, want := range links {
		if got, err := os.Readlink(link); got != filepath.FromSlash(want) {
			t.Errorf("%s leads to %q, %v", link, got, err)
		}
	}
	t.Chdir(filepath.Join(root, "folder"))
	succeed(t, put("../beside", "new"))
	wantText(t, "../beside", "new")
}

// The named file is what other systems use, and file systems that have no unnamed ones.
func TestEachKindOfTemporaryFileKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no modes")
	}
	t.Chdir(t.TempDir())
	for _, begin := range []func(string) (pending, error){newPending, newNamed} {
		replace := func() fs.FileMode {
			p, err := begin("save")
			succeed(t, err)
			succeed(t, p.CloseAtomicallyReplace())
			info, err := os.Stat("save")
			succeed(t, err)
			return info.Mode()
		}
		succeed(t, os.WriteFile("save", nil, 0o666))
		usual, err := os.Stat("save")
		succeed(t, errors.Join(err, os.Remove("save")))
		if got := replace(); got != usual.Mode() {
			t.Errorf("a new file has the mode %v, want %v", got, usual.Mode())
		}
		for _, want := range []fs.FileMode{0o600, 0o666, 0o750, 0o444} {
			if succeed(t, os.Chmod("save", want)); replace() != want {
				t.Errorf("the mode %v was lost", want)
			}
		}
		succeed(t, os.Remove("save"))
		wantFiles(t)
	}
}
