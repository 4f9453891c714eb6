// Package cache keeps directories under the digest of what they were made from.
//
// An entry is one file, renamed into place when whole, so readers need no lock. It is encrypted and
// authenticated with its key, which is stored nowhere: a damaged entry is a miss, and an executable
// with a password in it can be read only by one who has all its inputs.
package cache

import (
	"bufio"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/claim"
)

const (
	// blockSize is the least that a file counts for, which bounds their number too.
	blockSize  = 4 << 10
	bufferSize = 256 << 10
)

var errDamaged = errors.New("the entry is damaged")

// Key is the digest of an entry's inputs.
type Key [sha256.Size]byte

// NewKey digests the Go syntax of values, so a field that is added to a struct counts from then on.
// A pointer below the top level counts by its address, which can only cause a miss.
func NewKey(values ...any) Key {
	sum := sha256.New()
	for _, value := range values {
		fmt.Fprintf(sum, "%#v\n", value)
	}
	return Key(sum.Sum(nil))
}

func (k Key) derive(purpose string) []byte {
	derived := sha256.Sum256(append(k[:], purpose...))
	return derived[:]
}

func (k Key) stream(nonce []byte) cipher.Stream {
	block, _ := aes.NewCipher(k.derive("cipher")) // It fails only on the length of the key.
	return cipher.NewCTR(block, nonce)
}

func (k Key) authenticator() hash.Hash { return hmac.New(sha256.New, k.derive("authenticator")) }

// Store is a directory of entries, which any number of processes may use at once.
type Store struct {
	Dir string
	// MaxSize is the number of bytes above which the entries that were used longest ago go.
	MaxSize int64
}

func (s Store) path(key Key) string {
	return filepath.Join(s.Dir, fmt.Sprintf("%x", key.derive("name")))
}

// Lock waits until nobody else works on key, having called waiting if somebody does. It only saves
// work, so where the file system has no locks it returns at once.
func (s Store) Lock(ctx context.Context, key Key, waiting func()) (unlock func()) {
	_ = os.MkdirAll(s.Dir, 0o700)
	unlock, err := claim.Wait(ctx, s.path(key)+".lock", waiting)
	if err != nil {
		return func() {}
	}
	return unlock
}

// write stores a nonce, what fill writes in encrypted form, and the authenticator of both.
func (s Store) write(key Key, fill func(io.Writer) error) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	err := atomicfile.Write(s.path(key), 0o600, func(file io.Writer) error {
		nonce, mac := make([]byte, aes.BlockSize), key.authenticator()
		_, _ = rand.Read(nonce)
		out := bufio.NewWriterSize(&limitedWriter{file, s.MaxSize}, bufferSize)
		signed := io.MultiWriter(out, mac)
		_, _ = signed.Write(nonce) // Flush reports what goes wrong with out.
		if err := fill(cipher.StreamWriter{S: key.stream(nonce), W: signed}); err != nil {
			return err
		}
		_, _ = out.Write(mac.Sum(nil))
		return out.Flush()
	})
	s.trim()
	return err
}

// read calls use only on an entry that is whole.
func (s Store) read(key Key, use func(io.Reader) error) error {
	file, err := os.Open(s.path(key))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	signed, mac := info.Size()-sha256.Size, key.authenticator()
	nonce, want := make([]byte, aes.BlockSize), make([]byte, sha256.Size)
	_, nonceErr := file.ReadAt(nonce, 0)
	_, wantErr := file.ReadAt(want, signed)
	_, err = io.CopyBuffer(mac, io.NewSectionReader(file, 0, signed), make([]byte, bufferSize))
	if errors.Join(nonceErr, wantErr, err) != nil || !hmac.Equal(mac.Sum(nil), want) {
		return errDamaged
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // A cache that is read-only still serves.
	return use(cipher.StreamReader{S: key.stream(nonce), R: io.NewSectionReader(file, aes.BlockSize, signed-aes.BlockSize)})
}

// ourName matches entries, their locks and their drafts, so that what a killed process left ages
// out like the rest, and no other file in the directory is touched.
var ourName = regexp.MustCompile(`^\.?[0-9a-f]{64}(\.lock|\.\d+)?$`)

// list returns our files, the one that was used longest ago first, and their size.
func (s Store) list() (files []fs.FileInfo, size int64) {
	children, _ := os.ReadDir(s.Dir)
	for _, child := range children {
		if info, err := child.Info(); err == nil && ourName.MatchString(child.Name()) {
			files, size = append(files, info), size+max(info.Size(), blockSize)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return files, size
}

// Size returns the bytes in use.
func (s Store) Size() int64 {
	_, size := s.list()
	return size
}

func (s Store) trim() {
	files, size := s.list()
	for _, file := range files {
		if size <= s.MaxSize {
			return
		}
		_ = os.Remove(filepath.Join(s.Dir, file.Name())) // Another process may have been first.
		size -= max(file.Size(), blockSize)
	}
}

// limitedWriter keeps an entry that cannot stay from pushing out all others.
type limitedWriter struct {
	writer io.Writer
	left   int64
}

func (w *limitedWriter) Write(content []byte) (int, error) {
	if w.left -= int64(len(content)); w.left < 0 {
		return 0, errors.New("it is larger than the cache's size limit")
	}
	return w.writer.Write(content)
}
