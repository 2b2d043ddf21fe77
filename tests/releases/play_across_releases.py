"""Plays a release's clients on today's server, and the reverse: play_across_releases.py RELEASE_PREFIX TODAY_PREFIX"""
import contextlib
import itertools
import re
import shlex
import sys
import tempfile
from pathlib import Path

from installation import Installation, assert_played, output_of

RELEASE = Installation("the release's", sys.argv[1])
TODAY = Installation("today's", sys.argv[2])
BOTS = 4
numbers = itertools.count()


def compile_example(file, *, source, against):
    compiler, package = (["cc"], "borough-c") if file.endswith(".c") else (["c++", "-std=c++20"], "borough-client")
    flags = output_of("pkg-config", "--cflags", "--libs", against.c_library.parent / "pkgconfig" / f"{package}.pc")
    program = Path(f"example-{next(numbers)}").resolve()
    output_of(*compiler, source.source / "client-sdk/examples" / file, "-o", program, *shlex.split(flags))
    return program


class Server:
    """A running server, and the installation that makes its clients' tokens."""

    def __init__(self, address, key_arguments, minter):
        self.address = address
        self.key_arguments = key_arguments
        self.minter = minter

    def token(self, role="--player"):
        if not self.key_arguments:
            return ""
        return self.minter.report("token", *self.key_arguments, role, f"guest {next(numbers)}")["token"]


def play_bots(server, installation):
    report = installation.report("bots", "--connect", server.address, *server.key_arguments,
                                 "--count", str(BOTS), "--seconds", "4", "--fight")
    assert (report["connected"], report["disconnected"]) == (BOTS, 0), report
    assert report["snapshot_mismatches"] == 0, report
    assert report["snapshots"] > 0 and report["entities_in_view"] > BOTS and report["metres_walked"] > 0, report


def play_c_example(server, program, library):
    folder = str(library.c_library.parent)
    assert f"=> {folder}/libborough_c.so" in output_of("ldd", program, LD_LIBRARY_PATH=folder), "another library loads"
    said = output_of(program, server.address, server.token(), LD_LIBRARY_PATH=folder)
    assert re.search(r"^shot at \S+, \S+ \w+$", said, re.MULTILINE), said


def play_cpp_example(server, program):
    said = output_of(program, server.address, server.token())
    assert re.search(r"^at \S+, \S+:.* [1-9]\d* player", said, re.MULTILINE), said


def play_python(server, binding, library):
    survey = binding.source / "client-sdk/examples/survey.py"
    said = binding.python(survey, server.address, server.token("--spectator"), library=library)
    for line in [r"weapons: \w+", r"[1-9]\d* lanes", r"[1-9]\d* pedestrian,", r"[1-9]\d* car,"]:
        assert re.search("^" + line, said, re.MULTILINE), said
    # The examples do not count mismatches, so this does it for their library.
    assert_played(binding.visit(server.address, server.token(), library=library))


@contextlib.contextmanager
def serving(host, guest, has_key, *world):
    """The host's default world, unless another is named. The guest makes the key and the tokens."""
    key_arguments = []
    if has_key:
        key_file = f"{next(numbers)}.key"
        guest.report("keygen", "-o", key_file)
        key_arguments = ["--key-file", key_file]
    with host.serving(*world, *key_arguments) as address:
        yield Server(address, key_arguments, guest)
    print(f"{guest.name} clients played on {host.name} server, with {'a' if has_key else 'no'} key")


def play_release_on_today():
    shoot = compile_example("shoot.c", source=RELEASE, against=RELEASE)
    rebuilt_shoot = compile_example("shoot.c", source=RELEASE, against=TODAY)
    rebuilt_walk = compile_example("walk.cpp", source=RELEASE, against=TODAY)
    for has_key in [False, True]:
        with serving(TODAY, RELEASE, has_key) as server:
            play_bots(server, RELEASE)
            for library in [RELEASE, TODAY]:
                play_c_example(server, shoot, library)
                play_python(server, RELEASE, library)
            play_c_example(server, rebuilt_shoot, TODAY)
            play_cpp_example(server, rebuilt_walk)
    with serving(TODAY, RELEASE, False, "--map", TODAY.source / "tests/determinism/heights.map") as server:
        play_bots(server, RELEASE)
        play_c_example(server, shoot, RELEASE)


def play_today_on_release():
    shoot = compile_example("shoot.c", source=TODAY, against=TODAY)
    for has_key in [False, True]:
        with serving(RELEASE, TODAY, has_key) as server:
            play_bots(server, TODAY)
            play_c_example(server, shoot, TODAY)
            play_python(server, TODAY, TODAY)


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    play_release_on_today()
    play_today_on_release()
