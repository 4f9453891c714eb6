#!/usr/bin/env bash
# Builds the server, starts it, calls it and prints what it costs.
set -euo pipefail
cd "$(dirname "$0")"
log=$(mktemp) pid=
trap '[[ -z $pid ]] || kill "$pid" 2>/dev/null; rm "$log"; bazel shutdown' EXIT

bazel build //:server
bazel-bin/server --server.address=127.0.0.1 --server.port=0 >"$log" 2>&1 &
pid=$!
until grep -q 'Started App' "$log"; do
  kill -0 $pid 2>/dev/null || { cat "$log"; exit 1; }
  sleep 0.05
done

port=$(sed -n 's/.*Tomcat started on port \([0-9]*\).*/\1/p' "$log")
order='{"lines":[{"product":"tea","quantity":10,"cents":300}]}'
reply=$(curl -fsS --noproxy '*' -H 'Content-Type: application/json' -d "$order" "http://127.0.0.1:$port/quotes")
echo
echo "request:  POST /quotes $order"
echo "reply:    $reply"
echo "start-up: $(sed -n 's/.*process running for \([0-9.]*\).*/\1/p' "$log") s"
echo "memory:   $(($(ps -o rss= -p $pid) / 1024)) MB resident"
echo "size:     $(($(wc -c <bazel-bin/server) / 1024 / 1024)) MB"
