#!/usr/bin/env bash
# Installs what is missing, builds everything into build/ and runs the tests. ARGS go to ctest, as in `-R scenario`.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

lock_build
install_packages program tests
configure release "$root/build"
cmake --build "$root/build" >&2
unlock_build
exec ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
