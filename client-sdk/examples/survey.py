#!/usr/bin/env python3
"""Watches a server as a spectator, and describes its map and its crowd: survey.py [HOST:PORT [TOKEN]]"""

import collections
import sys
import time

import borough


def describe(client: borough.Client) -> None:
    status = client.status()
    print(f"tick {status.tick} has the hash {status.world_hash:016x}")
    print("weapons:", ", ".join(client.weapons()))
    for layer in borough.Layer:
        print(len(client.features(layer)), layer.name.lower())
    lights = collections.Counter(client.light(one.signal) for one in client.features(borough.Layer.SIGNALS))
    print(lights[borough.Light.GREEN], "green lights")
    kinds = collections.Counter((entity.kind, entity.width) for entity in client.entities())
    for (kind, width), count in sorted(kinds.items()):
        print(f"{count} {kind}, {width:.1f} m wide")


def main(address: str = "127.0.0.1:7777", token: str = "") -> int:
    with borough.Client(address, token=token, spectator=True) as client:
        client.set_view(radius=2000, kbit_per_second=5000)
        while client.update() != borough.State.CLOSED:
            if client.status().snapshots >= 30:
                describe(client)
                return 0
            time.sleep(1 / 60)
        print(client.status().close_message, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
