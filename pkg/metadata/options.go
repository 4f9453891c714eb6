package metadata

import (
	"strings"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Reference is a metadata file that a builder option names.
type Reference struct {
	Kind Kind
	Name string
	// OnClassPath holds if the builder loads Name from every class path entry that has it.
	// Otherwise Name is a path in the file system.
	OnClassPath bool
	// Optional holds if it is no error that nothing has the name.
	Optional bool
}

var optionPrefixes = map[string]Kind{
	"-H:ReachabilityMetadata":           Unified,
	"-H:ReflectionConfiguration":        Reflect,
	"-H:JNIConfiguration":               JNI,
	"-H:ResourceConfiguration":          Resource,
	"-H:DynamicProxyConfiguration":      Proxy,
	"-H:SerializationConfiguration":     Serialization,
	"-H:SerializationDenyConfiguration": SerializationDeny,
	"-H:PredefinedClassesConfiguration": PredefinedClasses,
}

func splitOption(word string) (option string, values []string) {
	option, list, _ := strings.Cut(word, "=")
	for value := range strings.SplitSeq(list, ",") {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return option, values
}

// References returns the files that one argument, such as -H:ReflectionConfigurationResources=a,b,
// makes the builder read.
func References(word string) []Reference {
	option, names := splitOption(word)
	var references []Reference
	for _, name := range names {
		if kind, ok := optionPrefixes[strings.TrimSuffix(option, "Resources")]; ok {
			references = append(references, Reference{Kind: kind, Name: name, OnClassPath: true})
		} else if kind, ok := optionPrefixes[strings.TrimSuffix(option, "Files")]; ok {
			references = append(references, Reference{Kind: kind, Name: name})
		} else if roots := option == "-H:ConfigurationResourceRoots"; roots || option == "-H:ConfigurationFileDirectories" {
			for _, kind := range JSONKinds() {
				references = append(references, Reference{Kind: kind, Name: name + "/" + string(kind), OnClassPath: roots, Optional: true})
			}
		}
	}
	return references
}

// Initializations returns the class initialization that one argument sets, without origins.
func Initializations(word string) []*aotv1.ClassInitialization {
	option, names := splitOption(word)
	var all []*aotv1.ClassInitialization
	for _, name := range names {
		time := aotv1.ClassInitialization_TIME_RUN
		switch option {
		case "--initialize-at-run-time", "--delay-class-initialization-to-runtime", "--rerun-class-initialization-at-runtime":
		case "--initialize-at-build-time":
			time = aotv1.ClassInitialization_TIME_BUILD
		case "-H:ClassInitialization":
			var moment string
			if name, moment, _ = strings.Cut(name, ":"); moment == "build_time" {
				time = aotv1.ClassInitialization_TIME_BUILD
			}
		default:
			return nil
		}
		all = append(all, &aotv1.ClassInitialization{Name: name, Time: time})
	}
	return all
}

// Features returns the feature classes that one argument turns on.
func Features(word string) []string {
	if option, names := splitOption(word); option == "--features" || option == "-H:Features" {
		return names
	}
	return nil
}
