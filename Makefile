# Every recipe runs through devenv/run, which installs Bazel, GraalVM and the linters on first use.
SHELL := devenv/run
.SHELLFLAGS := bash -euo pipefail -c
.NOTPARALLEL:

GO_MODULES := . devenv bench gazelle
MORE_TESTS := test-native-services test-init test-images test-faults test-native-tests test-page test-cross test-remote test-reproducible test-containers test-generated test-install test-gazelle
files = $$(git ls-files --cached --others --exclude-standard $(1))

# in_bazel DIR,COMMAND runs Bazel there and shuts its server down, also after a failure.
in_bazel = cd $(1) && trap 'bazel shutdown' EXIT && bazel $(2)
e2e = go test -count=1 -timeout=90m -v -tags=e2e ./e2e -run='$(1)'

.PHONY: demo bench bench-width test test-all lint generate release test-go test-jvm test-rules test-examples test-services $(MORE_TESTS)

demo:
	examples/spring-boot/demo.sh

# Against native-maven-plugin: up to an hour on two cores, with nothing else running.
bench:
	go -C bench run ./maven

bench-width:
	go -C bench run ./width

test: lint test-go test-jvm test-rules test-examples test-services

test-all: test $(MORE_TESTS)

lint:
	for module in $(GO_MODULES); do (cd $$module && golangci-lint run --build-tags=e2e,jvm ./...); done
	buildifier -mode=check -lint=warn $(call files,'*.bazel' '*.bzl' '*.BUILD')
	buf lint
	npx --yes --package=typescript@7.1.2 tsc --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022,dom,dom.iterable pkg/report/page/*.js
	shellcheck -x $(call files,'*.sh' devenv/run .ci/run)

test-go:
	for module in $(GO_MODULES); do (cd $$module && go test ./...); done
	go -C devenv test -count=1 ./reference # The cache does not watch the .bzl files.

# The frameworks' real AOT steps, the recorder and real bytecode, on a JVM.
test-jvm:
	go test -count=1 -tags=jvm ./pkg/framework/... ./internal/callsite ./pkg/verify

# Everything in Bazel that needs no native compile.
test-rules:
	$(call in_bazel,.,test --test_output=errors //rules/...)
	$(call e2e,^Test(Extension|Rules))

test-examples:
	$(call e2e,^TestExample)

# The other examples, on a JVM and against their hints.
test-services:
	$(call e2e,^TestServicesOnJVM)

test-native-services:
	$(call e2e,^TestServicesNatively)

test-init:
	$(call e2e,^TestInit)

# Further native compiles: options, side libraries and the builder's failures.
test-images:
	$(call e2e,^TestImage)

# Seeded faults that really fail natively, against check, verify and trace.
test-faults:
	$(call e2e,^Test(Faults|Trace))

test-native-tests:
	$(call e2e,^TestNativeTest)

# The report's page. It needs chromium on PATH.
test-page:
	$(call e2e,^TestPage)

test-cross:
	$(call e2e,^TestCross)

test-remote:
	$(call e2e,^TestRemote)

test-reproducible:
	$(call e2e,^Test(Reproducible|Build|Frameworks))

test-containers:
	$(call e2e,^TestContainer)

test-gazelle:
	$(call e2e,^TestGazelle)

test-generated:
	buf generate && git diff --exit-code proto
	$(call in_bazel,.,run //:gazelle -- -mode=diff)

# Each way to install, as docs/getting-started.md shows it. Three small native compiles.
test-install:
	for os in darwin windows; do GOOS=$$os go vet ./tools/...; done
	$(call e2e,^TestInstall)

generate:
	buf generate
	go -C devenv run ./reference
	go test ./tools/aot -run=TestReference -write-reference
	$(call in_bazel,.,run //:gazelle)

# It needs none of devenv's tools. See docs/releasing.md.
release: SHELL := sh
release: .SHELLFLAGS := -c
release:
	tools/release.sh dist $(VERSION)
