#!/usr/bin/env bash
# Builds the benchmark and runs it:
# tools/bench/run.sh [SCENARIO... | --scale SMALL LARGE | --pair FIRST SECOND | --sumo | --each]
# tools/bench/run.sh --parked | --pursuits SCENARIO [KEY=VALUE...]
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/../setup.sh"

install_packages program tests
[[ ${1-} != --sumo ]] || install_packages sumo
lock_build
configure release "$root/build"
cmake --build "$root/build" --target borough_bench >&2
unlock_build
(($# > 0)) || set -- "$root/tools/bench/crowd-10k.toml"
exec "$root/build/bin/borough_bench" "$@"
