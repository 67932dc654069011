#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It uses the network only for what the image lacks.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
[ -d "$source/spec" ] || source=/autograder/source
python=${GRADELARK_PYTHON:-python3}

install() { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"; }

command -v "$python" >/dev/null || install python3
# These are modules. Where a package has another name, install it above this loop.
while read -r module; do
    "$python" -c "import $module" 2>/dev/null || "$python" -m pip install "${module%%.*}"
done <"$source/requires.txt"

chmod +x "$source/bin/gradelark"
# Student code runs as `nobody`, so this keeps the tests from it even without Landlock.
chmod 700 "$source/spec"
