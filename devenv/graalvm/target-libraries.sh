#!/usr/bin/env bash
# Usage: target-libraries.sh GRAALVM_HOME OPENJDK_SOURCE amd64|aarch64 CC
# Compiles into GRAALVM_HOME the static libraries that executables for one architecture link with:
# the JDK's, and ours from glue/. CC must produce code for that architecture.
set -euo pipefail
export LC_ALL=C
if [[ $# != 4 || ! $3 =~ ^(amd64|aarch64)$ ]]; then
  sed -n 's/^# Usage/Usage/p' "$0" >&2
  exit 2
fi
home=$(realpath "$1") src=$(realpath "$2")/src arch=$3 cc=$4
if [[ $("$cc" -dumpmachine) != "${arch/amd64/x86_64}"-* ]]; then
  echo "$cc does not compile for $arch" >&2
  exit 2
fi
here=$(dirname "$(realpath "$0")")
ar=$("$cc" -print-prog-name=ar) nm=$("$cc" -print-prog-name=nm)
static=$home/lib/static/linux-$arch/glibc clibraries=$home/lib/svm/clibraries/linux-$arch
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each is MODULE/LIBRARY.
jdk_libraries=(java.base/{java,net,nio,zip} java.management/management java.prefs/prefs java.rmi/rmi
  jdk.attach/attach jdk.management/management_ext jdk.management.agent/management_agent jdk.net/extnet
  jdk.security.auth/jaas)
common_flags=(-O2 -fPIC -ffunction-sections -fdata-sections -D_GNU_SOURCE -I"$home/include" -I"$home/include/linux")

# archive FILE FLAG... compiles the sources named on standard input into the static library FILE.
archive() {
  local objects
  objects=$(mktemp -d -p "$work")
  (cd "$objects" && xargs -d '\n' -P "$(nproc)" -n 8 "$cc" -c "${common_flags[@]}" "${@:2}")
  mkdir -p "$(dirname "$1")"
  rm -f "$1"
  "$ar" rcsD "$1" "$objects"/*.o
}

# symbols PREFIX NM ARGUMENT... lists the symbols that start with PREFIX.
symbols() { "$2" -P "${@:3}" | awk -v prefix="$1" 'index($1, prefix) == 1 { sub(/@.*/, "", $1); print $1 }' | sort -u; }

# The most specific directory comes first: its file hides one of the same name further down.
source_dirs() {
  local library os dir
  for library; do
    for os in linux unix share; do
      dir=$src/${library%/*}/$os/native/lib${library#*/}
      if [[ -d $dir ]]; then find "$dir" -name zlib -prune -o -type d -print | sort; fi
    done
  done
}

source_files() { source_dirs "$1" | xargs -d '\n' -I{} find {} -maxdepth 1 -name '*.c' | awk -F/ '!seen[$NF]++'; }

compile_jdk_libraries() {
  local headers includes library version feature interim update
  mapfile -t headers < <(source_dirs "${jdk_libraries[@]}" | xargs -d '\n' grep -rhoE '\b(java|jdk|sun|com)_\w+\.h' | sort -u)
  "$home/bin/java" "$here/java/JniHeaders.java" "$work/include" "${headers[@]}"
  version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$home/release")
  IFS=. read -r feature interim update _ <<<"$version"
  for library in "${jdk_libraries[@]}"; do
    mapfile -t includes < <(source_dirs "$library" java.base/{java,net,nio} | sed 's/^/-I/')
    source_files "$library" | archive "$static/lib${library#*/}.a" -w -fno-strict-aliasing -ffile-prefix-map="$src"=src \
      -DSTATIC_BUILD=1 -DLIBRARY_NAME="${library#*/}" -DLINUX -D_REENTRANT -D_FILE_OFFSET_BITS=64 \
      -D_LP64=1 -D_LITTLE_ENDIAN -DNDEBUG -DUSE_MMAP -D"$arch" -DARCHPROPNAME="\"$arch\"" \
      -DVERSION_FEATURE="$feature" -DVERSION_INTERIM="$interim" -DVERSION_UPDATE="$update" \
      -DVERSION_PATCH=0 -DVERSION_BUILD=0 -DVERSION_STRING="\"$version\"" \
      -I"$work/include" -I"$src/hotspot/share/include" -I"$src/hotspot/os/posix/include" "${includes[@]}"
  done
}

# Native methods change between JDK updates, and the source need not be of the JDK's own update.
# The JDK's shared libraries tell which methods its classes expect.
check_native_methods() {
  local library
  for library in "${jdk_libraries[@]#*/}"; do
    symbols Java_ nm --dynamic --defined-only "$home/lib/lib$library.so" >"$work/expected"
    symbols Java_ "$nm" --defined-only "$static/lib$library.a" | comm -23 "$work/expected" - | sed "s/^/  lib$library: /"
  done >"$work/missing"
  if [[ -s $work/missing ]]; then
    echo "The OpenJDK source does not fit this JDK ($(grep ^JAVA_VERSION= "$home/release")). It lacks these native methods:"
    cat "$work/missing"
    echo "Set JAVA_HOME to the newest update of this JDK."
    exit 1
  fi >&2
}

compile_glue() {
  local glue=$here/glue
  local flags=(-std=gnu23 -Wall -Wextra -Wno-unused-parameter -fvisibility=hidden -I"$glue/include")
  # Each JVM_ function that the JDK refers to and jvm.c lacks gets a stub that says so and aborts.
  "$cc" "${common_flags[@]}" "${flags[@]}" -c "$glue/jvm.c" -o "$work/jvm.o"
  symbols JVM_ "$nm" --undefined-only "$static"/*.a >"$work/wanted"
  {
    printf '#include <stdio.h>\n#include <stdlib.h>\n'
    printf '%s\n' '#define STUB(f) void f(void) { fputs(#f " is not available in a native image\n", stderr); abort(); }'
    symbols JVM_ "$nm" --defined-only "$work/jvm.o" | comm -23 "$work/wanted" - | sed 's/.*/STUB(&)/'
  } >"$work/stubs.c"

  printf '%s\n' "$glue/jvm.c" "$work/stubs.c" | archive "$clibraries/glibc/libjvm.a" "${flags[@]}"
  printf '%s\n' "$glue"/libchelper/*.c | archive "$clibraries/glibc/liblibchelper.a" "${flags[@]}"
  printf '%s\n' "$glue/container.c" | archive "$clibraries/glibc/libsvm_container.a" "${flags[@]}"
  mkdir -p "$clibraries/include"
  cp "$glue"/include/*.h "$clibraries/include"
}

compile_jdk_libraries
check_native_methods
compile_glue
