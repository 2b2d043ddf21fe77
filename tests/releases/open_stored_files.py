"""Opens what a release stored in today's program: open_stored_files.py RELEASE_PREFIX TODAY_PREFIX STORED_FOLDER

The release's own program says what each file holds. It must be among today's runners.
"""
import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from installation import Installation, assert_played

RELEASE = Installation("the release's", sys.argv[1])
TODAY = Installation("today's", sys.argv[2])
STORED = Path(sys.argv[3]).resolve()
END_BLOCK_BYTES = 32


def assert_keeps(then, now, path):
    """Today's report may have more keys than the release's, but no other values."""
    if not isinstance(then, dict):
        assert now == then, f"{path} was {then}, and is {now}"
        return
    for key, value in then.items():
        assert key in now, f"{path}/{key} is gone"
        assert_keeps(value, now[key], f"{path}/{key}")


def agreed_report(*arguments):
    now = TODAY.report(*arguments)
    assert_keeps(RELEASE.report(*arguments), now, " ".join(arguments) + ": ")
    return now


def open_scenarios():
    examples = sorted(RELEASE.source.glob("examples/*.toml"))
    assert examples, "the release has no example scenarios"
    for scenario in ["town.toml", *map(str, examples)]:
        assert agreed_report("check", scenario)["valid"]
    assert TODAY.report("run", "town.toml", "--ticks", "300")["ticks"] == 300
    print(f"{1 + len(examples)} scenarios have no mistakes")


def open_map():
    info = agreed_report("map", "info", "town.map")
    ran = TODAY.report("run", "--map", "town.map", "--set", "population.cars=2", "--ticks", "300")
    assert ran["entities"]["cars"] == 2, ran
    print(f"the baked map keeps its hash, {info['hash']}")


def open_recording():
    info = agreed_report("replay", "info", "town.replay")
    commit = (RELEASE.prefix / "commit").read_text()
    assert f"commit {commit[:12]}" in info["build"], f"the recording was made by {info['build']}"
    verified = agreed_report("replay", "verify", "town.replay")
    assert verified["ticks"] == info["ticks"] > 0, verified
    assert len(info["checkpoints"]) > 1, info
    between = str(info["checkpoints"][1] + 7)
    agreed_report("replay", "dump", "town.replay", "--tick", between)
    agreed_report("replay", "acts", "town.replay")
    agreed_report("replay", "cut", "town.replay", "--from", between, "-o", "cut.replay", "--force")
    assert not agreed_report("bisect", "town.replay", "cut.replay")["diverged"]
    for tick in info["checkpoints"]:
        # In today's program, and not in the runner.
        agreed_report("replay", "dump", "town.replay", "--state", "--tick", str(tick), "--any-rules")
    print(f"the recording replays {verified['ticks']} ticks, and its {len(info['checkpoints'])} checkpoints load whole")


def resume_after_crash():
    """The cut ends between checkpoints, and then loses its end to zeros, as in a power cut."""
    RELEASE.report("replay", "cut", "town.replay", "--to", "200", "-o", "crashed.replay")
    with open("crashed.replay", "ab") as crashed:
        crashed.truncate(crashed.tell() - END_BLOCK_BYTES)
        crashed.write(bytes(4096))
    TODAY.report("serve", "--resume", "crashed.replay", "--record", "next.replay", "--ticks", "5",
                 "--listen", "127.0.0.1:0", "--http", "off")
    assert TODAY.report("replay", "verify", "next.replay")["first_tick"] == 200
    print("today's server goes on from the last tick of a recording that a crash ended")


def open_credentials():
    def visit(address, token_file):
        return TODAY.visit(address, Path(token_file).read_text(), library=TODAY)

    keyed = ["town.toml", "--key-file", "test-only.key", "--world", "town"]
    with TODAY.serving(*keyed, "--ban-file", "bans.txt") as address:
        assert_played(visit(address, "admitted.token"))
        banned = visit(address, "banned.token")
        assert (banned["close_reason"], banned["snapshots"]) == ("KICKED", 0), banned
        stranger = TODAY.visit(address, "", library=TODAY)
        assert (stranger["close_reason"], stranger["snapshots"]) == ("BAD_TOKEN", 0), stranger
    # So it was the ban file that refused this token.
    with TODAY.serving(*keyed) as address:
        assert_played(visit(address, "banned.token"))
    print("the key admits its tokens, and the ban file refuses the banned account")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    open_scenarios()
    open_map()
    open_recording()
    resume_after_crash()
    open_credentials()
