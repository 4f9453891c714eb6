# shellcheck shell=bash disable=SC2154 # install.sh sets the directories.
# Cuts conda-forge's compilers and sysroots down to what C needs, since a sandbox links every file.
# Links become copies, as they would on a remote worker.
GCC=14.3.0 BINUTILS=2.45.1
GLIBC=2.17 OTHER_GLIBC=2.28 # module/cc/BUILD.bazel and env.in repeat these

conda_create() { micromamba create -qy -p "$1" --override-channels -c conda-forge "${@:2}" >/dev/null; }

# copy_gcc TRIPLE DIR leaves out the specs file, which adds conda's directory to each executable's run path.
copy_gcc() {
  local triple=$1 dir=$2 tool
  mkdir -p "$dir/$triple/bin"
  (
    cd "$scratch/conda" || exit
    cp -rL --parents "bin/$triple-gcc" lib/libzstd.so.1 "libexec/gcc/$triple/$GCC"/{cc1,collect2,liblto_plugin.so,lto-wrapper} \
      "lib/gcc/$triple/$GCC"/{crt{begin,end}*.o,libgcc{,_eh}.a,libgcc_s.so*} "$dir"
    find "lib/gcc/$triple/$GCC/include" -maxdepth 1 -name '*.h' ! -name '*intrin.h' -exec cp -L --parents -t "$dir" {} +
    for tool in ar as ld nm objcopy objdump strip; do cp -L "bin/$triple-$tool" "$dir/$triple/bin/$tool"; done
  )
  mkdir "$dir/$triple/lib"
  mv "$dir/lib/libzstd.so.1" "$dir/$triple/lib"
}

# copy_kernel_headers FROM TO adds the kernel's headers that GraalVM's libraries and the headers in TO include, directly or not.
copy_kernel_headers() {
  local header added=true
  while $added; do
    added=false
    while read -r header; do
      [[ -f $1/$header && ! -f $2/$header ]] || continue
      install -D -m 644 "$1/$header" "$2/$header"
      added=true
    done < <(printf '%s\n' asm/hwcap.h linux/fs.h && grep -rhoP '^\s*#\s*include\s*<\K(linux|asm|asm-generic)/[^>]+' "$2" | sort -u)
  done
}

# copy_glibc SYSROOT DIR
copy_glibc() {
  local from=$1 dir=$2 file
  mkdir -p "$dir/usr/include" "$dir/lib"
  cp -rL "$from"/usr/include/{*.h,arpa,bits,gnu,net,netinet,netpacket,sys} "$dir/usr/include"
  install -D -m 644 -t "$dir/usr/include/rpc" "$from/usr/include/rpc/netdb.h"
  copy_kernel_headers "$from/usr/include" "$dir/usr/include"
  for file in "$from"/{,usr/}lib64/{{,S}crt?.o,ld-linux*,lib{c,dl,m,mvec,pthread,resolv,rt,util}{.so*,.a,_nonshared.a,-2.*.a},libnss_{dns,files}.so.2}; do
    if [[ -f $file ]]; then cp -L --remove-destination "$file" "$dir/lib"; fi
  done
  # ld looks up a script's absolute paths in the sysroot only if the script's real path is there, and in a sandbox it is not.
  grep -lIZ GROUP "$dir"/lib/* | xargs -0 sed -i -E 's#(/usr)?/lib(64)?/##g'
  ln -s lib "$dir/lib64" # where the loader looks at run time
}

# copy_musl DIR
copy_musl() {
  need_debian
  debian_unpack "$scratch/musl" musl-dev
  mkdir -p "$1/usr" "$1/lib"
  cp -rL "$scratch/musl/usr/include/x86_64-linux-musl" "$1/usr/include"
  cp "$scratch"/musl/usr/lib/x86_64-linux-musl/*.[ao] "$1/lib"
  copy_kernel_headers "$scratch/conda/x86_64-conda-linux-gnu/sysroot/usr/include" "$1/usr/include"
}

# write_compiler NAME CPU FLAG... writes bin/cc-NAME, for use outside Bazel.
write_compiler() {
  printf '#!/bin/sh\nexec "%s" --sysroot="%s" %s "$@"\n' \
    "$module/cc/gcc/$2/bin/$2-conda-linux-gnu-gcc" "$module/cc/sysroots/$1" "${*:3}" >"$prefix/bin/cc-$1"
  chmod +x "$prefix/bin/cc-$1"
}

install_pinned_compilers() {
  local cpu sysroots=$module/cc/sysroots
  rm -rf "$module/cc/gcc" "$sysroots"
  conda_create "$scratch/conda" {gcc_impl_linux-{64,aarch64}=$GCC,binutils_impl_linux-{64,aarch64}=$BINUTILS,sysroot_linux-{64,aarch64}=$GLIBC}
  conda_create "$scratch/other" sysroot_linux-64=$OTHER_GLIBC
  for cpu in x86_64 aarch64; do copy_gcc $cpu-conda-linux-gnu "$module/cc/gcc/$cpu"; done
  copy_glibc "$scratch/conda/x86_64-conda-linux-gnu/sysroot" "$sysroots/amd64"
  copy_glibc "$scratch/conda/aarch64-conda-linux-gnu/sysroot" "$sysroots/arm64"
  copy_glibc "$scratch/other/x86_64-conda-linux-gnu/sysroot" "$sysroots/other"
  copy_musl "$sysroots/musl"
  write_compiler amd64 x86_64
  write_compiler arm64 aarch64
  write_compiler musl x86_64 -mmusl -static
}
