"""Plays until the server has moved its character, and reports as JSON: visitor.py HOST:PORT TOKEN

It runs on every release's Python binding, so it uses only what 0.1 had.
"""
import json
import math
import sys
import time

import borough

address, token = sys.argv[1:]
start = None
metres = 0
with borough.Client(address, name="visitor", token=token, timeout_seconds=30) as client:
    while client.update() != borough.State.CLOSED:
        snapshots = client.status().snapshots
        if (snapshots >= 30 and metres >= 1) or snapshots >= 600:
            break
        # It turns as it goes, so that no wall holds it.
        client.set_input(direction=snapshots / 30, pace=borough.WALK)
        own = client.self_entity()
        # The latest entities are as the server sent them, with no prediction.
        for entity in client.latest_entities():
            if own and entity.id == own.id:
                start = start or (entity.x, entity.y)
                metres = math.dist(start, (entity.x, entity.y))
        time.sleep(1 / 60)
    status = client.status()

print(json.dumps({"metres": metres, "snapshots": status.snapshots, "snapshot_mismatches": status.snapshot_mismatches,
                  "close_reason": borough.CloseReason(status.close_reason).name, "message": status.close_message}))
