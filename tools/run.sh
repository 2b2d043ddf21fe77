#!/usr/bin/env bash
# Installs what is missing, builds the program into build/ and runs `borough serve ARGS`.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

lock_build
install_packages program
is_configured "$root/build" || configure release "$root/build" -DBOROUGH_TESTS=OFF
cmake --build "$root/build" --target borough >&2
unlock_build
exec "$root/build/bin/borough" serve "$@"
