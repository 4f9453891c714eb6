#!/usr/bin/env bash
# BuildBox calls this as bwrap, and asks for an action's inputs as the root directory.
# They go to /work instead, inside the worker's bare root.
set -euo pipefail
prefix=${0%/sandbox/bwrap}
options=(--clearenv --ro-bind "$prefix/root" /)
while [[ $1 != --chdir ]]; do
  if [[ $1 == --bind && $3 == / ]]; then
    options+=(--bind "$2" /work)
    shift 3
  else
    options+=("$1")
    shift
  fi
done
exec "$prefix/libexec/bwrap" "${options[@]}" --chdir "/work$2" "${@:3}"
