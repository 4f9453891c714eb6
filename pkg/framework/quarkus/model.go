package quarkus

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// role is what an entry is to Quarkus, in the words of Augmenter.java.
type role string

const (
	// application entries are searched for beans and resources without a marker file or an index.
	application role = "application"
	runtime     role = "runtime"
	deployment  role = "deployment"
)

type member struct {
	*classpath.Entry
	role        role
	coordinates maven.Coordinates
	staged      string
}

// model is what Quarkus's build plugins would resolve from a POM.
type model struct {
	members []member
	// bootstrap is the class path of the JVM. Quarkus loads all else in class loaders of its own.
	bootstrap []string
}

// bootstrapPrefixes start the names of the artifacts that Quarkus's class loaders and our program are made of.
var bootstrapPrefixes = []string{"asm", "quarkus-bootstrap-", "quarkus-fs-util", "smallrye-common-", "wildfly-common"}

func stageModel(ctx context.Context, w *framework.Workspace) (*model, error) {
	core, _ := w.Request.ClassPath.FindClass(runtimeClass)
	properties, err := descriptor(core.Entry)
	if err != nil {
		return nil, err
	}
	parentFirst := strings.Split(properties["parent-first-artifacts"], ",")
	m := &model{members: assignRoles(w.Request)}
	for i := range m.members {
		member := &m.members[i]
		if member.staged, err = w.Stage(ctx, member.Entry); err != nil {
			return nil, err
		}
		isNamed := func(prefix string) bool { return strings.HasPrefix(member.coordinates.Artifact, prefix) }
		if slices.Contains(parentFirst, member.coordinates.Module()) || slices.ContainsFunc(bootstrapPrefixes, isNamed) {
			m.bootstrap = append(m.bootstrap, member.staged)
		}
	}
	return m, nil
}

// assignRoles gives each artifact one role. That of the class path wins, since the image gets its version.
func assignRoles(request framework.Request) (members []member) {
	entries := request.ClassPath.Entries()
	isOwn := func(entry *classpath.Entry) bool { return entry.Own || entry.IsDirectory() }
	firstIsOwn := !slices.ContainsFunc(entries, isOwn)
	taken := map[maven.Coordinates]bool{}
	for i, entry := range slices.Concat(entries, entriesOf(request.ProcessorPath)) {
		m := member{Entry: entry, role: runtime, coordinates: entry.Coordinates}
		key := maven.Coordinates{Group: m.coordinates.Group, Artifact: m.coordinates.Artifact, Classifier: m.coordinates.Classifier}
		switch {
		case i >= len(entries) && taken[key]:
			continue
		case i >= len(entries):
			m.role = deployment
		case isOwn(entry) || i == 0 && firstIsOwn:
			m.role = application
		}
		// Quarkus keeps one entry for each key.
		if key.IsZero() || taken[key] {
			m.coordinates = maven.Coordinates{Group: "unknown", Artifact: "entry" + strconv.Itoa(i), Version: "0"}
		}
		taken[key] = !key.IsZero()
		members = append(members, m)
	}
	return members
}
