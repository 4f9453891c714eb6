#!/usr/bin/env bash
# Usage: official.sh PREFIX
# Installs Bazelisk, the linters and the GraalVM that MODULE.bazel pins. Needs go and shellcheck.
set -euo pipefail
prefix=$1
devenv=$(cd "$(dirname "$0")" && pwd -P)
# shellcheck source=devenv/stamp.sh
source "$devenv/stamp.sh"

install_official_tools() {
  export GOBIN=$prefix/bin
  go install github.com/bazelbuild/bazelisk@v1.31.0
  cat >"$prefix/bazelrc" <<END
common --disk_cache=$prefix/disk-cache
END
  printf '#!/bin/sh\nUSE_BAZEL_VERSION=%s exec "%s" --bazelrc="%s" "$@"\n' \
    "\${USE_BAZEL_VERSION:-$(<"$devenv/../.bazelversion")}" "$GOBIN/bazelisk" "$prefix/bazelrc" >"$GOBIN/bazel"
  chmod +x "$GOBIN/bazel"

  local bazel=("$GOBIN/bazel" --output_base="$prefix/downloads") release
  release=$(cd "$devenv/.." && "${bazel[@]}" cquery --output=files //devenv:graalvm_release)
  (cd "$devenv/.." && "${bazel[@]}" shutdown)
  ln -sfn "$(dirname "$prefix/downloads/$release")" "$prefix/graalvm/home"

  go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
  go install github.com/bazelbuild/buildtools/buildifier@v0.0.0-20260319080235-05d2ebe49b0f
  go install github.com/bufbuild/buf/cmd/buf@v1.66.0
}

mkdir -p "$prefix/bin" "$prefix/graalvm"
install_once "$prefix/stamp" install_official_tools "$0" "$devenv/../MODULE.bazel" "$devenv/../.bazelversion"
