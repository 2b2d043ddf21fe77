"""Dashes, gets into a car and steers over a bad link, and prints what it is shown: driving.py ADDRESS TOKEN"""

import sys
import time

from borough import Button, Client, Cue

with Client(sys.argv[1], token=sys.argv[2], animation=True, simulated_loss=0.05, simulated_delay_ms=100) as client:

    def hold_until(wanted, **held):
        client.set_input(**held)
        deadline = time.monotonic() + 20
        while not wanted():
            assert time.monotonic() < deadline, held
            time.sleep(0.005)
            client.update()

    hold_until(lambda: client.abilities() and client.revealed())
    print("revealed", client.revealed()[0].prefab, client.revealed()[0].x)
    print("holds", [(weapon.name, weapon.rounds) for weapon in client.arsenal()])
    dash = client.abilities()[0]
    hold_until(lambda: client.stamina().points < 80, buttons=dash.button)
    print(dash.name, "leaves", client.stamina().points, "of", client.stamina().most)
    hold_until(client.occupants, buttons=Button.ENTER)
    print("seat", client.occupants()[0].seat, client.occupants()[0].vehicle == client.vehicle().id)
    hold_until(lambda: client.vehicle().cues & Cue.BRAKE_LIGHTS and client.vehicle().steering > 0.3,
               buttons=Button.BRAKE, steering=1)
    print("slow link", client.status().round_trip_ms > 150)
