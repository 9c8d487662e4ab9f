package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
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

func joined(r io.Reader, limit int64) (text string, err error) {
	for piece, err := range Pieces(r, limit) {
		if err != nil {
			return "", err
		} else if piece != "" && text != "" && !strings.HasSuffix(text, "\n") {
			return "", errors.New("a piece ends within a line")
		}
		text += piece
	}
	return text, nil
}

func TestPiecesAreWholeLinesAndAddUpToTheText(t *testing.T) {
	// In UTF-16 and UTF-32, ਊ and Ā hold the bytes of LF and NUL across two code units.
	const line = "abcdef ਊĀਊ 😀"
	for width, save := range map[int]func(string) []byte{
		1: func(text string) []byte { return []byte(text) },
		2: func(text string) []byte { return encode(t, binary.LittleEndian, utf16.Encode([]rune(text))) },
		4: func(text string) []byte { return encode(t, binary.BigEndian, []rune(text)) },
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			// The first piece ends before, within and after a line end.
			for shift := pieceSize/width - 7; shift < pieceSize/width; shift++ {
				want := strings.Repeat("#", shift) + "\n" + strings.Repeat(line+"\n", pieceSize/16) + "end"
				data := save(byteOrderMark + strings.ReplaceAll(want, "\n", ending))
				if got, err := joined(bytes.NewReader(data), 1<<30); got != want || err != nil {
					t.Fatalf("width %d, %q after %d: got %d of %d bytes, %v", width, ending, shift, len(got), len(want), err)
				}
			}
		}
	}
}

func TestBinaryDataIsRefusedAtItsLineAndReadNoFurther(t *testing.T) {
	r := strings.NewReader(strings.Repeat("line\n", pieceSize) + strings.Repeat("\x00", 10*pieceSize))
	if _, err := joined(r, r.Size()); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("line %d: a NUL", pieceSize+1)) || r.Len() < 8*pieceSize {
		t.Errorf("got %v, with %d bytes left", err, r.Len())
	}
}

// growing is a file that is longer than it was when its size was taken.
type growing struct{ io.Reader }

func (growing) Size() int64 { return 1 }

func TestAFileThatGrowsPastTheLimitIsNotCutShort(t *testing.T) {
	_, whole := Read(growing{strings.NewReader("12345")}, 4)
	_, inPieces := joined(growing{strings.NewReader("12345")}, 4)
	if !errors.Is(whole, ErrTooLarge) || !errors.Is(inPieces, ErrTooLarge) {
		t.Errorf("got %v and %v", whole, inPieces)
	}
}
