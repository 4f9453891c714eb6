package oci_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/rules-aot/rules_aot/pkg/oci"
)

const password = "canary-secret"

var login = remote.WithAuth(&authn.Basic{Username: "ci", Password: password})

// startRegistry returns the address of a registry that wants the password.
func startRegistry(t *testing.T) string {
	t.Helper()
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func dockerLogin(t *testing.T, host, credentials string) {
	t.Helper()
	config := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(credentials)))
	t.Setenv("DOCKER_CONFIG", writeFiles(t, files{"config.json": config}))
}

func reference(t *testing.T, text string) name.Reference {
	t.Helper()
	parsed, err := name.ParseReference(text)
	check(t, err)
	return parsed
}

func TestPushIndex(t *testing.T) {
	host := startRegistry(t)
	dockerLogin(t, host, "ci:"+password)
	dir, digest := build(t, request(program(t, server, nil), program(t, armServer, nil)))
	pinned, err := oci.Push(t.Context(), asLinks(t, dir), oci.Destination{Repository: host + "/shop/server", Tags: []string{"1.0", "latest"}})
	check(t, err)
	same(t, host+"/shop/server@"+digest, pinned)

	index, err := remote.Index(reference(t, pinned), login)
	check(t, err)
	check(t, validate.Index(index))
	for _, c := range []struct {
		tag, architecture, loader string
		want                      object
	}{{"1.0", "amd64", loader, server}, {"latest", "arm64", armLoader, armServer}} {
		image, err := remote.Image(reference(t, host+"/shop/server:"+c.tag), login, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: c.architecture}))
		check(t, err)
		found := contents(t, image)
		same(t, c.want.String(), found["app/server"])
		same(t, []string{filepath.Base(c.loader), "libc.so.6"}, under(found, "usr/lib/"))
	}
}

func TestPushWithoutTags(t *testing.T) {
	host := startRegistry(t)
	dockerLogin(t, host, "ci:"+password)
	dir, _ := build(t, request(program(t, server, nil)))
	pinned, err := oci.Push(t.Context(), dir, oci.Destination{Repository: host + "/server"})
	check(t, err)
	image, err := remote.Image(reference(t, pinned), login)
	check(t, err)
	check(t, validate.Image(image))
	if _, err := remote.Head(reference(t, host+"/server:latest"), login); err == nil {
		t.Error("the push made a tag")
	}
}

func TestFailedPushesKeepSecrets(t *testing.T) {
	host := startRegistry(t)
	dir, _ := build(t, request(program(t, server, nil)))
	for _, c := range []struct{ credentials, repository, tag, id, text string }{
		{"ci:old-" + password, host + "/server", "1", "push-failed", "401"},
		{password, host + "/server", "1", "push-failed", "config.json"},
		{"ci:x", "http://ci:" + password + "@" + host + "/server", "1", "bad-repository", "without a scheme"},
		{"ci:x", "ci:" + password + "@" + host + "/server", "1", "bad-repository", "without a scheme"},
		{"ci:x", host + "/Server", "1", "bad-repository", "lower case"},
		{"ci:x", host + "/server", "a/b", "bad-tag", "a/b"},
		{"ci:x", host + "/server", "", "bad-tag", `""`},
	} {
		dockerLogin(t, host, c.credentials)
		_, err := oci.Push(t.Context(), dir, oci.Destination{Repository: c.repository, Tags: []string{c.tag}})
		wantFault(t, err, c.id, c.text)
		for _, secret := range []string{password, base64.StdEncoding.EncodeToString([]byte(c.credentials))} {
			if strings.Contains(fmt.Sprint(err), secret) {
				t.Errorf("a secret is in %v", err)
			}
		}
	}
}

func TestTarball(t *testing.T) {
	dir, _ := build(t, request(program(t, server, nil), program(t, armServer, nil)))
	write := func(tags ...string) string {
		out := filepath.Join(t.TempDir(), "image.tar")
		check(t, oci.WriteTarball(t.Context(), asLinks(t, dir), "arm64", oci.Destination{Repository: "shop/server", Tags: tags}, out))
		return out
	}
	for wanted, out := range (files{"latest": write(), "b": write("a", "b")}) {
		tag := reference(t, "shop/server:"+wanted).(name.Tag)
		image, err := tarball.ImageFromPath(out, &tag)
		check(t, err)
		check(t, validate.Image(image))
		same(t, armServer.String(), contents(t, image)["app/server"])
	}

	variants := map[string]bool{}
	for range 10 {
		content, err := os.ReadFile(write("a", "b", "c"))
		check(t, err)
		variants[string(content)] = true
	}
	same(t, 1, len(variants))

	err := oci.WriteTarball(t.Context(), dir, "s390x", oci.Destination{Repository: "shop/server"}, filepath.Join(t.TempDir(), "none.tar"))
	wantFault(t, err, "bad-layout", "0 images for linux/s390x")
}
