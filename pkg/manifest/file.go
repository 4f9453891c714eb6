// Package manifest merges every source of reachability metadata into one [aotv1.Manifest], and
// stores, exports and explains it.
package manifest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	// FormatVersion is the newest format. [Load] reads it and every earlier one.
	FormatVersion = 2
	// plainFormat is what [Merge] makes unless an AOT step takes something out of the image.
	plainFormat = 1
	// MaxSize is the limit on a stored manifest.
	MaxSize = 1 << 30
)

// Save writes m whole or not at all. Equal manifests give equal bytes.
func Save(path string, m *aotv1.Manifest) error {
	content, err := proto.MarshalOptions{Deterministic: true}.Marshal(m)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if len(content) > MaxSize {
		return tooLarge(path, MaxSize)
	}
	if err := prepareFile(path); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

// prepareFile makes the directory of an output, and refuses to replace anything but a file.
func prepareFile(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it exists and is not a regular file", path)
	}
	return os.MkdirAll(filepath.Dir(path), 0o755)
}

// Load reads a manifest that [Save] wrote. An error is a [*diag.Error].
func Load(path string) (*aotv1.Manifest, error) {
	content, err := readFile(path, MaxSize)
	if err != nil {
		return nil, err
	}
	m := &aotv1.Manifest{}
	err = proto.Unmarshal(content, m)
	if err == nil && m.GetFormatVersion() > FormatVersion {
		return nil, &diag.Error{
			ID:       "newer-manifest",
			Position: diag.Position{Source: path},
			Message:  fmt.Sprintf("the manifest has format %d, and this release reads formats up to %d", m.GetFormatVersion(), FormatVersion),
			Fix:      "use a newer release of rules_aot",
		}
	}
	if err != nil || m.GetFormatVersion() == 0 || !indexesHold(m) {
		return nil, &diag.Error{
			ID:       "damaged-manifest",
			Position: diag.Position{Source: path},
			Message:  "the file is not a manifest, or is damaged",
			Fix:      "write it again with aot merge",
			Cause:    err,
		}
	}
	return m, nil
}

func indexesHold(m *aotv1.Manifest) bool {
	hold := true
	below := func(limit int, indexes ...uint32) {
		hold = hold && (len(indexes) == 0 || int64(slices.Max(indexes)) < int64(limit))
	}
	origins := len(m.GetOrigins())
	for _, hint := range m.GetHints() {
		below(origins, hint.GetOrigins()...)
		access := metadata.Access(hint)
		for _, method := range slices.Concat(access.GetMethods(), access.GetQueriedMethods()) {
			below(origins, method.GetOrigins()...)
		}
		for _, field := range access.GetFields() {
			below(origins, field.GetOrigins()...)
		}
	}
	for _, file := range m.GetPropertiesFiles() {
		below(origins, file.GetOrigin())
	}
	for _, initialization := range m.GetOptions().GetClassInitialization() {
		below(origins, initialization.GetOrigins()...)
	}
	for _, feature := range m.GetOptions().GetFeatures() {
		below(origins, feature.GetOrigins()...)
	}
	for _, arguments := range m.GetOptions().GetArguments() {
		below(origins, arguments.GetOrigin())
	}
	for _, duplicates := range m.GetDuplicateClasses() {
		hold = hold && len(duplicates.GetEntries()) > 0 && len(duplicates.GetClasses()) > 0
		below(len(m.GetClassPath()), duplicates.GetEntries()...)
	}
	return hold
}

// readFile reads a regular file of at most limit bytes. Its error is a [*diag.Error].
func readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unreadable(path, err)
	case !info.Mode().IsRegular():
		return nil, unreadable(path, errors.New("it is not a regular file"))
	case info.Size() > limit:
		return nil, tooLarge(path, limit)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	return content, nil
}

func unreadable(path string, cause error) error {
	return diag.Unreadable(diag.Position{Source: path}, cause)
}

func tooLarge(path string, limit int64) error {
	message := fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20)
	return &diag.Error{ID: "limit-exceeded", Position: diag.Position{Source: path}, Message: message}
}
