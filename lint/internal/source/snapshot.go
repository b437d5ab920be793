package source

import "sync"

// Snapshot keeps each file as it was first read, so that several runs see the same bytes. The zero Snapshot is ready.
type Snapshot struct {
	original sync.Map
}

func (s *Snapshot) read(name string, fromDisk func() ([]byte, error)) ([]byte, error) {
	if _, found := s.original.Load(name); !found {
		data, err := fromDisk()
		if err != nil {
			return nil, err
		}
		s.original.LoadOrStore(name, data)
	}
	return s.Original(name), nil
}

// Original returns a file as it was first read.
func (s *Snapshot) Original(name string) []byte {
	stored, _ := s.original.Load(name)
	data, _ := stored.([]byte)
	return data
}
