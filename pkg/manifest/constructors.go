package manifest

import (
	"slices"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// dropConstructors leaves the constructors of the classes that are never created to be listed only.
// It changes the AOT steps' hints alone: any other hint may be the user's wish.
func (m *merger) dropConstructors() {
	for _, c := range m.contributions {
		if c.origin.kind != aotv1.Origin_KIND_FRAMEWORK {
			continue
		}
		for _, hint := range c.hints {
			if access := hint.GetReflection(); slices.Contains(m.neverCreated, access.GetType().GetName()) {
				dropConstructorsOf(access, hint.GetDialect())
			}
		}
	}
}

func dropConstructorsOf(access *aotv1.TypeAccess, dialect aotv1.Dialect) {
	access.Methods = slices.DeleteFunc(access.Methods, func(method *aotv1.Method) bool { return method.GetName() == "<init>" })
	access.AllDeclaredConstructors, access.AllPublicConstructors = nil, nil
	if dialect == aotv1.Dialect_DIALECT_LEGACY { // The other one can always list them.
		access.QueryAllDeclaredConstructors, access.QueryAllPublicConstructors = new(true), new(true)
	}
}
