//go:build unix

package cache

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, s Store, key Key, content string) {
	t.Helper()
	must(t, s.Put(key, jartest.Dir(t, jartest.Files{"d/file": content})))
}

// get returns "" for a miss.
func get(t *testing.T, s Store, key Key) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	if !s.Get(key, dir) {
		if _, err := os.Stat(dir); err == nil {
			t.Error("a miss left a directory")
		}
		return ""
	}
	content, err := os.ReadFile(filepath.Join(dir, "d/file"))
	if err != nil {
		t.Error(err)
	}
	return string(content)
}

func TestKeepsModesAndLinksAndShowsNothing(t *testing.T) {
	s, dir := Store{t.TempDir(), 1 << 20}, jartest.Dir(t, jartest.Files{"canary": "canary", "plain": ""})
	must(t, os.Chmod(dir+"/canary", 0o755), os.Symlink("canary", dir+"/link"), s.Put(NewKey(1), dir))
	out := filepath.Join(t.TempDir(), "out")
	if !s.Get(NewKey(1), out) || get(t, s, NewKey(2)) != "" {
		t.Fatal("want a hit for its key alone")
	}
	program, err1 := os.Stat(out + "/canary")
	plain, err2 := os.Stat(out + "/plain")
	target, err3 := os.Readlink(out + "/link")
	stored, err4 := os.ReadFile(s.path(NewKey(1)))
	must(t, err1, err2, err3, err4)
	if program.Mode()&0o100 == 0 || plain.Mode()&0o100 != 0 || target != "canary" || bytes.Contains(stored, []byte("canary")) {
		t.Errorf("modes %v and %v, link %s, entry %.80q", program.Mode(), plain.Mode(), target, stored)
	}
}

func TestAnyDamageIsAMiss(t *testing.T) {
	s, key := Store{t.TempDir(), 1 << 20}, NewKey(1)
	put(t, s, key, "right")
	put(t, s, NewKey(2), "wrong")
	whole, err1 := os.ReadFile(s.path(key))
	other, err2 := os.ReadFile(s.path(NewKey(2)))
	must(t, err1, err2)
	damaged := [][]byte{other, append(bytes.Clone(whole), 0), make([]byte, len(whole))}
	for at := len(whole) - 1; at >= 0; at -= 1 + at/40 {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1
		damaged = append(damaged, flipped, whole[:at])
	}
	for i, content := range damaged {
		must(t, os.WriteFile(s.path(key), content, 0o600))
		if got := get(t, s, key); got != "" {
			t.Fatalf("damage %d gave %q", i, got)
		}
	}
	if put(t, s, key, "right"); get(t, s, key) != "right" {
		t.Error("the entry was not replaced")
	}
}

func TestSizeIsBounded(t *testing.T) {
	s, content := Store{t.TempDir(), 350_000}, strings.Repeat("x", 100_000)
	draft, foreign := filepath.Join(s.Dir, "."+filepath.Base(s.path(NewKey(9)))+".123"), filepath.Join(s.Dir, "notes")
	long := time.Now().Add(-time.Hour)
	must(t, os.WriteFile(draft, []byte(content), 0o600), os.WriteFile(foreign, nil, 0o600), os.Chtimes(draft, long, long), os.Chtimes(foreign, long, long))
	for i := range 3 {
		put(t, s, NewKey(i), content)
		must(t, os.Chtimes(s.path(NewKey(i)), long, long.Add(time.Duration(i+1)*time.Minute)))
	}
	get(t, s, NewKey(0))
	put(t, s, NewKey(3), content)
	if err := s.Put(NewKey(4), jartest.Dir(t, jartest.Files{"f": strings.Repeat(content, 4)})); err == nil {
		t.Error("stored an entry above the limit")
	}
	for i, want := range []bool{true, false, true, true, false} {
		if (get(t, s, NewKey(i)) != "") != want {
			t.Errorf("entry %d: want kept = %t", i, want)
		}
	}
	_, draftErr := os.Stat(draft)
	if _, err := os.Stat(foreign); err != nil || draftErr == nil || s.Size() > s.MaxSize {
		t.Errorf("foreign file %v, draft %v, size %d", err, draftErr, s.Size())
	}
}

func TestConcurrentUseGivesWholeEntriesOrNone(t *testing.T) {
	s := Store{t.TempDir(), 100_000}
	var group sync.WaitGroup
	for worker := range 6 {
		group.Go(func() {
			for round := range 20 {
				id := (worker + round) % 5
				want := strings.Repeat(fmt.Sprint(id), 30_000)
				_ = s.Put(NewKey(id), jartest.Dir(t, jartest.Files{"d/file": want})) // Its draft may be trimmed.
				if got := get(t, s, NewKey(id)); got != "" && got != want {
					t.Errorf("entry %d holds %.10s", id, got)
				}
			}
		})
	}
	group.Wait()
	if s.Size() > s.MaxSize {
		t.Errorf("size %d", s.Size())
	}
}

func TestDigestFiles(t *testing.T) {
	s := Store{t.TempDir(), 1 << 20}
	digest := func(path string) Key {
		key, err := s.DigestFiles(t.Context(), path)
		must(t, err)
		return key
	}
	tree := func() (dir, linked string) {
		dir, linked = jartest.Dir(t, jartest.Files{"d/a": "1"}), jartest.Dir(t, jartest.Files{"b": "1"})
		must(t, os.Symlink(linked, dir+"/link"), os.Symlink(".", dir+"/circle"), os.Symlink("none", dir+"/dangling"))
		return dir, linked
	}
	first, _ := tree()
	for name, edit := range map[string]func(dir, linked string) error{
		"":          func(string, string) error { return nil },
		"content":   func(dir, _ string) error { return os.WriteFile(dir+"/d/a", []byte("2"), 0o644) },
		"linked":    func(_, linked string) error { return os.WriteFile(linked+"/b", []byte("2"), 0o644) },
		"name":      func(dir, _ string) error { return os.Rename(dir+"/d/a", dir+"/d/c") },
		"mode":      func(dir, _ string) error { return os.Chmod(dir+"/d/a", 0o755) },
		"directory": func(dir, _ string) error { return os.Mkdir(dir+"/e", 0o755) },
	} {
		dir, linked := tree()
		if must(t, edit(dir, linked)); (digest(dir) == digest(first)) != (name == "") {
			t.Errorf("edit %q", name)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Store{t.TempDir(), 1 << 20}).DigestFiles(ctx, first); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestRememberedDigestSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	s, file := Store{t.TempDir(), 1 << 20}, jartest.Dir(t, jartest.Files{"a": "1"})+"/a"
	if _, err := s.DigestFiles(t.Context(), file); err != nil || s.Size() > 0 {
		t.Fatalf("remembered a file that could change within the clock's step: %v", err)
	}
	time.Sleep(clockStep)
	before, err := s.DigestFiles(t.Context(), file)
	again, _ := s.DigestFiles(t.Context(), file)
	if err != nil || s.Size() == 0 || again != before {
		t.Fatalf("not remembered: %v", err)
	}
	info, err := os.Stat(file)
	must(t, err, os.WriteFile(file, []byte("2"), 0o644), os.Chtimes(file, info.ModTime(), info.ModTime()))
	if after, _ := s.DigestFiles(t.Context(), file); after == before {
		t.Error("stale")
	}
}
