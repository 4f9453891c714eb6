package verify

import (
	"slices"
	"strings"
)

// Quarkus's augmentation generates the first two.
const (
	quarkusFeature     = "io.quarkus.runner.Feature"
	quarkusApplication = "io.quarkus.runner.ApplicationImpl"
	// quarkusThreadFactory gets no hint from Quarkus, and the JDK does without a factory that it cannot create.
	quarkusThreadFactory = "io.quarkus.bootstrap.forkjoin.QuarkusForkJoinWorkerThreadFactory"
)

// quarkusArguments returns the options that do what Quarkus's Feature does: it has the application
// and every class initialized at build time, but the other classes and packages that it names.
func (c *code) quarkusArguments() []string {
	feature := c.class(quarkusFeature)
	if feature == nil {
		return nil
	}
	late := slices.DeleteFunc(slices.Clone(feature.Strings), func(name string) bool { return name == quarkusApplication })
	return []string{"--initialize-at-build-time", "--initialize-at-run-time=" + strings.Join(late, ",")}
}
