package source

import "sync"

// Snapshot caches each file as it was first read, and overlays changes that are not written yet.
// The zero Snapshot is ready for use.
type Snapshot struct {
	original sync.Map
	changed  map[string][]byte
}

func (s *Snapshot) read(name string, fromDisk func() ([]byte, error)) ([]byte, error) {
	if data, found := s.changed[name]; found {
		return data, nil
	}
	if _, found := s.original.Load(name); !found {
		data, err := fromDisk()
		if err != nil {
			return nil, err
		}
		s.original.LoadOrStore(name, data)
	}
	return s.Original(name), nil
}

// Overlay sets the files that are read in place of the originals from now on. It must not run concurrently with a read.
func (s *Snapshot) Overlay(files map[string][]byte) { s.changed = files }

// Original returns a file as it was first read.
func (s *Snapshot) Original(name string) []byte {
	stored, _ := s.original.Load(name)
	data, _ := stored.([]byte)
	return data
}
