#!/usr/bin/env bash
# Times one class path built three ways on Linux amd64: natively, for arm64, and by the arm64 builder under qemu.
# Usage: bench/cross.sh CROSS_PREFIX AOT_BUILD_ARGUMENT...
# CROSS_PREFIX is what devenv/cross/install.sh filled. WAYS chooses among "native cross emulated".
set -euo pipefail

set -a
# shellcheck disable=SC1091
source "$1/env"
set +a
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$(dirname "$0")/.." && go build -o "$work/aot" ./tools/aot)

version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$AMD64_GRAALVM_HOME/release")

# The probes are cached per toolchain, so they count for no build.
arm64=(--cc="$ARM64_CC" --zlib="$ARM64_LIBZ")
target=(--target=linux-arm64 --target-graalvm="$ARM64_GRAALVM_HOME")
"$work/aot" probe-build "${arm64[@]}" "${target[@]}" --out="$work/programs" \
  --native-image="$AMD64_GRAALVM_HOME/bin/native-image" --graalvm="$version"
"$work/aot" probe-run "$work/programs" --emulator="$QEMU_AARCH64" --out="$work/probes"

# emulate PROGRAM ARGUMENT... puts a script in the program's place, since without binfmt_misc one
# emulated program cannot start another.
emulate() {
  local program=$work/emulated/bin/$1
  mv "$program" "$program.arm64"
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "$QEMU_AARCH64" -L "$ARM64_JDK_ROOT" "$program.arm64" "${@:2}")" >"$program"
  chmod +x "$program"
}
cp -a "$ARM64_GRAALVM_HOME/." "$work/emulated"
emulate native-image
# This JDK update lacks a HotSpot constant that the builder checks for.
emulate java -Djdk.lang.Process.launchMechanism=FORK -Ddebug.jdk.graal.jvmciConfigCheck=ignore

TIMEFORMAT='%R %U %S'
for way in ${WAYS:-native cross emulated}; do
  case $way in
    native) flags=(--graalvm="$AMD64_GRAALVM_HOME" --cc="$AMD64_CC" --zlib="$AMD64_LIBZ") ;;
    cross) flags=(--graalvm="$AMD64_GRAALVM_HOME" "${arm64[@]}" "${target[@]}" --probes="$work/probes") ;;
    emulated) flags=(--graalvm="$work/emulated" "${arm64[@]}" --march=armv8.1-a --
      -H:+UnlockExperimentalVMOptions -H:+UseCAPCache -H:CAPCacheDir="$work/probes") ;;
  esac
  printf '%s ' "$way"
  { time "$work/aot" build "$@" --out="$work/$way.out" "${flags[@]}" >&3 2>&3; } 2>&1
done 3>&2 | awk '
  NR == 1 { wall = $2; cpu = $3 + $4 }
  { printf "%-9s wall %5.0f s (%5.2f times the first)  CPU %5.0f s (%5.2f times)\n", $1, $2, $2 / wall, $3 + $4, ($3 + $4) / cpu }'
