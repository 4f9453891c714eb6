module github.com/rules-aot/rules_aot/bench

go 1.26.0
