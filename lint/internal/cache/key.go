package cache

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"sync"
)

// Key is the digest of some work's inputs.
type Key [sha256.Size]byte

// After returns the key that follows one more input.
func (k Key) After(input Key) Key {
	var both [2 * sha256.Size]byte
	copy(both[copy(both[:], k[:]):], input[:])
	return sha256.Sum256(both[:])
}

// Name is the name of what a key opens. It does not give the key away.
type Name [20]byte

// Name returns that of the key.
func (k Key) Name() Name {
	sum := k.After(Key{})
	return Name(sum[:])
}

// Seal encrypts some data.
func (k Key) Seal(data []byte) []byte { return k.cipher().Seal(nil, nil, data, nil) }

// Open is the inverse of Seal. It fails for another key, and for damaged data.
func (k Key) Open(sealed []byte) ([]byte, error) { return k.cipher().Open(nil, nil, sealed, nil) }

func (k Key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k[:])                  // the size is that of AES-256
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // it takes any AES
	return sealer
}

// recordOverhead is the size of a record's length, its nonce and its tag.
const recordOverhead = 4 + 12 + 16

// append appends an encrypted record to an entry.
func (k Key) append(entry, record []byte) []byte {
	sealer := k.cipher()
	entry = slices.Grow(entry, recordOverhead+len(record))
	entry = binary.BigEndian.AppendUint32(entry, uint32(len(record)+sealer.Overhead())) //nolint:gosec // a worker's output has a limit
	return sealer.Seal(entry, nil, record, nil)
}

// next reads the next record of an entry of some size.
func (k Key) next(entry io.Reader, size int64) ([]byte, error) {
	var length uint32
	if err := binary.Read(entry, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	if int64(length) > size {
		return nil, errors.New("a record is longer than its entry")
	}
	sealed := make([]byte, length)
	if _, err := io.ReadFull(entry, sealed); err != nil {
		return nil, err
	}
	return k.cipher().Open(sealed[:0], nil, sealed, nil)
}

// program identifies this build. A version would not, in development or as a library. The start of the executable
// holds Go's build ID, which is a digest of all of it.
var program = sync.OnceValues(func() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(self)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	if build, found := debug.ReadBuildInfo(); found { // some packagers blank the ID
		fmt.Fprint(sum, build)
	}
	_, err = io.Copy(sum, io.LimitReader(file, 64<<10))
	return sum.Sum(nil), err
})
