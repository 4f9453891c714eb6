module github.com/rules-aot/rules_aot/devenv

go 1.26.0
