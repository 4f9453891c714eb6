#!/usr/bin/env bash
# Usage: tools/release.sh DIRECTORY [VERSION]
# Writes the release of the current commit into DIRECTORY/VERSION. Needs git, go, gzip and openssl.
# VERSION is by default that of the commit's tag, or else 0.0.0-gCOMMIT.
set -euo pipefail
PROJECT=https://github.com/rules-aot/rules_aot
PLATFORMS=(linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64)
# Where the rules look for them, by these platforms' names.
BINARIES=rules/private/tools

fail() {
  echo "release: $*" >&2
  exit 1
}

# The user's settings, such as for line ends, hooks and signatures, must not reach the archive.
plain_git() {
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 git "$@"
}

# The registry wants the version in MODULE.bazel, and a checkout has none.
stamp_version() {
  awk -v version="$version" '{ print } $0 == "    name = \"rules_aot\"," { print "    version = \"" version "\"," }' MODULE.bazel >../MODULE.bazel
  mv ../MODULE.bazel MODULE.bazel
  ! plain_git diff --quiet || fail "found no place for the version in MODULE.bazel"
}

build_binaries() {
  local platform command
  for platform in "${PLATFORMS[@]}"; do
    (
      export CGO_ENABLED=0 GOOS=${platform%-*} GOARCH=${platform#*-}
      suffix=$platform$(go env GOEXE)
      for command in aot aot-oci; do
        go build -trimpath -buildvcs=false -ldflags="-s -X=main.version=$tag" -o "$BINARIES/$command-$suffix" "./tools/$command"
      done
      cp "$BINARIES/aot-$suffix" "$files/aot-$tag-$suffix"
      go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./tools/... >>../modules
    )
  done
}

# The licenses of what is linked into the binaries ask for a copy beside them.
print_licenses() {
  local name directory
  { echo "rules_aot ."; echo "Go $(go env GOROOT)"; LC_ALL=C sort -u ../modules; } | while read -r name directory; do
    printf '==== %s\n\n' "$name"
    cat "$directory"/LICENSE*
    [[ ! -e $directory/NOTICE ]] || cat "$directory/NOTICE"
    echo
  done
}

# git archive takes its times from the commit, so one with the original's date gives the same bytes each time.
print_archive() {
  plain_git add --force MODULE.bazel "$BINARIES"
  GIT_COMMITTER_DATE=$(plain_git log -1 --format=%cI) GIT_COMMITTER_NAME=release GIT_COMMITTER_EMAIL='' plain_git commit -q --reuse-message=HEAD
  plain_git archive --prefix="rules_aot-$version/" HEAD | gzip -n
}

print_notes() {
  cat <<END
Add to your \`MODULE.bazel\`:

\`\`\`starlark
bazel_dep(name = "rules_aot", version = "$version")
archive_override(
    module_name = "rules_aot",
    integrity = "sha256-$(openssl dgst -sha256 -binary "$files/$archive" | base64)",
    strip_prefix = "rules_aot-$version",
    urls = ["$PROJECT/releases/download/$tag/$archive"],
)
\`\`\`

Then see [Getting started]($PROJECT/blob/$tag/docs/getting-started.md) and the [changelog]($PROJECT/blob/$tag/CHANGELOG.md).
END
}

[[ $# == [12] ]] || { sed -n 's/^# Usage/Usage/p' "$0" >&2; exit 2; }
checkout=$(cd "$(dirname "$0")/.." && pwd -P)
version=${2:-$(git -C "$checkout" describe --tags --exact-match --match='v[0-9]*' 2>/dev/null || git -C "$checkout" log -1 --abbrev=12 --format=0.0.0-g%h)}
version=${version#v}
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z]+(\.[0-9A-Za-z]+)*)?$ ]] || fail "'$version' is no version such as 1.2.3 or 1.2.3-rc1"
tag=v$version archive=rules_aot-v$version.tar.gz
[[ -z $(git -C "$checkout" status --porcelain) ]] || echo "release: changes that are not committed are left out" >&2

mkdir -p "$1"
destination=$(cd "$1" && pwd -P)/$version
scratch=$(mktemp -d "${destination%/*}/.release.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
files=$scratch/files
mkdir "$files"
commit=$(git -C "$checkout" rev-parse HEAD)
git clone -q --shared --no-checkout "$checkout" "$scratch/source"
cd "$scratch/source"

plain_git checkout -q --detach "$commit"
stamp_version
build_binaries
print_licenses | tee "$BINARIES/LICENSES.txt" >"$files/LICENSES.txt"
print_archive >"$files/$archive"
print_notes >"$files/notes.md"
(cd "$files" && LC_ALL=C && openssl dgst -sha256 -r -- *) >"$scratch/SHA256SUMS"
mv "$scratch/SHA256SUMS" "$files"
rm -rf "$destination"
mv "$files" "$destination"
echo "$destination"
