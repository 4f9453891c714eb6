#!/usr/bin/env bash
# Usage: install.sh PREFIX
# Unpacks Debian's PostgreSQL and Redis for the examples' tests. PREFIX/bin gets initdb, postgres and redis-server.
set -euo pipefail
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

install_servers() {
  local postgresql libraries program
  rm -rf root bin apt
  debian_open "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$prefix/apt"
  postgresql=$("${debian_apt[@]}" install --simulate --no-install-recommends postgresql | awk '/^Inst postgresql-[0-9]+ / {print $2}')
  # Only the libraries that the machine lacks. LLVM and Z3 serve PostgreSQL's optional JIT.
  mapfile -t libraries < <("${debian_apt[@]}" -o Dir::State::status=/var/lib/dpkg/status install --simulate --no-install-recommends \
    "$postgresql" redis-server | awk '/^Inst lib/ && $3 !~ /^\[/ && $2 !~ /llvm|z3|perl/ {print $2}')
  debian_unpack root "$postgresql" redis-server redis-tools "${libraries[@]}"
  mkdir bin
  for program in "$prefix"/root/usr/lib/postgresql/*/bin/{initdb,postgres} "$prefix/root/usr/bin/redis-server"; do
    printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$prefix/root/usr/lib/$(gcc -print-multiarch)" "$program" >"bin/${program##*/}"
    chmod +x "bin/${program##*/}"
    "bin/${program##*/}" --version
  done
  rm -r apt
}

mkdir -p "$prefix"
cd "$prefix"
exec 9>lock
flock 9
install_once "$prefix/stamp" install_servers "$here" "$here/../debian.sh"
