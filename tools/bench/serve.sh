#!/usr/bin/env bash
# Real servers on loopback, by the clock, so leave the machine to them: tools/bench/serve.sh [tail|large|bots]...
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
  echo "$1: $(grep -oE '"(ticks|total|late_ticks|joins)": [0-9]+|"tick_ms": \{[^}]*\}' "$folder/report.json" | paste -sd ' ')"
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

measure_bots() {
  "$borough" keygen -o "$folder/server.key"
  start crowd-20k.toml 1350 --key-file "$folder/server.key"
  "$borough" bots --connect "$address" --key-file "$folder/server.key" --count 1000 --seconds 35 --json
  finish "20,000 entities and 1,000 bots"
}

(($# > 0)) || set -- tail large bots
for measure in "$@"; do "measure_$measure"; done
