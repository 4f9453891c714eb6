#!/usr/bin/env bash
# Sends the server one request of each kind. It needs only Bash, so it runs on a bare worker too.
set -euo pipefail

server=/dev/tcp/127.0.0.1/8080
until (: <$server) 2>/dev/null; do sleep 0.05; done

# request METHOD PATH BODY
request() {
  printf '%s %s HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s' "$1" "$2" "${#3}" "$3" >&0
  [[ $(cat) == 'HTTP/1.1 200'* ]]
} <>$server

request GET /stock ''
request POST /quotes '{"lines": [{"product": "tea", "quantity": 10, "cents": 300}]}'
