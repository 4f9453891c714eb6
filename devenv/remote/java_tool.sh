#!/bin/sh
# Runs ijar or singlejar with the libraries among its runfiles.
for files in "$0".runfiles/*remote_java_tools*/"${0##*/}.files"; do
  LD_LIBRARY_PATH=$files exec "$files/program" "$@"
done
