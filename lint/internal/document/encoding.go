package document

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

var utf8Mark = []byte("\xEF\xBB\xBF")

// Decode returns a file's text as UTF-8 without a byte order mark, and with an LF at the end of each line.
// It takes UTF-16, which is what PowerShell's > writes.
func Decode(data []byte) []byte { return WithLineFeeds(asUTF8(data)) }

func asUTF8(data []byte) []byte {
	if order, found := utf16Order(data); found {
		if text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err == nil {
			return text
		}
	}
	data = bytes.TrimPrefix(data, utf8Mark)
	if utf8.Valid(data) {
		return data
	}
	// kubectl would refuse the file, but one Latin-1 accent in a comment should not hide its findings.
	return []byte(string(bytes.Runes(data)))
}

// IsUTF16 reports whether Decode reads the data as UTF-16.
func IsUTF16(data []byte) bool {
	_, found := utf16Order(data)
	return found
}

// Rewrite changes a file's text, and keeps its encoding and its byte order mark.
func Rewrite(data []byte, change func(text []byte) []byte) []byte {
	order, found := utf16Order(data)
	if !found {
		text := bytes.TrimPrefix(data, utf8Mark)
		return slices.Concat(data[:len(data)-len(text)], change(text))
	}
	mark := unicode.IgnoreBOM
	if data[0] >= 0xFE {
		mark = unicode.UseBOM
	}
	encoded, err := unicode.UTF16(order, mark).NewEncoder().Bytes(change(asUTF8(data)))
	if err != nil {
		return data
	}
	return encoded
}

func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2 || bytes.HasPrefix(data, gitCryptMark):
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}
