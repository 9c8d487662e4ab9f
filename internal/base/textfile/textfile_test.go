package textfile

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func encode(t *testing.T, order binary.ByteOrder, units any) []byte {
	t.Helper()
	data, err := binary.Append(nil, order, units)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const want = "# café 😀 \ufffd\nv 1 2 3\n\nend\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(want, "\n", ending)
		files := [][]byte{[]byte(text), []byte(byteOrderMark + text)}
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			files = append(files, encode(t, order, utf16.Encode([]rune(text))),
				encode(t, order, utf16.Encode([]rune(byteOrderMark+text))), encode(t, order, []rune(byteOrderMark+text)))
		}
		for _, data := range files {
			if got, err := Decode(string(data)); got != want || err != nil {
				t.Errorf("%q gave %q, %v", data, got, err)
			}
		}
	}
	for data, want := range map[string]string{"caf\xe9": "café", "": "", "a\x00": "a"} {
		if got, err := Decode(data); got != want || err != nil {
			t.Errorf("%q gave %q, %v", data, got, err)
		}
	}
}

func TestBrokenFilesNameTheLine(t *testing.T) {
	for data, want := range map[string]string{
		"first line\r\nsecond\x00\x00line": "line 2: a NUL",
		"\xff\xfea\x00\n\x00b":             "line 2: the file ends",
		"\xff\xfea\x00\x00\xd8b\x00":       "line 1: the bytes 00 d8 are not a UTF-16",
		"\xff\xfe\x00\x00\xff\xff\xff\xff": "line 1: the bytes ff ff ff ff are not a UTF-32",
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", data, err, want)
		}
	}
}
