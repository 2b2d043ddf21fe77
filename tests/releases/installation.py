"""Runs the programs of one installed Borough, which has its source in src/."""
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE = 300
VISITOR = Path(__file__).resolve().with_name("visitor.py")


def output_of(*command, **environment):
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=os.environ | environment)
    said = f"{' '.join(map(str, command))} exited with {result.returncode}:\n{result.stdout}{result.stderr}"
    assert result.returncode == 0, said
    return result.stdout


class Installation:
    def __init__(self, name, prefix):
        self.name = name
        self.prefix = Path(prefix).resolve()
        self.program = self.prefix / "bin/borough"
        self.source = self.prefix / "src"
        (self.c_library,) = self.prefix.glob("lib*/**/libborough_c.so")

    def report(self, *arguments):
        return json.loads(output_of(self.program, *arguments, "--json").splitlines()[-1])

    def python(self, script, *arguments, library):
        """Runs a script on this installation's binding, and on the C library of `library`."""
        return output_of(sys.executable, script, *arguments, PYTHONPATH=str(self.prefix / "share/borough/python"),
                         BOROUGH_LIBRARY=str(library.c_library))

    def visit(self, address, token, *, library):
        return json.loads(self.python(VISITOR, address, token, library=library))

    @contextlib.contextmanager
    def serving(self, *arguments):
        """Gives the server's address. It must last until the block ends, and have met no damaged message."""
        with tempfile.TemporaryDirectory() as folder:
            ready = Path(folder, "ready.json")
            command = [self.program, "serve", *arguments, "--listen", "127.0.0.1:0", "--http", "off", "--threads", "1",
                       "--ready-file", ready, "--log-level", "error", "--json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    wait_for(ready, server)
                    yield json.loads(ready.read_text())["udp"]
                    assert server.poll() is None, f"{self.name} server stopped early"
                    server.terminate()
                    said = server.communicate(timeout=PATIENCE)[0]
                finally:
                    server.kill()
        assert server.returncode == 0, said
        assert json.loads(said.splitlines()[-1])["bad_messages"] == 0, said


def wait_for(file, process):
    deadline = time.monotonic() + PATIENCE
    while not file.exists():
        assert process.poll() is None, f"the server exited with {process.returncode} before it was ready"
        assert time.monotonic() < deadline, "the server was not ready in time"
        time.sleep(0.05)


def assert_played(visit):
    assert visit["close_reason"] == "NONE", visit
    assert visit["snapshot_mismatches"] == 0, visit
    assert visit["metres"] >= 1, visit
