#!/usr/bin/env bash
# Lets the consumer call the provider. The one that is not named is $APP, the program under test.
set -euo pipefail

# Dubbo keeps a cache in the user's home.
home=-Duser.home=$TEST_TMPDIR
"${PROVIDER:-$APP}" "$home" &
provider=$!
trap 'kill $provider; wait' EXIT

until (: </dev/tcp/127.0.0.1/20052) 2>/dev/null; do
  kill -0 $provider
  sleep 0.1
done

# A cold JVM on a busy machine needs more time than Dubbo allows.
patience=(-Ddubbo.consumer.timeout=60000 -Ddubbo.consumer.parameters.connect.timeout=60000)
"${CONSUMER:-$APP}" "$home" "${patience[@]}" | tee "$TEST_TMPDIR/log"
grep -q 'total=11.45' "$TEST_TMPDIR/log"
