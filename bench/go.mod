module github.com/rules-aot/rules_aot/bench

go 1.27.0
