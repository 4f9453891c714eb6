//go:build unix

package claim

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestWaitAdmitsOneAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	var (
		group  sync.WaitGroup
		inside atomic.Int32
	)
	for range 6 {
		group.Go(func() {
			release, err := Wait(t.Context(), path, func() {})
			if err != nil {
				t.Error(err)
				return
			}
			if inside.Add(1) != 1 {
				t.Error("two hold the file")
			}
			time.Sleep(5 * time.Millisecond)
			inside.Add(-1)
			release()
		})
	}
	group.Wait()
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is left")
	}
}

func TestWaitIsCancelled(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	release, err := Wait(t.Context(), path, func() { t.Error("waits for nobody") })
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Wait(ctx, path, cancel); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestNewScratchRemovesOnlyLeftovers(t *testing.T) {
	parent := t.TempDir()
	create := func() *Scratch {
		scratch, err := NewScratch(parent)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = scratch.Remove() })
		return scratch
	}
	live, killed, users := create(), create(), filepath.Join(parent, ".aot-scratch-notes")
	if err := errors.Join(killed.held.Close(), os.Mkdir(users, 0o755)); err != nil {
		t.Fatal(err)
	}
	create()
	for dir, want := range map[string]bool{live.Dir: true, users: true, killed.Dir: false} {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
