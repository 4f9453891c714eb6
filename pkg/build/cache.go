package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// DefaultCacheSize holds about fifty executables of a Spring Boot service.
const DefaultCacheSize = 5_000_000_000

// Cache keeps the results of the AOT steps, the checks and the compile under a digest of their inputs. Any
// number of processes may share one, and its directory may be deleted at any time.
type Cache struct {
	// Dir is empty for no cache.
	Dir string
	// MaxSize is in bytes, and zero means [DefaultCacheSize]. What was used longest ago goes first.
	MaxSize int64
}

func (c Cache) store() cache.Store {
	return cache.Store{Dir: filepath.Join(c.Dir, "results"), MaxSize: cmp.Or(c.MaxSize, DefaultCacheSize)}
}

// toolDigest stands for all of our code, and for the known fixes and Java sources inside it.
func (c Cache) toolDigest(ctx context.Context) (cache.Key, error) {
	program := "/proc/self/exe" // The file that is running, also after an upgrade has replaced it.
	if runtime.GOOS != "linux" {
		program, _ = os.Executable()
	}
	file, err := os.Open(program)
	if err != nil {
		return cache.Key{}, err
	}
	defer file.Close()
	return c.store().DigestFiles(ctx, program)
}

// cached makes the directory dir, from the cache or else by work. Trouble with the cache is a warning.
func (j *job) cached(ctx context.Context, step, dir string, inputs func() (cache.Key, error), work func() error) (hit bool, err error) {
	if j.Cache.Dir == "" {
		return false, j.step(step, work)
	}
	key, err := j.key(inputs, j.classes)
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
	after, err := j.key(inputs, func() ([]byte, error) { return j.digestSources(ctx) })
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

// resultFile holds what a step returned, in the directory that is cached.
const resultFile = "result.json"

func writeResult(dir string, result any) error {
	content, err := json.Marshal(result)
	return cmp.Or(err, os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, resultFile), content, 0o644))
}

func readResult(dir string, result any) error {
	content, err := os.ReadFile(filepath.Join(dir, resultFile))
	return cmp.Or(err, json.Unmarshal(content, result))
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
