package quarkus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

const (
	unlock = "-H:+UnlockExperimentalVMOptions"
	lock   = "-H:-UnlockExperimentalVMOptions"
)

var (
	// compileGives matches what the compile stage passes itself.
	compileGives = regexp.MustCompile(`^(--no-fallback$|-H:BuildOutputJSONFile=|-H:\+GenerateBuildArtifactsFile$)`)
	// compileDecides matches what would undo a choice of the compile stage.
	compileDecides = regexp.MustCompile(`^(--(auto|force)-fallback|-J-Xmx|-march=|-g$|--static$|--libc=|--shared$|--bundle-|-J-Xrunjdwp|-O.$)`)
)

// command is Quarkus's command line for native-image.
type command struct {
	arguments []string
	// exclusions are pairs of patterns, for a jar's path and for files in it.
	exclusions [][2]*regexp.Regexp
	jar        string
}

// parseCommand reads words that are joined by spaces and never quoted. They end in NAME -jar JAR.
func parseCommand(line string) (*command, error) {
	refuse := func(problem, fix string) error {
		return &diag.Error{ID: "quarkus-settings", Message: "quarkus: the builder's arguments " + problem, Fix: fix}
	}
	words := strings.Fields(line)
	end := len(words) - 3
	if end < 0 || words[end+1] != "-jar" {
		return nil, refuse("do not end in -jar and a jar", "use a tested version of Quarkus")
	}
	c := &command{jar: words[end+2]}
	for i := 0; i < end; i++ {
		switch word, last := words[i], len(c.arguments)-1; {
		case word == "--exclude-config" && i+2 < end:
			jar, jarErr := regexp.Compile(words[i+1])
			file, fileErr := regexp.Compile(words[i+2])
			if jarErr != nil || fileErr != nil {
				return nil, refuse(fmt.Sprintf("have --exclude-config %s %s, which only Java can match", words[i+1], words[i+2]), "use patterns without look-around")
			}
			c.exclusions, i = append(c.exclusions, [2]*regexp.Regexp{jar, file}), i+2
		case compileDecides.MatchString(word):
			return nil, &diag.Error{
				ID:       "quarkus-settings",
				Message:  "quarkus: a quarkus.native property asks for " + word + ", which is the compile's to choose",
				Fix:      "remove the property, and use the flag of aot build, such as --memory, --march, --debug or --link",
				BazelFix: "remove the property, and use the image's attribute, such as builder_size, march, debug or link",
			}
		case word == lock && last >= 0 && c.arguments[last] == unlock:
			c.arguments = c.arguments[:last]
		case !compileGives.MatchString(word):
			c.arguments = append(c.arguments, word)
		}
	}
	return c, nil
}

// excluded returns the metadata files of an entry that the builder would not have read.
func (c *command) excluded(m member) (files []string) {
	for file := range m.Files(metadata.Root) {
		if slices.ContainsFunc(c.exclusions, func(patterns [2]*regexp.Regexp) bool {
			return patterns[0].MatchString("/lib/"+m.copyName()) && patterns[1].MatchString("/"+file)
		}) {
			files = append(files, file)
		}
	}
	return files
}

// checkGraalVM refuses a builder older than the one that Quarkus wrote its arguments for. Quarkus
// numbers those before 25 in another way, and their arguments suit GraalVM 21.
func checkGraalVM(quarkus, expected, given string) error {
	expected = maven.Major(strings.TrimSpace(expected))
	if given == "" || maven.CompareVersions(expected, "25") < 0 || maven.CompareVersions(maven.Major(given), expected) >= 0 {
		return nil
	}
	return &diag.Error{
		ID:      "quarkus-version",
		Message: fmt.Sprintf("Quarkus %s builds for GraalVM %s, and this one is %s", quarkus, expected, given),
		Fix:     "use GraalVM " + expected + " or later",
	}
}
