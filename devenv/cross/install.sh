#!/usr/bin/env bash
# Usage: install.sh PREFIX GRAALVM_HOME
# Installs pinned C toolchains, GraalVMs that match them and an emulator. See README.md beside this file.
set -euo pipefail
export LC_ALL=C
umask 022
DEBIAN_SUITE=trixie

fail() {
  echo "$0: $*" >&2
  exit 1
}

if [[ $# != 2 || -z $1 || $1 == -* ]]; then
  sed -n 's/^# Usage/Usage/p' "$0" >&2
  exit 2
fi
prefix=$(realpath -m "$1") base=$(realpath -m "$2")
here=$(dirname "$(realpath "$0")")
devenv=${here%/*} module=$prefix/module scratch=$prefix/scratch
[[ $(uname -sm) == "Linux x86_64" ]] || fail "runs only on Linux amd64"
[[ -f $base/.fingerprint ]] || fail "$base is not a GraalVM that devenv/graalvm/install.sh made"
if [[ -e $prefix && ! -f $prefix/lock && -n $(ls -A "$prefix") ]]; then
  fail "will not write into $prefix, which this script did not make"
fi

# shellcheck source=devenv/stamp.sh
source "$devenv/stamp.sh"
# shellcheck source=devenv/debian.sh
source "$devenv/debian.sh"
# shellcheck source=devenv/cross/compilers.sh
source "$here/compilers.sh"
# shellcheck source=devenv/cross/graalvms.sh
source "$here/graalvms.sh"

# Opens the package index, with arm64's packages, on first use.
need_debian() {
  [[ -d $scratch/apt ]] && return
  debian_open $DEBIAN_SUITE "$scratch/apt"
  debian_apt+=(-o APT::Architectures::=arm64)
  "${debian_apt[@]}" update --error-on=any
}

install_emulator() {
  need_debian
  debian_unpack "$scratch/qemu" qemu-user
  install -D "$scratch/qemu/usr/bin/qemu-aarch64" "$module/qemu/qemu-aarch64"
  ln -sf "$module/qemu/qemu-aarch64" "$prefix/bin"
  rm -rf "$prefix/debian-arm64"
  debian_unpack "$prefix/debian-arm64" {libc6,libgcc-s1,libstdc++6,zlib1g}:arm64
  ln -s usr/lib "$prefix/debian-arm64/lib"
}

install_cross_configuration() {
  local arch
  cp -r "$here/module" "$here/hook" "$prefix"
  for arch in amd64 arm64; do
    sed "s/linux_amd64/linux_$arch/" "$devenv/bazel/graalvm.BUILD" >"$prefix/graalvm-$arch/BUILD.bazel"
    touch "$prefix/graalvm-$arch/REPO.bazel"
  done
  local file content
  for file in bazelrc env; do
    content=$(<"$here/$file.in")
    echo "${content//@PREFIX@/"$prefix"}" >"$prefix/$file"
  done
}

mkdir -p "$prefix"
exec 9>"$prefix/lock"
flock 9
rm -rf "$scratch"
mkdir -p "$scratch" "$prefix/bin"
trap 'rm -rf "$scratch"' EXIT
{
  install_once "$prefix/compilers.stamp" install_pinned_compilers "$here/compilers.sh"
  install_once "$prefix/emulator.stamp" install_emulator "$here/install.sh"
  install_once "$prefix/graalvms.stamp" install_pinned_graalvms "$here"/{compilers,graalvms}.sh "$base/.fingerprint"
  install_once "$prefix/configuration.stamp" install_cross_configuration "$here" "$devenv/bazel/graalvm.BUILD"
} 9>&-
