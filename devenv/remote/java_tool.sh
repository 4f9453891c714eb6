#!/bin/sh
# Runs ijar or singlejar with the libraries among its runfiles.
files=$(echo "$0".runfiles/*remote_java_tools*/"${0##*/}.files")
LD_LIBRARY_PATH=$files exec "$files/program" "$@"
