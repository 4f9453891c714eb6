package repository

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// Upstream is where the repository's makers publish it, for [Locator.DownloadFrom].
const Upstream = "https://github.com/oracle/graalvm-reachability-metadata/releases/download"

const (
	artifactName    = "graalvm-reachability-metadata"
	mavenGroup      = "org.graalvm.buildtools"
	maxDownloadSize = 64 << 20
	downloadTimeout = 2 * time.Minute
)

// ErrUnavailable is the cause of the error of [Locator.Open] when the release cannot be had.
var ErrUnavailable = errors.New("the metadata repository is unavailable")

// Release is one published zip of the repository.
type Release struct {
	Version string
	// SHA256 is in lower-case hexadecimal.
	SHA256 string
	// MavenVersion is the release of GraalVM's build plugins that has the same zip as an artifact.
	MavenVersion string
}

// DefaultRelease returns the release that the Bazel rules use by default.
func DefaultRelease() Release {
	return Release{Version: "1.0.9", SHA256: "909d1597ffa87987c5e81dcfbebb699226472f38a86a1f34b0e46ebf3a6707e8", MavenVersion: "1.1.8"}
}

// Path returns the zip's place below [Upstream] or a mirror of it.
func (r Release) Path() string { return r.Version + "/" + r.fileName() }

func (r Release) fileName() string { return artifactName + "-" + r.Version + ".zip" }

// Locator says where a release is looked for. It skips the places that are empty.
type Locator struct {
	// Release defaults to [DefaultRelease].
	Release Release
	// CacheDir holds downloads.
	CacheDir string
	// MavenRepository is a directory such as [LocalMavenRepository].
	MavenRepository string
	// DownloadFrom is [Upstream] or a mirror of it. Errors name only its host, so it may hold a password.
	DownloadFrom string
}

// Open returns the first copy that has the release's checksum: in CacheDir, in MavenRepository,
// or downloaded into CacheDir. If there is none, the error wraps [ErrUnavailable].
func (l Locator) Open(ctx context.Context) (*Repository, error) {
	release := cmp.Or(l.Release, DefaultRelease())
	cached := filepath.Join(l.CacheDir, release.fileName())
	inMaven := filepath.Join(l.MavenRepository, strings.ReplaceAll(mavenGroup, ".", "/"), artifactName, release.MavenVersion,
		artifactName+"-"+release.MavenVersion+"-repository.zip")
	for _, place := range [][2]string{{l.CacheDir, cached}, {l.MavenRepository, inMaven}} {
		if place[0] == "" {
			continue
		}
		if found, err := Open(place[1], release.SHA256); err == nil {
			return found, nil
		}
	}

	message := "release " + release.Version + " of the metadata repository is not on this machine"
	switch {
	case l.DownloadFrom == "":
	case l.CacheDir == "":
		message += ", and there is no cache directory to download it into"
	default:
		err := download(ctx, l.DownloadFrom, release, cached)
		if err == nil {
			return Open(cached, "")
		}
		message += ", and its download failed: " + err.Error()
	}
	return nil, cmp.Or(ctx.Err(), error(&diag.Error{
		ID:      "no-repository",
		Message: message + "; without its hints, libraries may fail at run time",
		Fix: fmt.Sprintf("have Maven fetch it: mvn dependency:get -Dtransitive=false -Dartifact=%s:%s:%s:zip:repository\n"+
			"or pass --repository with a copy of %s/%s\n"+
			"or set AOT_REPOSITORY_MIRROR for aot build to a URL that has %[5]s below it\n"+
			"or go without, with --no-repository", mavenGroup, artifactName, release.MavenVersion, Upstream, release.Path()),
		Cause: ErrUnavailable,
	}))
}

func download(ctx context.Context, base string, release Release, path string) error {
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return errors.New("the mirror is not an http or https URL")
	}
	content, err := get(ctx, address.JoinPath(release.Path()))
	if withURL, ok := errors.AsType[*url.Error](err); ok { // The URL may hold a token.
		err = withURL.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address.Host, err)
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(content)); got != release.SHA256 {
		return fmt.Errorf("%s sent a file with the SHA-256 %s, not %s", address.Host, got, release.SHA256)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

func get(ctx context.Context, address *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d, %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return io.ReadAll(io.LimitReader(response.Body, maxDownloadSize))
}

// LocalMavenRepository returns the localRepository of the user's Maven settings, else
// ~/.m2/repository, or "" if there is no home directory.
func LocalMavenRepository() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	var settings struct {
		Local string `xml:"localRepository"`
	}
	// Settings that cannot be read leave the default, where a wrong file fails its checksum.
	content, _ := os.ReadFile(filepath.Join(home, ".m2", "settings.xml"))
	content, _ = metadata.Decode(content)
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	_ = decoder.Decode(&settings)
	local := strings.ReplaceAll(strings.TrimSpace(settings.Local), "${user.home}", home)
	return cmp.Or(local, filepath.Join(home, ".m2", "repository"))
}
