module github.com/rules-aot/rules_aot/devenv

go 1.27.0

require (
	github.com/google/go-cmp v0.7.0
	go.starlark.net v0.0.0-20261021141710-4f4267fb140d
	golang.org/x/tools v0.54.0
	google.golang.org/grpc v1.86.0
	google.golang.org/protobuf v1.36.12
)

require (
	golang.org/x/net v0.65.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20261221170044-6871568f69e5 // indirect
)
