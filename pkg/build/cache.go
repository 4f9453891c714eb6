package build

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// DefaultCacheSize holds about fifty executables of a Spring Boot service.
const DefaultCacheSize = 5_000_000_000

// Cache keeps the results of the AOT steps and of the compile under a digest of their inputs. Any
// number of processes may share one, and its directory may be deleted at any time.
type Cache struct {
	// Dir is empty for no cache.
	Dir string
	// MaxSize is in bytes, and zero means [DefaultCacheSize]. What was used longest ago goes first.
	MaxSize int64
}

// Size returns the bytes in use.
func (c Cache) Size() int64 { return c.store().Size() }

func (c Cache) store() cache.Store {
	return cache.Store{Dir: filepath.Join(c.Dir, "results"), MaxSize: cmp.Or(c.MaxSize, DefaultCacheSize)}
}

// toolDigest stands for all of our code, and for the known fixes and Java sources inside it.
func (c Cache) toolDigest() func(context.Context) (cache.Key, error) {
	var (
		once   sync.Once
		digest cache.Key
		err    error
	)
	return func(ctx context.Context) (cache.Key, error) {
		once.Do(func() {
			program := "/proc/self/exe" // The file that is running, also after an upgrade has replaced it.
			if runtime.GOOS != "linux" {
				program, _ = os.Executable()
			}
			if _, err = os.Stat(program); err == nil {
				digest, err = c.store().DigestFiles(ctx, program)
			}
		})
		return digest, err
	}
}

// cached makes the directory dir, from the cache or else by work. Trouble with the cache is a warning.
func (j *job) cached(ctx context.Context, step, dir string, inputs func() (cache.Key, error), work func() error) (hit bool, err error) {
	if j.Cache.Dir == "" {
		return false, j.step(step, work)
	}
	key, err := inputs()
	if err != nil {
		j.warnUncached(ctx, step, err)
		return false, j.step(step, work)
	}
	store := j.Cache.store()
	if hit = store.Get(key, dir); !hit {
		defer store.Lock(ctx, key, func() { j.report(Event{Step: step, State: Waiting}) })()
		hit = store.Get(key, dir)
	}
	if hit {
		j.report(Event{Step: step, State: Cached})
		return true, ctx.Err()
	}
	if err := cmp.Or(ctx.Err(), j.step(step, work)); err != nil {
		return false, err
	}
	// An input that was edited meanwhile would leave a result under a key that is not its own.
	after, err := inputs()
	if err == nil && after != key {
		err = errors.New("its inputs changed while it ran")
	}
	if err == nil {
		err = store.Put(key, dir)
	}
	if err != nil {
		j.warnUncached(ctx, step, err)
	}
	return false, ctx.Err()
}

func (j *job) warnUncached(ctx context.Context, step string, cause error) {
	if ctx.Err() == nil {
		j.report(Event{Step: step, State: Warned, Warning: &diag.Error{
			ID:       "not-cached",
			Severity: diag.Likely,
			Subject:  step,
			Message:  "the result of the " + step + " step is not cached: " + cause.Error(),
			Cause:    cause,
		}})
	}
}
