#!/usr/bin/env bash
# Times the way from an edit of the Spring Boot example to the verdict of its native_verify_test.
# Usage: devenv/run bench/verify/run.sh [RUNS]
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(mktemp -d)
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" -c --null --ignore-failed-read -T - | tar -x -C "$copy"
cd "$copy/examples/spring-boot"
trap 'bazel clean --expunge 2>/dev/null; rm -rf "$copy"' EXIT

verdict() { bazel test --test_output=errors //:verify_test >"$copy/log" 2>&1 || { cat "$copy/log"; exit 1; }; }

# Each edit changes a class file to bytes that no cache has seen.
edit() { echo "class Edit$(date +%s%N) {}" >>src/main/java/example/Quotes.java; }

# The first edit starts Bazel's Java compiler, which then stays.
edit
verdict
for _ in $(seq "${1:-5}"); do
  edit
  TIMEFORMAT='%1R s from the edit to the verdict'
  time verdict
  sed -n 's/.*PASSED in \(.*\)s/  of which the test: \1 s/p' "$copy/log"
done

TIMEFORMAT='the test alone, outside the sandbox: %1R s, with %1U + %1S s of CPU'
time unshare --net --map-root-user sh -c 'ip link set lo up && bazel-bin/verify_test --server.address=127.0.0.1 >/dev/null 2>&1'
