package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRecordAndReplay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pile.rec")
	expect := func(status int, want string, args ...string) {
		t.Helper()
		var out bytes.Buffer
		if got := execute(t.Context(), args, &out, &out); got != status || !strings.Contains(out.String(), want) {
			t.Fatalf("%q: status %d, want %d and %q in:\n%s", args, got, status, want, &out)
		}
	}
	rewrite := func(file []byte) {
		if err := os.WriteFile(path, file, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, async := range []string{"-async=false", "-async"} {
		expect(0, "", "run", "pile", "-bodies", "50", "-steps", "20", async, "-record", path)
		expect(0, "played 20 steps", "replay", path, "-backend", "portable", "-workers", "3")
	}
	expect(0, "every hash matches", "replay", path)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	// The file ends with a hash's frame of 24 bytes, and the last frame of 16.
	rewrite(file[:len(file)-20])
	expect(0, "cut short", "replay", path)
	frame := file[len(file)-40:][:24]
	frame[16]++
	rewrite(file)
	expect(1, "damaged", "replay", path)
	binary.LittleEndian.PutUint32(frame[8:], crc32.ChecksumIEEE(frame[16:]))
	binary.LittleEndian.PutUint32(frame[12:], crc32.ChecksumIEEE(frame[:12]))
	rewrite(file)
	expect(1, "step 20 is the first that differs", "replay", path)

	expect(0, "made by version 1 of the simulation", "replay", "../../testdata/format1.rec")
	expect(1, "takes one file", "replay")
	expect(1, "absent", "replay", path+"absent")
	expect(1, "-record", "run", "-record", filepath.Join(path+"absent", "x"))
}
