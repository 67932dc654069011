#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It uses the network only for what the image lacks.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
[ -d "$source/spec" ] || source=/autograder/source
python=${GRADELARK_PYTHON:-python3}

install() { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"; }

command -v "$python" >/dev/null || install python3
# Each line is a module, and the package that holds it.
while read -r module package; do
    "$python" -c "import $module" 2>/dev/null || "$python" -m pip install "$package"
done <"$source/requires.txt"

# Student code runs as `nobody`, so this keeps the tests from it even without Landlock.
chmod 700 "$source/spec"
# An image that cannot grade must not be built.
bash "$source/gradelark.sh" doctor
