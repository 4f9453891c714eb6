#!/usr/bin/env bash
# Usage: install.sh PREFIX GRAALVM_PARENT
# GRAALVM_PARENT is the directory whose folder home is the GraalVM.
# Installs PREFIX/bin/bazel: a real Bazel that finds every module and download in PREFIX.
set -euo pipefail
BAZEL=7.7.1 RULES_GO=v0.66.0 DEBIAN_SUITE=forky
GAZELLE=v0.55.0 GAZELLE_V2=v2.0.0-beta.3 # two Go modules that must be tagged on one commit
# Native Build Tools republishes the metadata repository's release, byte for byte.
METADATA=org.graalvm.buildtools:graalvm-reachability-metadata:1.1.8:zip:repository

prefix=$1 graalvm=$2
here=$(cd "$(dirname "$0")" && pwd -P)
modules=$prefix/modules debian=$prefix/scratch/debian/usr/share/bazel
install_base=$prefix/conda/share/bazel/local/base
# shellcheck source=devenv/debian.sh
source "$here/../debian.sh"

install_programs() {
  [[ -x conda/bin/bazel-real && -d $install_base ]] && return
  rm -rf conda
  micromamba create -qy -p "$prefix/conda" --override-channels -c conda-forge \
    bazel=$BAZEL ijar=$BAZEL singlejar=$BAZEL openjdk=25 >/dev/null
  # Bazel's helper programs find their libraries only at this depth, and Bazel calls an
  # install base corrupt unless its files are dated more than nine years ahead.
  cp -r conda/share/bazel/install/*/ scratch/base
  find scratch/base -exec touch -d '+40 years' {} +
  mkdir -p "${install_base%/*}"
  mv scratch/base "$install_base"
}

install_debian_modules() {
  local module
  debian_open $DEBIAN_SUITE "$prefix/scratch/apt"
  debian_unpack scratch/debian bazel-{features,platforms,skylib,java-tools-data} bazel-rules-{cc,license,proto,shell}
  for module in bazel_features=tools/features platforms=tools/platforms bazel_skylib=tools/skylib \
    rules_cc=rules/cc rules_license=rules/license rules_proto=rules/proto rules_shell=rules/shell; do
    cp -r "$debian/${module#*=}" "$modules/${module%=*}"
  done
  # rules_go asks for two features that are newer than this bazel_features; Bazel 7 has neither.
  sed -i -e 's/^_rules = struct($/&\n    instrumented_files_info_has_baseline_coverage_files = False,/' \
    -e 's/^bazel_features = struct($/&\n    proto = struct(starlark_proto_info = False),/' "$modules/bazel_features/features.bzl"
  # It also names a system that is newer than this platforms.
  printf '\nconstraint_value(name = "aix", constraint_setting = ":os")\n' >>"$modules/platforms/os/BUILD"
  debian_source "$prefix/scratch/zlib" zlib
  cp scratch/zlib/*.[ch] "$modules/zlib"
}

# copy_go_module MODULE@VERSION NAME
copy_go_module() {
  go mod download "$1"
  cp -r "$(go list -m -f '{{.Dir}}' "$1")" "$modules/$2"
  chmod -R u+w "$modules/$2"
  find "$modules/$2" -name '*.sh' -exec chmod +x {} + # module zips drop the x bit
}

# stub FILE writes standard input to a file of a module that is declared but hardly ever loaded.
stub() {
  mkdir -p "$(dirname "$modules/$1")"
  touch "$(dirname "$modules/$1")/BUILD"
  cat >"$modules/$1"
}

install_stubs() {
  local name
  for name in buildozer package_metadata protobuf rules_python; do
    stub $name/MODULE.bazel <<<"module(name = \"$name\")"
  done
  # Bazel 7 applies no override to the version in rules_go's optional dependency on it.
  stub apple_support/MODULE.bazel <<<'module(name = "apple_support", version = "2.9.0")'
  # As the real one does. Bazel refuses an override of a module that nothing depends on.
  echo 'bazel_dep(name = "rules_jvm_external")' >>"$modules/protobuf/MODULE.bazel"
  for name in py_binary py_library py_test; do echo "$name = native.$name"; done | stub rules_python/python/defs.bzl
  stub package_metadata/providers/package_metadata_info.bzl <<<'PackageMetadataInfo = provider(fields = ["metadata"])'
  stub package_metadata/rules/package_metadata.bzl <<'END'
def package_metadata(name, visibility = None, **_kwargs):
    native.filegroup(name = name, visibility = visibility, applicable_licenses = [])
END
}

install_java_tools() {
  cp "$debian"/tools/java_tools/{JavaBuilder,GenClass,Runner,JacocoCoverage_jarjar}_deploy.jar conda/bin/ijar java_tools
  cp conda/bin/singlejar_local java_tools/singlejar
  cp "$here/java_tools.BUILD" java_tools/BUILD.bazel
  touch java_tools/REPO.bazel
}

install_metadata_repository() {
  local digest
  mvn -q -B -Djansi.noreset=true org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy -Dartifact=$METADATA -DoutputDirectory=scratch/metadata
  digest=$(sha256sum scratch/metadata/*.zip | cut -d' ' -f1)
  mkdir -p "downloads/content_addressable/sha256/$digest"
  cp scratch/metadata/*.zip "downloads/content_addressable/sha256/$digest/file"
}

write_launcher() {
  local module java_toolchains=rules_java~~toolchains~
  printf 'allow 127.0.0.1\nblock *\n' >downloader.cfg
  cat >bazelrc <<END
startup --output_user_root=$prefix/out
startup --install_base=$install_base
startup --server_javabase=$prefix/conda/lib/jvm
common --registry=file://$prefix/registry
common --repository_cache=$prefix/downloads
common --experimental_downloader_config=$prefix/downloader.cfg
common --lockfile_mode=off
common --noenable_workspace
common --repo_env=GO_REPOSITORY_USE_HOST_CACHE=1
common --repo_env=BAZEL_HTTP_RULES_URLS_AS_DEFAULT_CANONICAL_ID=0
common --override_repository=${java_toolchains}remote_java_tools=$prefix/java_tools
common --override_repository=${java_toolchains}remote_java_tools_linux=$prefix/java_tools
common --extra_toolchains=@@${java_toolchains}local_jdk//:all
common --extra_toolchains=@bazel_tools//tools/python:autodetecting_toolchain
common --java_runtime_version=local_jdk --tool_java_runtime_version=local_jdk
common --nojava_header_compilation
common --jvmopt=-Dcom.google.testing.junit.runner.shouldInstallTestSecurityManager=false
common --disk_cache=$prefix/disk-cache
common --incompatible_strict_action_env
END
  for module in "$modules"/*; do echo "common --override_module=${module##*/}=$module"; done >>bazelrc
  cat >bin/bazel <<END
#!/bin/sh
export JAVA_HOME="$prefix/conda/lib/jvm"
[ "\$*" != --version ] || exec "$prefix/conda/bin/bazel-real" --version
exec "$prefix/conda/bin/bazel-real" --bazelrc="$prefix/bazelrc" "\$@"
END
  chmod +x bin/bazel
}

# Only a root module may ask for the host's Go, so a scratch one does, and its repository is kept.
install_go_sdk() {
  local bazel=("$prefix/bin/bazel" --batch --output_base="$prefix/scratch/go/base")
  mkdir -p scratch/go/module
  cat >scratch/go/module/MODULE.bazel <<'END'
bazel_dep(name = "rules_go")
go_sdk = use_extension("@rules_go//go:extensions.bzl", "go_sdk")
go_sdk.host(name = "host")
use_repo(go_sdk, "host")
END
  (cd scratch/go/module && "${bazel[@]}" fetch --repo=@host 2>log) || { cat scratch/go/module/log; return 1; }
  cp -a scratch/go/base/external/rules_go~~go_sdk~host go_sdk
}

# Repository names differ between this checkout as the root module and as a dependency.
override_downloads() {
  cp "$here/graalvm.BUILD" "$graalvm/BUILD.bazel"
  touch "$graalvm/REPO.bazel"
  cat >>bazelrc <<END
common --override_repository=rules_go~~go_sdk~main___download_0_linux_amd64=$prefix/go_sdk
common --override_repository=rules_go~~go_sdk~rules_aot__download_0_linux_amd64=$prefix/go_sdk
common --override_repository=_main~graalvm~graalvm_linux_amd64=$graalvm
common --override_repository=rules_aot~~graalvm~graalvm_linux_amd64=$graalvm
END
}

mkdir -p "$prefix"
cd "$prefix"
rm -rf scratch modules java_tools go_sdk
mkdir -p scratch bin registry java_tools
cp -r "$here/modules" modules
install_programs
install_debian_modules
copy_go_module github.com/bazelbuild/rules_go@$RULES_GO rules_go
copy_go_module github.com/bazelbuild/bazel-gazelle@$GAZELLE gazelle
copy_go_module github.com/bazel-contrib/bazel-gazelle/v2@$GAZELLE_V2 gazelle/v2 # not in its parent's zip
cp -r "$install_base/rules_java" "$modules"
install_stubs
install_java_tools
install_metadata_repository
write_launcher
install_go_sdk
override_downloads
rm -rf scratch
