module github.com/rules-aot/rules_aot/devenv

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/tools v0.54.0
)
