package cache

import (
	"crypto/sha256"
	"errors"
	"os"
	"slices"
)

// A log is a file of records that is read whole, and grows at its end.

// logKey is no secret, but only this build has it.
func logKey(name string) (Key, error) {
	build, err := program()
	return sha256.Sum256(append(slices.Clip(build), name...)), err
}

// ReadLog returns the records of a log up to any damage, and reports whether it is there and has none.
func (s *Store) ReadLog(name string) (records [][]byte, isWhole bool) {
	key, err := logKey(name)
	if s.Dir == "" || err != nil {
		return nil, false
	}
	file, info, err := openEntry(s.file(key))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	for left := info.Size(); left > 0; {
		record, err := key.next(file, left)
		if err != nil {
			return records, false
		}
		records, left = append(records, record), left-int64(len(record)+recordOverhead)
	}
	return records, true
}

// WriteLog replaces a log. A cache that cannot be written only costs time.
func (s *Store) WriteLog(name string, records [][]byte) {
	if file, data := s.sealLog(name, records); file != "" {
		s.grown = s.write(file, data) == nil
	}
}

// AppendToLog adds to a log that is there, in one write, since another run may do so too.
func (s *Store) AppendToLog(name string, records [][]byte) {
	file, data := s.sealLog(name, records)
	if log, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, err = log.Write(data)
		s.grown = errors.Join(err, log.Close()) == nil
	}
}

// sealLog returns no file if there is nowhere to keep the records.
func (s *Store) sealLog(name string, records [][]byte) (file string, data []byte) {
	size := 0
	for _, record := range records {
		size += len(record) + recordOverhead
	}
	key, err := logKey(name)
	if s.Dir == "" || err != nil || size > maxSize {
		return "", nil
	}
	data = make([]byte, 0, size)
	for _, record := range records {
		data = key.append(data, record)
	}
	return s.file(key), data
}
