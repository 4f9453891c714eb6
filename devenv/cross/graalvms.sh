# shellcheck shell=bash disable=SC2154 # install.sh sets the directories.
# Derives two GraalVMs from the base one, with static libraries from the pinned compilers.

# compile_zlib COMPILER DIR
compile_zlib() {
  local cc=$prefix/bin/cc-$1 objects
  objects=$(mktemp -d -p "$scratch")
  (cd "$objects" && "$cc" -c -O2 -fPIC -w -DHAVE_UNISTD_H "$scratch"/zlib/*.c)
  mkdir -p "$2"
  "$("$cc" -print-prog-name=ar)" rcsD "$2/libz.a" "$objects"/*.o
}

# compile_libraries HOME ARCH COMPILER
compile_libraries() { C_INCLUDE_PATH=$scratch/zlib "$devenv/graalvm/target-libraries.sh" "$1" "$scratch/openjdk" "$2" "$prefix/bin/cc-$3"; }

# copy_arm64_jdk HOME. Debian links the configuration to /etc, and the trust store to another package's.
copy_arm64_jdk() {
  local root=$scratch/jdk link target
  debian_unpack "$root" openjdk-25-{jdk-headless,jre-headless,jre}:arm64
  mkdir "$1"
  mv "$root"/usr/lib/jvm/java-25-openjdk-arm64/{bin,conf,include,legal,lib,release} "$1"
  while read -r link; do
    target=$(readlink "$link")
    [[ $target == /* ]] && target=$root$target || target=${link%/*}/$target
    if [[ -f $target ]]; then cp --remove-destination "$(realpath "$target")" "$link"; else rm "$link"; fi
  done < <(find "$1" -type l)
  rm "$1"/lib/server/classes_*.jsa
  cp "$base/lib/security/cacerts" "$1/lib/security"
  grep ^GRAALVM_VERSION= "$base/release" >>"$1/release"
}

# add_arm64_builder HOME
add_arm64_builder() {
  cp -r "$base"/lib/{jvmci,truffle} "$1/lib"
  mkdir -p "$1/lib/svm/clibraries" "$1/lib/static"
  cp -r "$base"/lib/svm/builder{,.json} "$1/lib/svm"
  "$prefix/bin/cc-arm64" -O2 -fPIC -shared -I"$1/include" -I"$1/include/linux" "$devenv/graalvm/glue/reporter.c" \
    -o "$1/lib/svm/builder/lib/libreporterchelper.so"
  GOARCH=arm64 CGO_ENABLED=0 GOFLAGS='' GOWORK=off go -C "$devenv/graalvm/launcher" build \
    -trimpath -buildvcs=false -ldflags='-s -buildid=' -o "$1/bin/native-image"
}

install_pinned_graalvms() {
  local amd64=$scratch/amd64 arm64=$scratch/arm64 dir arch
  need_debian
  debian_source "$scratch/openjdk" openjdk-25 --wildcards '*/src/*/native/*' '*/src/hotspot/*/include/*'
  debian_source "$scratch/zlib" zlib
  cp -r "$base" "$amd64"
  rm -r "$amd64"/{.fingerprint,lib/static,lib/svm/clibraries}

  # All libraries are compiled in the amd64 home, whose JDK can run here, and then moved to their places.
  compile_libraries "$amd64" amd64 musl
  for dir in lib/static lib/svm/clibraries; do mv "$amd64/$dir"/linux-amd64/{glibc,musl}; done
  compile_libraries "$amd64" amd64 amd64
  compile_libraries "$amd64" aarch64 arm64
  copy_arm64_jdk "$arm64"
  add_arm64_builder "$arm64"
  for dir in lib/static lib/svm/clibraries; do mv "$amd64/$dir/linux-aarch64" "$arm64/$dir"; done

  rm -rf "$prefix/zlib"
  for arch in amd64 arm64 musl; do compile_zlib $arch "$prefix/zlib/$arch"; done
  for arch in amd64 arm64; do
    mkdir -p "$prefix/graalvm-$arch"
    rm -rf "$prefix/graalvm-$arch/home"
    mv "$scratch/$arch" "$prefix/graalvm-$arch/home"
  done
}
