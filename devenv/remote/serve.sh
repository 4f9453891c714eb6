#!/usr/bin/env bash
# Usage: serve DIRECTORY SOCKET
# Runs BuildBox with its cache in DIRECTORY. Both paths must be absolute.
set -euo pipefail
[[ $# == 2 && $1 == /* && $2 == /* ]] || { sed -n 's/^# Usage/Usage/p' "$0" >&2; exit 2; }
prefix=$(dirname "$(dirname "$(realpath "$0")")")

# Copying each action's inputs works everywhere, but is much slower.
if [[ -w /dev/fuse ]]; then export BUILDBOX_STAGER=fuse; else export BUILDBOX_STAGER=copy-or-link; fi
export PATH=$prefix/sandbox:$prefix/libexec:$PATH

# The namespaces stand for a machine: when this process ends, so do all its mounts and descendants.
exec unshare --map-root-user --mount-proc --net --pid --kill-child \
  buildbox-casd --bind="unix:$2" --buildbox-run="$prefix/libexec/buildbox-run-bubblewrap" \
  --jobs="$(nproc)" --cache-failures=false "$1"
