// A module apart, so that users of the library and of aot do not inherit Gazelle's dependencies.
// Bazel does not read this file.
module github.com/rules-aot/rules_aot/gazelle

go 1.27.0

require (
	github.com/bazel-contrib/bazel-gazelle/v2 v2.0.0-beta.3
	github.com/bazelbuild/bazel-gazelle v0.55.0
	github.com/bazelbuild/buildtools v0.0.0-20250930140053-2eb4fccefb52
	github.com/rogpeppe/go-internal v1.16.0
	github.com/rules-aot/rules_aot v0.0.0
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.9 // indirect
	github.com/pmezard/go-difflib v1.0.0 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
	golang.org/x/tools/go/vcs v0.1.0-deprecated // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

replace github.com/rules-aot/rules_aot => ../
