package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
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

// coders holds the coder of each type that has been met. made also holds those that are being made, since a type may
// hold itself.
var (
	coders sync.Map
	making sync.Mutex
	made   = compiler{}
)

func coderOf(t reflect.Type) *coder {
	known, found := coders.Load(t)
	if !found {
		making.Lock()
		defer making.Unlock()
		known, _ = coders.LoadOrStore(t, made.of(t))
	}
	return known.(*coder)
}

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
		if t == reflect.TypeFor[map[string]string]() {
			return ofLabels
		}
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

// header is a slice of any type, as it lies in memory.
type header struct {
	first            unsafe.Pointer
	length, capacity int
}

// length tells a nil slice or map from an empty one.
func (w *writer) length(length int, isNil bool) {
	if isNil {
		length = null
	}
	w.number(length)
}

func (c compiler) ofSlice(t reflect.Type) coder {
	item, size, isBytes := c.of(t.Elem()), int(t.Elem().Size()), t.Elem().Kind() == reflect.Uint8
	write := func(w *writer, at unsafe.Pointer) {
		slice := *(*header)(at)
		w.length(slice.length, slice.first == nil)
		if isBytes {
			w.data = append(w.data, memory(slice.first, slice.length)...)
			return
		}
		for i := range slice.length {
			item.write(w, unsafe.Add(slice.first, i*size))
		}
	}
	return coder{write, func(r *reader, at unsafe.Pointer) {
		switch length := r.number(); {
		case length == null:
		case isBytes:
			*(*[]byte)(at) = r.bytes(length)
		default:
			first := reflect.MakeSlice(t, length, min(length, len(r.data))).UnsafePointer()
			*(*header)(at) = header{first, length, length}
			for i := range length {
				item.read(r, unsafe.Add(first, i*size))
			}
		}
	}}
}

// ofLabels is ofMap without reflection, for the most common map.
var ofLabels = coder{
	func(w *writer, at unsafe.Pointer) {
		labels := *(*map[string]string)(at)
		w.length(len(labels), labels == nil)
		keys := maps.Keys(labels)
		if w.isOrdered {
			keys = slices.Values(slices.Sorted(keys))
		}
		for key := range keys {
			w.text(key)
			w.text(labels[key])
		}
	},
	func(r *reader, at unsafe.Pointer) {
		if length := r.number(); length != null {
			labels := make(map[string]string, min(length, len(r.data)))
			for range length {
				key := r.text()
				labels[key] = r.text()
			}
			*(*map[string]string)(at) = labels
		}
	},
}

func (c compiler) ofMap(t reflect.Type) coder {
	key, element := c.of(t.Key()), c.of(t.Elem())
	compare := func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	if t.Key().Kind() == reflect.String {
		compare = func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) }
	}
	write := func(w *writer, at unsafe.Pointer) {
		entries := valueAt(t, at)
		w.length(entries.Len(), entries.IsNil())
		keys := entries.MapKeys()
		if w.isOrdered {
			slices.SortFunc(keys, compare)
		}
		for _, each := range keys {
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
