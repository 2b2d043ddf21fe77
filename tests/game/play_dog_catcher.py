"""Plays the example game with real processes: play_dog_catcher.py BUILD_FOLDER SCENARIO."""
import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD, SCENARIO = (Path(argument).resolve() for argument in sys.argv[1:])
GAME = [BUILD / "dog-catcher", "--log-level", "warning"]
ANY_PORT = ["--listen", "127.0.0.1:0", "--http", "off"]
PATIENCE = 600


def game(*arguments, status=0):
    result = subprocess.run([*GAME, *arguments], stdout=subprocess.PIPE, text=True, timeout=PATIENCE)
    assert result.returncode == status, (arguments, result.returncode, result.stdout)
    return result.stdout.splitlines()


def report(*arguments, status=0):
    return json.loads(game(*arguments, "--json", status=status)[-1])


@contextlib.contextmanager
def started(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(process):
    lines = process.communicate(timeout=PATIENCE)[0].splitlines()
    assert process.returncode == 0, (process.args, process.returncode, lines)
    return lines


def stored():
    with contextlib.closing(sqlite3.connect("scores.db")) as database:
        return sorted(database.execute("SELECT act, account, points FROM scores"))


def play(recording, *source):
    """Serves until Ann and Bob have each brought in a dog, and gives the scores that they joined with."""
    ready = Path(recording + ".ready")
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(started(*GAME, "serve", *source, *ANY_PORT, "--key-file", "key",
                                             "--record", recording, "--ready-file", ready, "--json"))
        deadline = time.monotonic() + PATIENCE
        while not ready.exists():
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads(ready.read_text())["udp"]
        replica = stack.enter_context(started(*GAME, "replica", "--connect", address, "--key-file", "key",
                                              "--scores", "elsewhere.db", "--json"))
        bots = {}
        for name in ("ann", "bob"):
            token = game("token", "--key-file", "key", "--player", name.title(), "--account", name)[-1]
            bots[name] = stack.enter_context(started(BUILD / "catcher-bot", address, name, "1",
                                                     env={**os.environ, "BOROUGH_TOKEN": token}))
        crowd = report("bots", "--connect", address, "--key-file", "key", "--count", "4", "--seconds", "3")
        assert crowd["connected"] == 4 and crowd["snapshot_mismatches"] == 0, crowd
        scores = {name: [int(line) for line in output_of(bot)] for name, bot in bots.items()}
        assert all(after == before + 10 for before, after in scores.values()), scores
        server.terminate()
        host = json.loads(output_of(server)[-1])["host"]
        checked = json.loads(output_of(replica)[-1])
    assert checked["mismatch"] is None and checked["ticks_checked"] > 30, checked
    assert report("replay", "verify", recording, "--scores", "elsewhere.db")["verified"]
    acts = [json.loads(line) for line in game("replay", "acts", recording, "--act", "impounded")]
    assert host == {"acts": len(acts), "acts_lost": 0}, (host, acts)
    return ({name: before for name, (before, _) in scores.items()},
            [(act["act_id"], act["players"]["by"]["account"], act["points"]) for act in acts])


def main():
    game("keygen", "-o", "key")
    game("serve", SCENARIO, *ANY_PORT, "--ticks", "1", "--scores", "no/such/folder.db", status=2)
    scored = []
    # Afresh, afresh with the same seed, and on from a recording.
    for recording, source in [("1.replay", [SCENARIO]), ("2.replay", [SCENARIO]), ("3.replay", ["--resume", "2.replay"])]:
        joined_with, acts = play(recording, *source)
        for name, score in joined_with.items():
            assert score == sum(points for _, account, points in scored if account == name), (joined_with, scored)
        scored += acts
        assert stored() == sorted(scored), (stored(), scored)
    assert len(scored) >= 6
    assert not Path("elsewhere.db").exists(), "a replica or a replay opened the host"

    flipped = f"'{GAME[0]}' --perturb 40:tom:cat.until:cats"
    found = report("bisect", "1.replay", "--against", flipped, status=1)
    assert (found["tick"], found["system"]) == (40, "cats"), found
    assert [(each["name"], each["field"]) for each in found["differences"]] == [("tom", "cat.until")], found
    print(f"{len(scored)} scores in three runs, each stored once; the flip was found")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    main()
