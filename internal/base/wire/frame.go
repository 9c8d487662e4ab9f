package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// A frame's head is its tag, the payload's length, the payload's checksum and the checksum of those.
const headSize = 16

// Tag is four letters that say what a frame holds.
type Tag string

// ErrCut says that a file ends early.
var ErrCut = errors.New("the file is cut short")

// Writer writes frames, each with one call. After the first error it does nothing.
type Writer struct {
	To    io.Writer
	Err   error
	coder Coder
}

// Begin starts a frame, and returns the coder of its payload.
func (w *Writer) Begin(tag Tag) *Coder {
	var head [headSize]byte
	copy(head[:], tag)
	w.coder = Coder{Data: append(w.coder.Data[:0], head[:]...)}
	return &w.coder
}

// IsBlank reports whether the frame's payload is sound and all zeros.
func (w *Writer) IsBlank() bool { return w.coder.Err == nil && isZeros(w.coder.Data[headSize:]) }

func isZeros(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }

// End writes the frame.
func (w *Writer) End() {
	frame := w.coder.Data
	switch size := int64(len(frame) - headSize); {
	case w.Err != nil:
	case w.coder.Err != nil:
		w.Err = w.coder.Err
	case size > math.MaxUint32:
		w.Err = fmt.Errorf("frame %s takes %d bytes: the most is 4 GiB", frame[:4], size)
	default:
		binary.LittleEndian.PutUint32(frame[4:], uint32(size))
		binary.LittleEndian.PutUint32(frame[8:], crc32.ChecksumIEEE(frame[headSize:]))
		binary.LittleEndian.PutUint32(frame[12:], crc32.ChecksumIEEE(frame[:12]))
		_, w.Err = w.To.Write(frame)
	}
}

// Reader reads frames, and nothing beyond the last that it is asked for.
type Reader struct {
	From    io.Reader
	offset  int64
	payload bytes.Buffer
}

// Next returns a frame's tag and the coder of its payload, which is valid until the next call.
func (r *Reader) Next() (Tag, *Coder, error) {
	var head [headSize]byte
	if _, err := io.ReadFull(r.From, head[:]); err != nil {
		return "", nil, cut(err)
	}
	// After a crash, some file systems show zeros for what was not written out.
	if head == [headSize]byte{} && r.offset > 0 && onlyZeros(r.From) {
		return "", nil, ErrCut
	}
	tag, size := Tag(head[:4]), int64(binary.LittleEndian.Uint32(head[4:]))
	if binary.LittleEndian.Uint32(head[12:]) != crc32.ChecksumIEEE(head[:12]) {
		return tag, nil, r.damaged()
	}
	// The buffer grows as bytes arrive, whatever the head claims.
	r.payload.Reset()
	if _, err := io.CopyN(&r.payload, r.From, size); err != nil {
		return tag, nil, cut(err)
	}
	if binary.LittleEndian.Uint32(head[8:]) != crc32.ChecksumIEEE(r.payload.Bytes()) {
		return tag, nil, r.damaged()
	}
	r.offset += headSize + size
	return tag, &Coder{Data: r.payload.Bytes(), Reading: true}, nil
}

func (r *Reader) damaged() error {
	return fmt.Errorf("the file is damaged: the frame at byte %d fails its checksum", r.offset)
}

func cut(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCut
	}
	return err
}

// onlyZeros gives up on an endless stream.
func onlyZeros(r io.Reader) bool {
	rest, err := io.ReadAll(io.LimitReader(r, 1<<24))
	return err == nil && isZeros(rest)
}
