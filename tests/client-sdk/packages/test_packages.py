"""Packs the SDK, installs each package away from the checkout, and plays with it. .ci/sdk runs this."""
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SDK = ROOT / "client-sdk"
VERSION = re.search(r"Borough VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
# Nothing but a package may lead to the binding or the library.
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if name not in ("PYTHONPATH", "BOROUGH_LIBRARY", "LD_LIBRARY_PATH")}
SCRATCH = Path(tempfile.mkdtemp(suffix=" with spaces"))
FEED = SCRATCH / "feed"
UNITY = FEED / "com.borough.sdk"


def run(*command, status=0, **variables):
    result = subprocess.run(command, cwd=SCRATCH, env=ENVIRONMENT | variables, text=True, timeout=900,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != status:
        raise AssertionError(f"{command} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


def pack(*arguments, status=0):
    return run(sys.executable, SDK / "pack", "-o", FEED, *arguments, status=status)


def python_error(call):
    start = "from borough import Client; from borough_tokens import mint_token; "
    return run(sys.executable, "-c", start + call, status=1, PYTHONPATH=str(SDK / "python"),
               BOROUGH_LIBRARY=str(ROOT / "build/lib/libborough_c.so"))


@contextlib.contextmanager
def serving(*arguments):
    ready = SCRATCH / "ready"
    ready.unlink(missing_ok=True)
    with subprocess.Popen([ROOT / "build/bin/borough", "--log-level", "error", "serve", *arguments, "--ticks", "9000",
                           "--listen", "127.0.0.1:0", "--http", "off", "--ready-file", ready]) as server:
        try:
            while not ready.exists():
                assert server.poll() is None
                time.sleep(0.05)
            yield json.loads(ready.read_text())["udp"]
        finally:
            server.kill()


def setUpModule():
    unittest.addModuleCleanup(shutil.rmtree, SCRATCH)
    # Only where these go is checked, so they need not be real.
    others = SCRATCH / "others"
    others.mkdir()
    for name in ["borough_c.dll", "zstd.dll", "libborough_client.a", "notes.txt"]:
        (others / name).write_text(name)
    pack("nuget", "unity", "wheel", "--library", ROOT / "build/lib/libborough_c.so",
         "--runtime", f"win-x64={others}", "--runtime", f"ios-arm64={others}")


class NuGet(unittest.TestCase):
    def test_it_is_installed_from_a_local_feed_and_plays(self):
        project = shutil.copytree(HERE / "dotnet", SCRATCH / "game")
        for source in [*HERE.glob("unity/*.cs"), *SDK.glob("examples/*.cs"), *ROOT.glob("tests/server/app/*.cs"),
                       UNITY / "Runtime/UnityExtensions.cs"]:
            shutil.copy(source, project)
        run("dotnet", "build", project, "--configuration", "Release", "--source", FEED, "--output", "built",
            "--disable-build-servers", f"-p:BoroughVersion={VERSION}", NUGET_PACKAGES=str(SCRATCH / "installed"))
        said = run("dotnet", "built/Tests.dll", BOROUGH_CHECKOUT=str(ROOT))
        for line in [r"Zoë is among 1 models", r"Zoë has [\d.]+ health", r"a car is 4\.4 m long"]:
            self.assertRegex(said, line)
        print("\n.NET:", *re.findall(r"(?m)^\d+ bytes in .*|^\d+ of \d+ passed", said), sep="\n  ")

    def test_each_runtime_has_its_libraries(self):
        with zipfile.ZipFile(FEED / f"Borough.Sdk.{VERSION}.nupkg") as package:
            foreign = {name for name in package.namelist() if name.startswith(("runtimes/win", "runtimes/ios"))}
            linked_in = "runtimes/ios-arm64/lib/netstandard2.1/Borough.Sdk.dll"
            self.assertEqual(foreign, {"runtimes/win-x64/native/borough_c.dll", "runtimes/win-x64/native/zstd.dll",
                                       "runtimes/ios-arm64/native/libborough_client.a", linked_in})
            self.assertIn(b"\0__Internal\0", package.read(linked_in))
            self.assertNotIn(b"\0__Internal\0", package.read("lib/netstandard2.1/Borough.Sdk.dll"))

    def test_the_new_namespace_calls_every_function(self):
        functions = set(re.findall(r"(borough_\w+)\(", (SDK / "include/borough/client.h").read_text()))
        called = set(re.findall(r"borough_\w+", "".join(path.read_text() for path in SDK.glob("dotnet/*.cs"))))
        # The handle and TokenRequest call the first four for it, and it searches its own copy of the fields.
        shared = {"api_version", "connect", "destroy", "mint_token", "find_field"}
        self.assertEqual(functions - called, {f"borough_{name}" for name in shared})


class Unity(unittest.TestCase):
    def test_it_has_the_same_sources(self):
        sources = [*SDK.glob("csharp/*.cs"), *SDK.glob("dotnet/*.cs"), *SDK.glob("unity/*.cs")]
        self.assertEqual({path.name: path.read_bytes() for path in UNITY.rglob("*.cs")},
                         {path.name: path.read_bytes() for path in sources})
        self.assertEqual(json.loads((UNITY / "package.json").read_text())["version"], VERSION)
        self.assertTrue(json.loads((UNITY / "Runtime/Borough.Sdk.asmdef").read_text())["allowUnsafeCode"])

    def test_each_asset_has_a_guid_of_its_own_that_lasts(self):
        def guids(package):
            assets = [path for path in package.rglob("*") if path.suffix != ".meta"]
            return {path.relative_to(package): re.search(r"guid: (\w{32})\n", Path(f"{path}.meta").read_text())[1]
                    for path in assets}

        first = guids(UNITY)
        self.assertEqual(len(set(first.values())), len(first))
        for _ in range(2):
            pack("unity", "-o", "again")
        self.assertLessEqual(guids(SCRATCH / "again" / UNITY.name).items(), first.items())

    def test_a_plugin_is_on_for_its_platform_only(self):
        wanted = {"win-x64/zstd.dll": ["Editor", "Win64"], "ios-arm64/libborough_client.a": ["iOS"]}
        for plugin, platforms in wanted.items():
            meta = (UNITY / f"Plugins/{plugin}.meta").read_text()
            self.assertEqual(re.findall(r"(\w*)\n +second:\n +enabled: 1", meta), platforms)

    def test_the_linux_plugin_loads_its_own_libraries(self):
        [plugin] = UNITY.glob("Plugins/linux-*/libborough_c.so")
        loaded = re.findall(r"\S*(?:enet|sodium|zstd)\S* => (.*) \(", run("ldd", plugin))
        self.assertEqual([Path(path).parent for path in loaded], [plugin.parent] * 3)

    @unittest.skipUnless("BOROUGH_MONO" in os.environ, ".ci/slow/sdk runs it")
    def test_compiled_for_ios_it_plays_under_mono_with_no_garbage(self):
        project = shutil.copytree(HERE / "unity", SCRATCH / "player")
        run("dotnet", "build", project, "--configuration", "Release", "--source", FEED, "--output", "mono",
            "--disable-build-servers", f"-p:Package={UNITY}")
        [plugin] = UNITY.glob("Plugins/linux-*/libborough_c.so")
        with serving(HERE / "crowd.toml") as address:
            findable = {"LD_LIBRARY_PATH": str(plugin.parent)}
            player = [os.environ["BOROUGH_MONO"], "mono/Player.dll", address]
            self.assertIn("EntryPointNotFound", run(*player, status=1, **findable))
            # To Mono, a preloaded library is part of the program.
            print("\nMono:", run(*player, LD_PRELOAD="libborough_c.so", **findable))


class Wheel(unittest.TestCase):
    def test_it_is_installed_in_a_fresh_environment_and_plays(self):
        run(sys.executable, "-m", "venv", "venv")
        python = SCRATCH / "venv/bin/python"
        run(python, "-m", "pip", "install", "--no-index", "--find-links", FEED, f"borough=={VERSION}")
        self.assertIn("/venv/", run(python, "-c", "import borough_native; print(borough_native.load())"))

        run(ROOT / "build/bin/borough", "keygen", "-o", "key")
        token = run(python, "-c", "import borough_tokens as b; print(b.mint_token(open('key').read(), '7'), end='')")
        with serving(ROOT / "tests/server/app/driving.toml", "--key-file", SCRATCH / "key") as address:
            self.assertIn("seat 0 True", run(python, ROOT / "tests/server/app/driving.py", address, token))
        self.assertIn("Success", run("mypy", "--strict", "--python-executable", python, SDK / "examples/survey.py"))

    def test_another_platform_gets_its_own(self):
        with zipfile.ZipFile(FEED / f"borough-{VERSION}-py3-none-win_amd64.whl") as wheel:
            libraries = [name for name in wheel.namelist() if name.endswith((".dll", ".so"))]
        self.assertEqual(sorted(libraries), ["borough_native/borough_c.dll", "borough_native/zstd.dll"])

    def test_the_folder_builds_one_with_no_library(self):
        source = shutil.copytree(SDK / "python", SCRATCH / "source")
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
        with zipfile.ZipFile(source / f"dist/borough-{VERSION}-py3-none-any.whl") as wheel:
            modules = {name for name in wheel.namelist() if "/" not in name}
        self.assertEqual(modules, {path.name for path in SDK.glob("python/*.py")})


class Mistakes(unittest.TestCase):
    def test_each_is_named(self):
        for arguments, reason in [
            (["--library", "gone.so"], "there is no gone.so"),
            (["--runtime", "windows=others"], "one of linux-x64"),
            (["--runtime", "win-x64"], "ID=FOLDER"),
            (["--runtime", "osx-arm64=others"], "there is no others/libborough_c.dylib"),
            (["--runtime", "win-x64=others"] * 2, "given twice"),
            (["--runtime", "ios-arm64=others"], "none of these runtimes takes a wheel"),
        ]:
            with self.subTest(arguments):
                self.assertIn(reason, pack("wheel", *arguments, status=1))

    def test_a_python_that_cannot_build_a_wheel_is_told_what_it_lacks(self):
        said = run(sys.executable, "-S", SDK / "pack", "wheel", "-o", FEED, "--runtime", "win-x64=others", status=1)
        self.assertIn(f"{sys.executable} lacks: build, setuptools, wheel", said)

    def test_an_argument_of_the_wrong_type_is_named_in_python(self):
        for call, reason in [
            ("Client('', map='hill.map')", "`map`, the contents of a baked map's file, must be bytes, not str"),
            ("Client(['127.0.0.1:7777'])", "`addresses` must be a str, not list"),
            ("Client('', token=None)", "`token` must be a str, not NoneType"),
            ("Client('', map=bytearray(1)).send('hello')", "a message must be bytes, not str"),
            ("mint_token('', 7)", "the account must be a str, not int"),
            ("mint_token('', '7', data='red')", "`data` must be bytes, not str"),
        ]:
            with self.subTest(call):
                self.assertIn(f"TypeError: {reason}", python_error(call))

    def test_text_is_not_cut_at_a_null_character_in_python(self):
        for call, what in [
            (r"Client('', name='a\0b')", "`name`"),
            (r"Client('', cache_folder='maps\0old')", "`cache_folder`"),
            (r"Client('127.0.0.1:1\0')", "`addresses`"),
            (r"mint_token('', 'a\0b')", "the account"),
        ]:
            with self.subTest(call):
                self.assertIn(f"ValueError: {what} holds a null character", python_error(call))


if __name__ == "__main__":
    unittest.main()
