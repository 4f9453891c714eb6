#!/usr/bin/env bash
# Times the way from an edit of the Spring Boot example to the verdict of its native_verify_test,
# and then to that of a test of the compiled executable.
# Usage: devenv/run bench/verify/run.sh [RUNS]
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(mktemp -d)
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" -c --null --ignore-failed-read -T - | tar -x -C "$copy"
cd "$copy/examples/spring-boot"
trap 'bazel clean --expunge 2>/dev/null; rm -rf "$copy"' EXIT

verdict() { bazel test --test_output=errors "$@" >"$copy/log" 2>&1 || { cat "$copy/log"; exit 1; }; }

# Each edit changes a class file to bytes that no cache has seen.
edit() { echo "class Edit$(date +%s%N) {}" >>src/main/java/example/Quotes.java; }

# The first edit starts Bazel's Java compiler, which then stays.
edit
verdict //:verify_test
for _ in $(seq "${1:-5}"); do
  edit
  TIMEFORMAT='%1R s from the edit to the verdict'
  time verdict //:verify_test
  sed -n 's/.*PASSED in \(.*\)s/  of which the test: \1 s/p' "$copy/log"
done

edit
TIMEFORMAT='%1R s from the edit to the verdict of the executable'
time verdict --output_groups=+report //:server_test //:server
grep -E 'Peak RSS|methods found|Finished' bazel-bin/server.log
