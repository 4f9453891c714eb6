# shellcheck shell=bash
# install_once STAMP FUNCTION INPUT... calls FUNCTION unless it has succeeded with these input files before.
install_once() {
  local stamp=$1 function=$2 digest
  digest=$(find "${@:3}" -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | cksum)
  [[ -f $stamp && $(<"$stamp") == "$digest" ]] && return
  echo "devenv: ${function//_/ }"
  rm -f "$stamp"
  "$function"
  echo "$digest" >"$stamp"
}
