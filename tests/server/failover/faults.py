"""Puts each fault into a copy of one source file, and requires the simulation to catch it for the right reason.

The copy is compiled with the rest of its unit and linked ahead of its library, so neither the checkout nor the build is changed.
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]

# What is wrong; the file; its right text and the wrong one; what the simulation must say.
FAULTS = [
    ("another thread renews the lease of a leader that hangs", "tests/server/failover/simulated_node.cpp",
     "if (now >= hung_until) run_main_loop();",
     """if (now >= hung_until) { run_main_loop(); } else if (leader() != nullptr) {
            auto& lease = const_cast<LeaderLease&>(leader()->leadership.lease());
            lease.update(WorldRecord(lease.record()), nullptr); }""",
     "a successor to a leader that hangs"),
    ("a leader serves on when its lease may have lapsed", "server/failover/leader_lease.cpp",
     "if (node_.clock() >= safe_until_) over_ = true;", "", "there are two leaders"),
    ("snapshots do not wait for the standbys", "server/failover/output_commit_gate.cpp",
     "if (channel == Channel::bulk || !must_hold())", "if (true)", "clients saw was lost"),
    ("an emptied etcd is taken for the end of the world", "server/failover/standby.cpp",
     "if (record && record->ended && record->term == followed_term_) {",
     "if (record ? record->ended && record->term == followed_term_ : followed_term_ != 0) {", "nobody had ended"),
    ("the first server to restart leads", "server/failover/election.cpp",
     "if (whole && absent().empty()) return whole;", "return best_of([](const Candidate&) { return true; });",
     "old world leads|acknowledged|came after"),
    ("a takeover empties the ban file", "server/app/operator_state.cpp",
     "if (was_unbanned || bans_.contains(account)) continue;", "if (was_unbanned || true) continue;",
     "emptied the ban file"),
    ("a ban is acknowledged before etcd has it", "server/failover/leadership.cpp",
     "if (!first.is_sent || !is_written) break;", "if (!first.is_sent && !is_written) break;", "acknowledged"),
    ("a command is acknowledged before the standbys have it", "server/failover/leadership.cpp",
     " || each.tick > in_sync_.may_show()", "", "acknowledged command"),
    ("a command is acknowledged before the disk has it", "server/failover/leadership.cpp",
     "!node_.store.has_saved(each.ticket) || ", "", "acknowledged"),
    ("a new leader counts players' ids from those who are present", "sim/mechanics/players.cpp",
     "std::max(world.single<PlayerIds>().last, highest_present)", "highest_present", "two players had the id"),
]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def build_with(build, scratch, name, right, wrong):
    """Builds the test program with one file changed, and gives its path."""
    text = (ROOT / name).read_text()
    assert text.count(right) == 1, f"{name} no longer has: {right}"
    (scratch / "changed.cpp").write_text(text.replace(right, wrong))

    def holds_it(entry):
        return entry["file"].endswith(name) or name in Path(entry["file"]).read_text()

    entry = next(entry for entry in json.loads((build / "compile_commands.json").read_text()) if holds_it(entry))
    words = shlex.split(entry["command"])
    flags = words[:words.index("-o")]
    # Its neighbours in a unity build were optimised for the right code, so they are compiled again too.
    unit = f'#include "{ROOT / name}"' if entry["file"].endswith(name) else Path(entry["file"]).read_text()
    (scratch / "unit.cpp").write_text(unit.replace(str(ROOT / name), str(scratch / "changed.cpp")))
    subprocess.run([*flags, "-w", "-O0", "-c", scratch / "unit.cpp", "-o", scratch / "changed.o"], check=True)

    link = output_of("ninja", "-C", build, "-t", "commands", "test_failover").splitlines()[-1]
    words = [word for word in shlex.split(link) if word not in (":", "&&")]
    words[words.index("-o") + 1] = scratch / "test"
    subprocess.run([words[0], scratch / "changed.o", "-Wl,--allow-multiple-definition", *words[1:]], check=True, cwd=build)
    return scratch / "test"


def main(build):
    missed = 0
    for fault, name, right, wrong, reasons in FAULTS:
        with tempfile.TemporaryDirectory() as scratch:
            program = build_with(build, Path(scratch), name, right, wrong)
            said = subprocess.run([program, "-tc=under any faults*"], env={**os.environ, "BOROUGH_SEEDS": "1-10000"},
                                  stdout=subprocess.PIPE, text=True).stdout
        caught = [line for line in said.splitlines()
                  if "ERROR: seed" in line and any(reason in line for reason in reasons.split("|"))]
        print(f"{fault}: {caught[0].split('ERROR: ')[1] if caught else 'NOT CAUGHT'}", flush=True)
        missed += not caught
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
