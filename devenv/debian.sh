# shellcheck shell=bash
# Fetches Debian packages of any suite from the machine's own mirror, and installs none of them.

# debian_open SUITE DIR prepares DIR as the package index that the functions below use.
debian_open() {
  local suite=$1 dir=$2 mirror
  # shellcheck disable=SC2016 # apt expands $(REPO_URI).
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p)
  mkdir -p "$dir/lists/partial" "$dir/cache/archives/partial"
  local source="[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  printf 'deb %s\ndeb-src %s\n' "$source" "$source" >"$dir/sources.list"
  debian_apt=(apt-get -qq -o Dir::Etc::sourcelist="$dir/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$dir/lists" -o Dir::Cache="$dir/cache" -o Dir::State::status=/dev/null
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3)
  "${debian_apt[@]}" update --error-on=any
}

# debian_unpack DIR PACKAGE... unpacks binary packages, without their dependencies, into DIR.
debian_unpack() {
  local dir=$1 downloads package
  downloads=$(mktemp -d)
  (cd "$downloads" && "${debian_apt[@]}" download "${@:2}")
  mkdir -p "$dir"
  for package in "$downloads"/*.deb; do dpkg -x "$package" "$dir"; done
  rm -r "$downloads"
}

# debian_source DIR PACKAGE [TAR_ARGUMENT...] unpacks a package's upstream source into DIR.
debian_source() {
  local dir=$1 downloads
  downloads=$(mktemp -d)
  (cd "$downloads" && "${debian_apt[@]}" source --download-only "$2" >/dev/null)
  mkdir -p "$dir"
  tar -xf "$(find "$downloads" -name "*.orig.tar.*" ! -name "*.asc")" -C "$dir" --strip-components=1 --no-same-owner "${@:3}"
  rm -r "$downloads"
}
