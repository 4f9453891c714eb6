package repository_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

const (
	inCache = "graalvm-reachability-metadata-7.0.zip"
	inMaven = "org/graalvm/buildtools/graalvm-reachability-metadata/8.0/graalvm-reachability-metadata-8.0-repository.zip"
)

func testRelease() (repository.Release, string) {
	zip := jartest.Zip(current)
	return repository.Release{Version: "7.0", MavenVersion: "8.0", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(zip)))}, zip
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestDefaultReleaseIsBazelsPin(t *testing.T) {
	release := repository.DefaultRelease()
	for file, want := range map[string]string{
		"MODULE.bazel":            fmt.Sprintf("sha256 = %q,\n    url = \"%s/%s\",", release.SHA256, repository.Upstream, release.Path()),
		"devenv/bazel/install.sh": ":graalvm-reachability-metadata:" + release.MavenVersion + ":zip:repository",
	} {
		if content, err := os.ReadFile("../../" + file); err != nil || !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %s (%v)", file, want, err)
		}
	}
}

func TestLocatorDownloadsOnlyWhatIsNotAtHand(t *testing.T) {
	release, zip := testRelease()
	other := jartest.Zip(files{"g/a/index.json": "[]"})
	for name, c := range map[string]struct {
		cache, maven files
		downloads    int32
	}{
		"in the cache":  {files{inCache: zip}, nil, 0},
		"in Maven's":    {files{inCache: zip[:100]}, files{inMaven: zip}, 0},
		"nowhere":       {nil, nil, 1},
		"other content": {files{inCache: other}, files{inMaven: other}, 1},
	} {
		var downloads atomic.Int32
		mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if downloads.Add(1); r.URL.Path == "/base/7.0/"+inCache {
				fmt.Fprint(w, zip)
			}
		})
		locator := repository.Locator{Release: release, CacheDir: jartest.Dir(t, c.cache), MavenRepository: jartest.Dir(t, c.maven), DownloadFrom: mirror + "/base/"}
		for range 2 {
			if found, err := locator.Open(t.Context()); err != nil || !found.Contents().Has("net/common/index.json") {
				t.Errorf("%s: %v", name, err)
			}
		}
		if downloads.Load() != c.downloads {
			t.Errorf("%s: %d downloads", name, downloads.Load())
		}
	}
}

func TestFailedDownloadKeepsNothingAndTellsNoSecret(t *testing.T) {
	release, zip := testRelease()
	withSecrets := func(handler http.HandlerFunc) string {
		return strings.Replace(serve(t, handler), "//", "//canary:canary@", 1) + "/canary?token=canary"
	}
	for want, mirror := range map[string]string{
		"is not on this machine;": "",
		"not an http or https":    "http://canary:canary@[",
		"status 404":              withSecrets(http.NotFound),
		"with the SHA-256":        withSecrets(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Log in") }),
		"unexpected EOF": withSecrets(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(zip)))
			fmt.Fprint(w, zip[:100])
		}),
		": EOF": withSecrets(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	} {
		cache := t.TempDir()
		_, err := repository.Locator{Release: release, CacheDir: cache, DownloadFrom: mirror}.Open(t.Context())
		if !errors.Is(err, repository.ErrUnavailable) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("got %v, want %q", err, want)
		}
		if left, _ := os.ReadDir(cache); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func TestDownloadIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	mirror := serve(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if _, err := (repository.Locator{CacheDir: t.TempDir(), DownloadFrom: mirror}).Open(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestLocalMavenRepository(t *testing.T) {
	moved := "<?xml version='1.0' encoding='UTF-16'?>\r\n<settings xmlns='x'><localRepository> ${user.home}/m </localRepository></settings>"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(moved)
	for settings, want := range map[string]string{"<settings/>": ".m2/repository", "<sett": ".m2/repository", moved: "m", wide: "m"} {
		home := jartest.Dir(t, files{".m2/settings.xml": settings})
		t.Setenv("HOME", home)
		if got := repository.LocalMavenRepository(); got != filepath.Join(home, want) {
			t.Errorf("%q: got %s", settings, got)
		}
	}
}

func TestNeeded(t *testing.T) {
	for jar, want := range map[string]bool{
		jartest.Jar(t, "lib.jar", files{"x": ""}):                          false,
		jartest.Jar(t, "lib.jar", files{}.WithPom("g:lib:1")):              true,
		jartest.Jar(t, "tomcat-core-10.1.jar", files{"x": ""}):             true,
		jartest.Jar(t, "app-1.0.jar", jartest.Boot("a.M", files{"x": ""})): false,
	} {
		if cp, err := classpath.Open(t.Context(), classpath.Sources(jar)); err != nil || repository.Needed(cp) != want {
			t.Errorf("%s: want %t (%v)", jar, want, err)
		}
	}
}

func TestOpenFS(t *testing.T) {
	_, zip := testRelease()
	fsys := fstest.MapFS{"r.zip": {Data: []byte(zip)}, "dir/net/common/index.json": {Data: []byte(current["net/common/index.json"])}}
	for _, location := range []string{"r.zip", "dir"} {
		if found, err := repository.OpenFS(fsys, location); err != nil || !found.Contents().Has("net/common/index.json") {
			t.Errorf("%s: %v", location, err)
		}
	}
}
