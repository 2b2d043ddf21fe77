#!/usr/bin/env bash
# Real servers on loopback, by the clock, so leave the machine to them:
# tools/bench/serve.sh [tail|large|huge|bots|fight|client]...
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
borough=$here/../../build/bin/borough
folder=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$folder"' EXIT

# start SCENARIO TICKS [OPTION...] leaves the server's address in $address.
start() {
  rm -f "$folder/ready.json"
  "$borough" serve "$here/$1" --ticks "$2" --listen 127.0.0.1:0 --http off --ready-file "$folder/ready.json" \
    --record "$folder/bench.replay" --force --json "${@:3}" >"$folder/report.json" &
  server=$!
  until [[ -e $folder/ready.json ]]; do kill -0 "$server" && sleep 0.1; done
  address=$(grep -oE '127\.0\.0\.1:[0-9]+' "$folder/ready.json")
}

finish() {
  wait "$server"
  server=
  echo "$1: $(grep -oE '"(ticks|late_ticks|shed_ticks)": [0-9]+|"tick_ms": \{[^}]*\}' "$folder/report.json" | paste -sd ' ')"
}

measure_tail() {
  start crowd-10k.toml 3000 --threads 1 --checkpoint-every 20
  sleep 30
  "$borough" replica --connect "$address" --threads 1 --evidence "$folder/evidence"
  finish "10,000 entities, with checkpoints and a replica joining"
}

measure_large() {
  start crowd-100k.toml 2100
  finish "100,000 entities"
}

measure_huge() {
  start crowd-250k.toml 1200
  finish "250,000 entities"
}

measure_bots() {
  "$borough" keygen -o "$folder/bots.key"
  start crowd-100k.toml 1350 --key-file "$folder/bots.key"
  "$borough" bots --connect "$address" --key-file "$folder/bots.key" --count 1000 --seconds 35 --json
  finish "100,000 entities and 1,000 bots"
}

measure_fight() {
  start square.toml 1050
  "$borough" bots --connect "$address" --count 500 --fight --seconds 30 --json
  finish "500 bots that fight in a square"
}

# microseconds_a_snapshot PROGRAM gives the CPU time of its bots, with that of a run in which they only join taken off.
# With more than 100, those of release 0.1 update less often.
microseconds_a_snapshot() {
  local TIMEFORMAT='%U %S' seconds
  for seconds in 2 8; do
    { time "$1" bots --connect "$address" --count 100 --seconds "$seconds" --json 2>/dev/null |
      grep -oP '"snapshots": \K[0-9]+'; } 2>&1
  done | paste -sd ' ' | awk '{ printf "%.1f", ($5 + $6 - $2 - $3) * 1e6 / ($4 - $1) }'
}

measure_client() {
  local release
  release=$("$here/../build-release.sh" 0.1)
  start crowd-10k.toml 2100 --set net.view_radius=102
  for _ in 1 2 3; do
    echo "us a snapshot: $(microseconds_a_snapshot "$borough") today, $(microseconds_a_snapshot "$release/bin/borough") in 0.1"
  done
  finish "10,000 entities and 100 bots"
}

measures=(tail large huge bots fight client)
for measure in "$@"; do
  [[ " ${measures[*]} " == *" $measure "* ]] || { echo "error: \"$measure\" is not one of: ${measures[*]}" >&2 && exit 2; }
done
(($# > 0)) || set -- "${measures[@]}"
for measure in "$@"; do "measure_$measure"; done
