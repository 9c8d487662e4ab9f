package textfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAReaderThatKnowsItsSizeIsRefusedUnread(t *testing.T) {
	const text = "head 12345"
	path := filepath.Join(t.TempDir(), "text")
	err := os.WriteFile(path, []byte(text), 0o666)
	file, openErr := os.Open(path)
	if err = errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // only read
	for _, r := range []io.Reader{
		file, strings.NewReader(text), bytes.NewBufferString(text), io.NewSectionReader(file, 0, int64(len(text))),
	} {
		_, _ = r.Read(make([]byte, len("head ")))
		if _, err := Read(r, 4); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%T over the limit: %v", r, err)
		}
		if got, err := Read(r, 5); got != "12345" || err != nil {
			t.Errorf("%T at the limit: %q, %v", r, got, err)
		}
	}
}

func TestAStreamIsReadToItsEndOrTheLimit(t *testing.T) {
	text := strings.Repeat("line\n", 2<<20)
	size := int64(len(text))
	if got, err := Read(io.MultiReader(strings.NewReader(text)), size); got != text || err != nil {
		t.Errorf("got %d of %d bytes, %v", len(got), size, err)
	}
	rest := strings.NewReader(text)
	if _, err := Read(io.MultiReader(rest), size-10); !errors.Is(err, ErrTooLarge) || rest.Len() != 9 {
		t.Errorf("got %v, with %d bytes left", err, rest.Len())
	}
	cut := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := Read(cut, 2*size); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a stream that was cut short gave %v", err)
	}
}
