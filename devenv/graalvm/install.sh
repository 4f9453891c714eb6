#!/usr/bin/env bash
# Usage: install.sh PREFIX
# Assembles GraalVM's native-image builder in the directory PREFIX, from package mirrors alone.
set -euo pipefail
export LC_ALL=C
umask 022

graalvm_version=25.0.2
jdk_feature=${graalvm_version%%.*}
debian_suite=trixie

if [[ $# != 1 || -z $1 || $1 == -* ]]; then
  sed -n 's/^# Usage/Usage/p' "$0" >&2
  exit 2
fi
prefix=$(realpath -m "$1")
here=$(dirname "$(realpath "$0")")

fail() {
  echo "$0: $*" >&2
  exit 1
}

# The builder refuses a JDK of another feature release, or of an older update than its own.
find_jdk() {
  local candidate version
  for candidate in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
    [[ -x $candidate/bin/javac && -f $candidate/release && ! -e $candidate/lib/svm ]] || continue
    version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$candidate/release")
    if [[ $version == "$jdk_feature".* ]] && printf '%s\n' "$graalvm_version" "$version" | sort -CV; then
      echo "$candidate"
      return
    fi
  done
  fail "found no JDK $jdk_feature (update $graalvm_version or later, not a GraalVM) in JAVA_HOME or /usr/lib/jvm"
}

# A digest of the JDK's identity and of the files here that go into PREFIX.
fingerprint() {
  cd "$here"
  {
    cat "$jdk/release"
    find ./*.sh builder.sha256 pom.xml glue java launcher -name testdata -prune -o -type f ! -name '*_test.go' ! -name BUILD.bazel -print0 |
      sort -z | xargs -0 sha256sum
  } | sha256sum
}

is_current() { [[ -f $prefix/.fingerprint && $(<"$prefix/.fingerprint") == "$wanted" ]]; }

# Links are followed, since distributions link the trust store and the configuration to /etc.
copy_jdk() {
  mkdir "$home"
  tar -C "$jdk" -ch --hard-dereference --exclude=src.zip --exclude='classes_*.jsa' bin conf include legal lib release |
    tar -C "$home" -x --no-same-owner --no-same-permissions
  chmod -R u+w "$home"
  echo "GRAALVM_VERSION=\"$graalvm_version\"" >>"$home/release"
}

add_builder_jars() {
  JAVA_HOME=$jdk mvn --batch-mode --quiet --file "$here/pom.xml" -Dgraalvm.version="$graalvm_version" \
    org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies \
    -Dmdep.stripVersion -DoutputDirectory="$work/jars" &>"$work/maven.log" ||
    fail "Maven could not fetch the builder: $(<"$work/maven.log")"
  mv "$work/jars/compiler.jar" "$work/jars/graal.jar"
  local path
  while read -r _ path; do install -D -m 644 "$work/jars/${path##*/}" "$home/$path"; done <"$here/builder.sha256"
  (cd "$home" && sha256sum --check --quiet "$here/builder.sha256" >&2)
}

add_native_libraries() {
  # shellcheck source=/dev/null
  source "$here/../debian.sh"
  debian_open "$debian_suite" "$work/apt"
  debian_source "$work/openjdk" "openjdk-$jdk_feature" --wildcards '*/src/*/native/*' '*/src/hotspot/*/include/*'
  "$here/target-libraries.sh" "$home" "$work/openjdk" "$(uname -m | sed s/x86_64/amd64/)" gcc
  # The builder itself loads this one, whatever the target.
  mkdir "$home/lib/svm/builder/lib"
  gcc -O2 -fPIC -shared -I"$home/include" -I"$home/include/linux" "$here/glue/reporter.c" \
    -o "$home/lib/svm/builder/lib/libreporterchelper.so"
}

describe_builder() {
  local jars=("$home"/lib/{jvmci,truffle,svm/builder}/*.jar) builder=org.graalvm.nativeimage.builder
  local compiler=$home/lib/jvmci/graal.jar path
  path=$(printf '%s\n' "${jars[@]}" | grep -vFx "$compiler" | paste -sd:)
  "$home/bin/java" "$here/java/Exports.java" "${jars[@]}" >"$work/exports"
  "$home/bin/javac" -proc:none --limit-modules java.base -cp "$compiler:$path" -d "$work/classes" "$here/java/DescribeBuilder.java"
  "$home/bin/java" -XX:+UnlockExperimentalVMOptions -XX:+EnableJVMCI "@$work/exports" \
    --upgrade-module-path "$compiler" --module-path "$path" --patch-module "$builder=$work/classes" \
    --module "$builder/devenv.DescribeBuilder" "$work/exports" >"$home/lib/svm/builder.json"
}

add_launcher() {
  CGO_ENABLED=0 GOFLAGS='' GOWORK=off go -C "$here/launcher" build -trimpath -buildvcs=false -ldflags='-s -buildid=' -o "$home/bin/native-image"
}

jdk=$(find_jdk)
wanted=$(fingerprint)
is_current && exit

for tool in apt-get flock gcc go mvn; do
  command -v "$tool" >/dev/null || fail "needs $tool on PATH"
done
mkdir -p "$(dirname "$prefix")"
exec {lock}>"$prefix.lock"
flock "$lock"
is_current && exit
if [[ -e $prefix && ! -f $prefix/.fingerprint && -n $(ls -A "$prefix") ]]; then
  fail "will not replace $prefix, which this script did not make"
fi

# All is made beside PREFIX and renamed at the end, so an interrupted run leaves no part of a GraalVM there.
echo "Assembling GraalVM $graalvm_version in $prefix" >&2
work=$(mktemp -d "$prefix.partial.XXXXXX")
trap 'rm -rf "$work"' EXIT
home=$work/home
copy_jdk
add_builder_jars
describe_builder
add_native_libraries
add_launcher
echo "$wanted" >"$home/.fingerprint"
if [[ -e $prefix ]]; then mv "$prefix" "$work/previous"; fi
mv "$home" "$prefix"
