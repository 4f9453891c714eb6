#!/usr/bin/env bash
# Usage: install.sh PREFIX
# Installs a remote execution server with a bare worker in PREFIX. See README.md beside this file.
set -euo pipefail
server_suite=forky
# This suite's core utilities need neither zlib nor OpenSSL, so actions cannot come to rely on those.
worker_suite=bookworm
worker_packages=(bash coreutils dash findutils grep sed
  libc-bin libc6 libacl1 libattr1 libgmp10 libpcre2-8-0 libselinux1 libtinfo6)

if [[ $# != 1 || -z $1 || $1 == -* ]]; then
  sed -n 's/^# Usage/Usage/p' "$0" >&2
  exit 2
fi
prefix=$(realpath -m "$1")
here=$(dirname "$(realpath "$0")")
# shellcheck source=devenv/debian.sh
source "$here/../debian.sh"
# shellcheck source=devenv/stamp.sh
source "$here/../stamp.sh"

fail() {
  echo "$0: $*" >&2
  exit 1
}

# These programs need a newer C library than the machine may have, so each runs through its own loader.
install_buildbox() {
  local packages program libraries=$prefix/server/usr/lib/x86_64-linux-gnu
  rm -rf server libexec apt
  debian_open $server_suite "$prefix/apt"
  mapfile -t packages < <("${debian_apt[@]}" install --simulate --no-install-recommends buildbox bubblewrap | awk '/^Inst/ {print $2}')
  debian_unpack server "${packages[@]:?}"
  mkdir libexec
  for program in buildbox-casd buildbox-fuse buildbox-run-bubblewrap bwrap; do
    printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' \
      "$libraries/ld-linux-x86-64.so.2" "$libraries" "$prefix/server/usr/bin/$program" >"libexec/$program"
  done
  chmod +x libexec/*
  rm -r apt
}

install_worker_root() {
  rm -rf root apt
  debian_open $worker_suite "$prefix/apt"
  debian_unpack root "${worker_packages[@]}"
  rm -r apt root/usr/share
  mkdir -p root/{dev,proc,tmp,work}
  echo "127.0.0.1 localhost buildbox" >root/etc/hosts
}

install_server_commands() {
  rm -rf bin sandbox
  install -D "$here/serve.sh" bin/serve
  install -D "$here/bwrap.sh" sandbox/bwrap
  GOWORK=off go -C "$here/shim" build -o "$prefix/bin/shim"
}

# Conda's ijar and singlejar find their libraries in Bazel's prefix. Here those are declared inputs.
install_portable_java_tools() {
  rm -rf java_tools
  cp -r "$bazel_java_tools" java_tools
  local tool files
  for tool in ijar=ijar_prebuilt_binary singlejar=prebuilt_singlejar; do
    files=java_tools/${tool#*=}.files
    install -D "java_tools/${tool%=*}" "$files/program"
    ldd "$files/program" | awk '$3 ~ /\/conda\// {print $3}' | xargs cp -L -t "$files"
    sed -i "/\"${tool#*=}\":/d" java_tools/BUILD.bazel
  done
  install "$here/java_tool.sh" java_tools
  cat "$here/java_tools.BUILD" >>java_tools/BUILD.bazel
  cat >bazelrc <<END
common --override_repository=rules_java~~toolchains~remote_java_tools=$prefix/java_tools
common --override_repository=rules_java~~toolchains~remote_java_tools_linux=$prefix/java_tools
common --repo_env=JAVA_HOME=${prefix%/*}/graalvm/home
END
}

bazel_java_tools=${prefix%/*}/bazel/java_tools
[[ $(uname -sm) == "Linux x86_64" ]] || fail "needs Linux on amd64"
[[ -d $bazel_java_tools ]] || fail "PREFIX must be beside the bazel and graalvm directories that mirrors.sh makes"
mkdir -p "$prefix"
cd "$prefix"
[[ -e lock || -z $(ls -A) ]] || fail "will not write into $prefix, which this script did not make"
exec 9>lock
flock 9
install_once buildbox.stamp install_buildbox "$here/install.sh"
install_once root.stamp install_worker_root "$here/install.sh"
install_once commands.stamp install_server_commands "$here" "$here/../go.sum"
install_once java_tools.stamp install_portable_java_tools "$here" "$bazel_java_tools"
