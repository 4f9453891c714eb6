package maven

import "strings"

// Label returns the artifact's target in a repository of rules_jvm_external, such as
// "@maven//:com_google_guava_guava".
func (c Coordinates) Label(repository string) string {
	name := c.Module()
	if c.Classifier != "" && c.Classifier != "sources" && c.Classifier != "natives" {
		name += ":" + c.Classifier
	}
	return "@" + repository + "//:" + strings.Map(func(r rune) rune {
		if strings.ContainsRune(".-:/+$", r) {
			return '_'
		}
		return r
	}, name)
}
