package manifest

import (
	"context"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/repository"
)

// ifPresent, after an artifact's name, marks a setting that many programs share. It is dropped
// where the artifact is absent, and yields to a setting without the mark.
const ifPresent = "?"

// repositoryOptions resolves the marked pins and exclusions. An artifact is present if the
// repository is asked about it, which other artifacts' requirements can also cause.
func (m *merger) repositoryOptions(ctx context.Context) (repository.Options, error) {
	given := m.RepositoryOptions
	options := repository.Options{Pins: map[string]string{}, Strict: given.Strict}
	for artifact, version := range given.Pins {
		if !strings.HasSuffix(artifact, ifPresent) {
			options.Pins[artifact] = version
		}
	}
	firm := slices.DeleteFunc(slices.Clone(given.Excludes), func(artifact string) bool { return strings.HasSuffix(artifact, ifPresent) })
	options.Excludes = firm
	if len(options.Pins) == len(given.Pins) && len(firm) == len(given.Excludes) {
		return options, nil
	}

	// Excluding an artifact drops its requirements, so exclusions are added one at a time.
	for {
		selections, err := m.Repository.Select(ctx, m.ClassPath, repository.Options{Excludes: options.Excludes})
		if err != nil {
			return options, err
		}
		next := slices.IndexFunc(selections, func(selection repository.Selection) bool {
			artifact := selection.Coordinates.Module()
			return slices.Contains(given.Excludes, artifact+ifPresent) && !slices.Contains(options.Excludes, artifact) && options.Pins[artifact] == ""
		})
		if next >= 0 {
			options.Excludes = append(options.Excludes, selections[next].Coordinates.Module())
			continue
		}
		for _, selection := range selections {
			artifact := selection.Coordinates.Module()
			if version, pinned := given.Pins[artifact+ifPresent]; pinned && given.Pins[artifact] == "" && !slices.Contains(firm, artifact) {
				options.Pins[artifact] = version
			}
		}
		return options, nil
	}
}
