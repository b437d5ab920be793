package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// coder writes and reads the values of one type, at their addresses. read is given a zero value.
type coder struct {
	write func(w *writer, at unsafe.Pointer)
	read  func(r *reader, at unsafe.Pointer)
}

// coders holds the coder of each type that has been met.
var coders sync.Map

func coderOf(t reflect.Type) *coder {
	known, found := coders.Load(t)
	if !found {
		known, _ = coders.LoadOrStore(t, compiler{}.of(t))
	}
	return known.(*coder)
}

// compiler holds the coders that are being made, since a type may hold itself.
type compiler map[reflect.Type]*coder

func (c compiler) of(t reflect.Type) *coder {
	if c[t] == nil {
		c[t] = &coder{}
		*c[t] = c.compile(t)
	}
	return c[t]
}

func (c compiler) compile(t reflect.Type) coder {
	switch t.Kind() {
	case reflect.String:
		return coder{
			func(w *writer, at unsafe.Pointer) { w.text(*(*string)(at)) },
			func(r *reader, at unsafe.Pointer) { *(*string)(at) = r.text() },
		}
	case reflect.Int:
		return coder{
			func(w *writer, at unsafe.Pointer) { w.number(*(*int)(at)) },
			func(r *reader, at unsafe.Pointer) { *(*int)(at) = r.number() },
		}
	case reflect.Struct:
		return c.ofStruct(t)
	case reflect.Pointer:
		return c.ofPointer(t)
	case reflect.Slice:
		return c.ofSlice(t)
	case reflect.Map:
		return c.ofMap(t)
	case reflect.Func:
		return ofFunction(t)
	case reflect.Interface:
		return ofInterface(t)
	case reflect.Chan, reflect.UnsafePointer, reflect.Array:
		if t.Kind() != reflect.Array || t.Elem().Kind() != reflect.Uint8 {
			return coder{write: func(w *writer, _ unsafe.Pointer) { w.hasOpaque = true }}
		}
	}
	size := int(t.Size()) // what is left holds no address
	return coder{
		func(w *writer, at unsafe.Pointer) { w.data = append(w.data, memory(at, size)...) },
		func(r *reader, at unsafe.Pointer) { copy(memory(at, size), r.bytes(size)) },
	}
}

func memory(at unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(at), size) }

// valueAt may be read and set, even if it is an unexported field.
func valueAt(t reflect.Type, at unsafe.Pointer) reflect.Value { return reflect.NewAt(t, at).Elem() }

// ofStruct writes each field that is not zero after its number, and then a zero.
func (c compiler) ofStruct(t reflect.Type) coder {
	type field struct {
		*coder
		offset uintptr
		// zero is the field's memory while it is empty.
		zero []byte
		// isText is set for a string, which is empty by its length, wherever it points.
		isText bool
	}
	var fields []field
	for each := range t.Fields() {
		if each.Type.PkgPath() != "sync" {
			isText := each.Type.Kind() == reflect.String
			fields = append(fields, field{c.of(each.Type), each.Offset, make([]byte, each.Type.Size()), isText})
		}
	}
	write := func(w *writer, at unsafe.Pointer) {
		for i, f := range fields {
			at := unsafe.Add(at, f.offset)
			isEmptyText := f.isText && *(*string)(at) == ""
			if !isEmptyText && !bytes.Equal(memory(at, len(f.zero)), f.zero) {
				w.number(i + 1)
				f.write(w, at)
			}
		}
		w.number(0)
	}
	return coder{write, func(r *reader, at unsafe.Pointer) {
		for number := r.number(); number != 0; number = r.number() {
			f := &fields[number-1]
			f.read(r, unsafe.Add(at, f.offset))
		}
	}}
}

// What is written in the place of a pointer's number, or of a length.
const (
	null  = -1
	fresh = -2
)

func (c compiler) ofPointer(t reflect.Type) coder {
	target := c.of(t.Elem())
	write := func(w *writer, at unsafe.Pointer) {
		pointer := typedPointer{*(*unsafe.Pointer)(at), target}
		number, isKnown := w.pointers[pointer]
		switch {
		case pointer.at == nil:
			w.number(null)
		case isKnown:
			w.number(number)
		default:
			w.pointers[pointer] = len(w.pointers)
			w.number(fresh)
			target.write(w, pointer.at)
		}
	}
	return coder{write, func(r *reader, at unsafe.Pointer) {
		switch number := r.number(); number {
		case null:
		case fresh:
			pointer := reflect.New(t.Elem()).UnsafePointer()
			*(*unsafe.Pointer)(at), r.pointers = pointer, append(r.pointers, typedPointer{pointer, target})
			target.read(r, pointer)
		default:
			if r.pointers[number].to != target {
				panic(errDamaged)
			}
			*(*unsafe.Pointer)(at) = r.pointers[number].at
		}
	}}
}

// lengthOf tells a nil slice or map from an empty one.
func lengthOf(value reflect.Value) int {
	if value.IsNil() {
		return null
	}
	return value.Len()
}

func (c compiler) ofSlice(t reflect.Type) coder {
	item, size, isBytes := c.of(t.Elem()), int(t.Elem().Size()), t.Elem().Kind() == reflect.Uint8
	empty := reflect.MakeSlice(t, 0, 0)
	write := func(w *writer, at unsafe.Pointer) {
		slice := valueAt(t, at)
		w.number(lengthOf(slice))
		if isBytes {
			w.data = append(w.data, slice.Bytes()...)
			return
		}
		for i := range slice.Len() {
			item.write(w, unsafe.Add(slice.UnsafePointer(), i*size))
		}
	}
	return coder{write, func(r *reader, at unsafe.Pointer) {
		switch length, slice := r.number(), valueAt(t, at); {
		case length == null:
		case isBytes:
			slice.SetBytes(r.bytes(length))
		case length == 0:
			slice.Set(empty)
		default:
			slice.Grow(min(length, len(r.data)))
			slice.SetLen(length)
			slice.SetCap(length)
			for i := range length {
				item.read(r, unsafe.Add(slice.UnsafePointer(), i*size))
			}
		}
	}}
}

// ofMap writes the entries in the order of their keys, so that equal maps give equal bytes.
func (c compiler) ofMap(t reflect.Type) coder {
	key, element := c.of(t.Key()), c.of(t.Elem())
	compare := func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	if t.Key().Kind() == reflect.String {
		compare = func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) }
	}
	write := func(w *writer, at unsafe.Pointer) {
		entries := valueAt(t, at)
		w.number(lengthOf(entries))
		for _, each := range slices.SortedFunc(slices.Values(entries.MapKeys()), compare) {
			key.write(w, addressOfCopy(each))
			element.write(w, addressOfCopy(entries.MapIndex(each)))
		}
	}
	return coder{write, func(r *reader, at unsafe.Pointer) {
		length := r.number()
		if length == null {
			return
		}
		entries := reflect.MakeMapWithSize(t, min(length, len(r.data)))
		k, v := reflect.New(t.Key()), reflect.New(t.Elem())
		for range length {
			k.Elem().SetZero()
			v.Elem().SetZero()
			key.read(r, k.UnsafePointer())
			element.read(r, v.UnsafePointer())
			entries.SetMapIndex(k.Elem(), v.Elem())
		}
		valueAt(t, at).Set(entries)
	}}
}

func addressOfCopy(value reflect.Value) unsafe.Pointer {
	copied := reflect.New(value.Type())
	copied.Elem().Set(value)
	return copied.UnsafePointer()
}

func ofFunction(t reflect.Type) coder {
	write := func(w *writer, at unsafe.Pointer) {
		if function := valueAt(t, at); function.IsNil() {
			w.number(null)
		} else {
			w.number(len(w.functions))
			w.functions = append(w.functions, reflect.ValueOf(function.Interface()))
		}
	}
	return coder{write, func(r *reader, at unsafe.Pointer) {
		if number := r.number(); number != null {
			valueAt(t, at).Set(r.function(number, t))
		}
	}}
}

// ofInterface is for digests. Only a nil one can be read back.
func ofInterface(t reflect.Type) coder {
	write := func(w *writer, at unsafe.Pointer) {
		if held := valueAt(t, at).Elem(); held.IsValid() {
			w.hasInterface = true
			w.text(held.Type().PkgPath() + held.Type().String())
			coderOf(held.Type()).write(w, addressOfCopy(held))
		} else {
			w.text("")
		}
	}
	return coder{write, func(r *reader, _ unsafe.Pointer) { r.text() }}
}
