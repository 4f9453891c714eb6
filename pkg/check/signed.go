package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// signedJars finds generated classes in the package of a signed jar. Java wants one signer for a package.
func (p *program) signedJars(context.Context) (findings []*Finding, _ error) {
	entries := p.ClassPath.Entries()
	for _, signed := range entries {
		if !slices.ContainsFunc(slices.Collect(signed.Files("META-INF/")), isSignature) {
			continue
		}
		packages := map[string]bool{}
		for file := range signed.Files("") {
			packages[path.Dir(file)] = packages[path.Dir(file)] || path.Ext(file) == ".class"
		}
		for i, record := range p.Manifest.GetClassPath() {
			if !record.GetFramework() {
				continue
			}
			for file := range entries[i].Files("") {
				if path.Ext(file) == ".class" && packages[path.Dir(file)] {
					findings = append(findings, signedJar(signed, file))
					break
				}
			}
		}
	}
	return findings, nil
}

func isSignature(file string) bool {
	return path.Dir(file) == "META-INF" && strings.EqualFold(path.Ext(file), ".SF")
}

func signedJar(signed *classpath.Entry, generated string) *Finding {
	return &Finding{
		ID: "signed-jar", Subject: strings.ReplaceAll(path.Dir(generated), "/", "."), Position: signed.Position(""),
		Message: fmt.Sprintf("this jar is signed, so Java refuses to load the generated %s into one of its packages", generated),
		Fix:     "use a copy of the jar without its META-INF/*.SF file",
	}
}
