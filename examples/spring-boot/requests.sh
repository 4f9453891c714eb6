#!/usr/bin/env bash
# Sends the server one request of each kind.
set -euo pipefail

until (: </dev/tcp/127.0.0.1/8080) 2>/dev/null; do sleep 0.05; done
request() { curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:8080$1" "${@:2}"; }
request /stock
request /quotes --header 'Content-Type: application/json' --data '{"lines": [{"product": "tea", "quantity": 10, "cents": 300}]}'
