#!/usr/bin/env bash
# Usage: mirrors.sh PREFIX
# Assembles Bazel, GraalVM and the linters from package mirrors, and installs nothing outside PREFIX.
set -euo pipefail
prefix=$1
devenv=$(cd "$(dirname "$0")" && pwd -P)
# shellcheck source=devenv/stamp.sh
source "$devenv/stamp.sh"

for tool in apt-get dpkg flock g++ gcc go micromamba mvn; do
  command -v $tool >/dev/null || { echo "devenv: $tool is needed and is not on PATH"; exit 1; }
done

install_linters() {
  rm -rf "$prefix/linters"
  micromamba create -qy -p "$prefix/linters" --override-channels -c conda-forge \
    buildifier=8.5.1 buf=1.66.0 shellcheck=0.11.0 >/dev/null
  # It reads no newer Go than the one that compiled it.
  GOBIN=$prefix/linters/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
  ln -sf "$prefix"/linters/bin/{golangci-lint,buildifier,buf,shellcheck} "$prefix/bin"
}

install_bazel() {
  "$devenv/bazel/install.sh" "$prefix/bazel" "$prefix/graalvm"
  ln -sf "$prefix/bazel/bin/bazel" "$prefix/bin"
}

mkdir -p "$prefix/bin" "$prefix/graalvm"
exec 9>"$prefix/lock"
flock 9
"$devenv/graalvm/install.sh" "$prefix/graalvm/home" 9>&-
install_once "$prefix/linters.stamp" install_linters "$0" 9>&-
install_once "$prefix/bazel.stamp" install_bazel "$devenv/bazel" "$devenv/debian.sh" 9>&-
