#!/usr/bin/env bash
# Runs the gradelark of this bundle, with the C library that it was built for.
source=$(cd "$(dirname "$0")" && pwd)
gradelark=("$source/bin/gradelark")
loader=$source/lib/ld-linux-x86-64.so.2
if [ -f "$loader" ]; then
    gradelark=("$loader" --library-path "$source/lib" "${gradelark[@]}")
fi
chmod +x "${gradelark[0]}"
exec "${gradelark[@]}" "$@"
