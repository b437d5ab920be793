// Package codec writes a Go value as bytes, for the same build of the program to read back.
//
// It does what gob cannot: it keeps unexported fields and shared pointers, it leaves a number in the place of a
// function, and it costs nothing to start, which counts where there are thousands of small values. The types of package
// sync hold only what can be worked out again, and are left empty.
package codec

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// Encode returns a value's bytes, and its functions by their numbers. It fails for a value that holds an interface.
func Encode[T any](value T) (data []byte, functions []reflect.Value, err error) {
	return EncodeValue(reflect.ValueOf(&value).Elem())
}

// EncodeValue is Encode for a type that is known only at run time.
func EncodeValue(value reflect.Value) (data []byte, functions []reflect.Value, err error) {
	w := write(value.Type(), addressOfCopy(value), false)
	defer w.release()
	if w.hasInterface || w.hasOpaque {
		return nil, nil, errors.New("it holds an interface")
	}
	return slices.Clone(w.data), w.functions, nil
}

// Digest is the same only for equal values. It fails for one that holds a function, whose answers it cannot know.
func Digest[T any](value T) ([sha256.Size]byte, bool) {
	w := write(reflect.TypeFor[T](), unsafe.Pointer(&value), true)
	defer w.release()
	return sha256.Sum256(w.data), len(w.functions) == 0 && !w.hasOpaque
}

// Function returns what stands for the function with a number.
type Function func(number int, t reflect.Type) reflect.Value

// Decode is the inverse of Encode. function may be nil for a value that holds none.
// The value shares the data, which must not be changed.
func Decode[T any](data []byte, function Function) (zero T, err error) {
	value, err := DecodeValue(data, reflect.TypeFor[T](), function)
	if err != nil {
		return zero, err
	}
	return *value.Addr().Interface().(*T), nil
}

var errDamaged = errors.New("it is not what Encode wrote")

// DecodeValue is the inverse of EncodeValue.
func DecodeValue(data []byte, t reflect.Type, function Function) (value reflect.Value, err error) {
	if len(data) == 0 {
		return value, errDamaged
	}
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	pointer, r := reflect.New(t), readers.Get().(*reader)
	defer r.release()
	r.data, r.function = data, function
	coderOf(t).read(r, pointer.UnsafePointer())
	return pointer.Elem(), nil
}

type writer struct {
	data []byte
	// isOrdered writes each map in the order of its keys, so that equal values give equal bytes.
	isOrdered bool
	// texts and pointers number those that were written, so that each is written once.
	texts     map[string]int
	pointers  map[typedPointer]int
	functions []reflect.Value
	// An interface has a digest, and cannot be read back. What is opaque has neither.
	hasInterface, hasOpaque bool
}

// typedPointer tells a struct from its first field.
type typedPointer struct {
	at unsafe.Pointer
	to *coder
}

var writers = sync.Pool{New: func() any { return &writer{texts: map[string]int{}, pointers: map[typedPointer]int{}} }}

// release keeps the writer's memory for another value, but for maps so large that clearing would cost each of those.
func (w *writer) release() {
	const maxCleared = 512
	if len(w.texts)+len(w.pointers) > maxCleared {
		w.texts, w.pointers = map[string]int{}, map[typedPointer]int{}
	}
	clear(w.texts)
	clear(w.pointers)
	*w = writer{data: w.data[:0], texts: w.texts, pointers: w.pointers}
	writers.Put(w)
}

func write(t reflect.Type, at unsafe.Pointer, isOrdered bool) *writer {
	w := writers.Get().(*writer)
	w.isOrdered = isOrdered
	coderOf(t).write(w, at)
	return w
}

func (w *writer) number(n int) {
	if cap(w.data)-len(w.data) < binary.MaxVarintLen64 {
		w.data = slices.Grow(w.data, len(w.data)) // append would grow a large buffer by only a quarter
	}
	w.data = binary.AppendVarint(w.data, int64(n))
}

// text writes a new text after its length, and a known one as its negative number.
func (w *writer) text(text string) {
	if number, isKnown := w.texts[text]; isKnown {
		w.number(-number)
		return
	}
	w.texts[text] = len(w.texts) + 1
	w.number(len(text))
	w.data = append(w.data, text...)
}

type reader struct {
	data     []byte
	texts    []string
	pointers []typedPointer
	function Function
}

var readers = sync.Pool{New: func() any { return &reader{} }}

func (r *reader) release() {
	clear(r.texts)
	clear(r.pointers)
	*r = reader{texts: r.texts[:0], pointers: r.pointers[:0]}
	readers.Put(r)
}

func (r *reader) number() int {
	n, length := binary.Varint(r.data)
	_ = r.data[length-1] // it panics at the end of the data
	r.data = r.data[length:]
	return int(n)
}

func (r *reader) bytes(length int) []byte {
	taken := r.data[:length:length]
	r.data = r.data[length:]
	return taken
}

func (r *reader) text() string {
	length := r.number()
	if length < 0 {
		return r.texts[-length-1]
	}
	text := unsafe.String(unsafe.SliceData(r.bytes(length)), length)
	r.texts = append(r.texts, text)
	return text
}
