"""The manual's links lead somewhere, and its guides and reference name only headers that users have."""
import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))
INSTALLED = set((ROOT / "cmake/installed-headers.txt").read_text().split())
PROJECT_FOLDERS = {"borough"} | {path.name for path in ROOT.iterdir() if path.is_dir()}
FENCED_CODE = re.compile(r"^```.*?^```$", re.M | re.S)


def anchors_of(text):
    """As GitHub makes them from headings, with a number after each repeat."""
    anchors = set()
    for heading in re.findall(r"^#+ (.+)$", FENCED_CODE.sub("", text), re.M):
        words = re.sub(r"\]\([^)]*\)", "", heading)
        slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        anchor, repeats = slug, 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        anchors.add(anchor)
    return anchors


def relative_links(text):
    prose = re.sub(r"`[^`\n]*`", "", FENCED_CODE.sub("", text))
    links = re.findall(r"\]\(([^)\s]+)", prose) + re.findall(r'(?:src|href)="([^"]+)"', prose)
    return [link for link in links if not re.match(r"\w+:", link)]


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not target.exists():
        return False
    return not anchor or (target.suffix == ".md" and anchor in anchors_of(target.read_text()))


def broken_links(page):
    return [link for link in relative_links(page.read_text()) if not resolves(page, link)]


def uninstalled_headers(text):
    """Borough's headers that the text names, in an #include, a link or a sentence, and that are not installed."""
    missing = []
    for path in re.findall(r"(?:[\w.-]+/)+[\w-]+\.h(?:pp)?\b", text):
        header = path.replace("../", "").split("include/")[-1]
        folder = header.split("/")[0]
        if folder in PROJECT_FOLDERS and folder != "examples" and header not in INSTALLED:
            missing.append(header)
    return missing


def pages_under(group):
    """Those in one of the README's tables."""
    section = README.read_text().split(f"\n### {group}\n")[1].split("\n#")[0]
    return [ROOT / link for link in relative_links(section)]


class Manual(unittest.TestCase):
    def test_links_resolve(self):
        for page in [README, *PAGES]:
            with self.subTest(page=page.name):
                self.assertEqual(broken_links(page), [])

    def test_each_page_is_in_one_group(self):
        listed = pages_under("Guides") + pages_under("Reference") + pages_under("Internals")
        self.assertEqual(sorted(listed), PAGES)

    def test_users_are_sent_only_to_installed_headers(self):
        for page in [README, *pages_under("Guides"), *pages_under("Reference")]:
            with self.subTest(page=page.name):
                self.assertEqual(uninstalled_headers(page.read_text()), [])


class PlantedFaults(unittest.TestCase):
    def broken_in(self, text):
        with tempfile.TemporaryDirectory() as folder:
            other = "# The `run` command: options\n## Limits\n## Limits\n```sh\n# comment\n```\n"
            (Path(folder) / "other.md").write_text(other)
            page = Path(folder) / "page.md"
            page.write_text(f"# Top\n{text}\n")
            return broken_links(page)

    def test_sound_links_pass(self):
        for link in ["other.md", "other.md#the-run-command-options", "other.md#limits-1", "#top", "https://a.example"]:
            self.assertEqual(self.broken_in(f"[text]({link})"), [])
        self.assertEqual(self.broken_in("`[](int)`\n```cpp\n[](World& world) {}\n```"), [])

    def test_broken_links_are_noticed(self):
        for link in ["gone.md", "other.md#gone", "other.md#limits-2", "other.md#comment", "#limits"]:
            self.assertEqual(self.broken_in(f"[two\nlines]({link})"), [link])
        self.assertEqual(self.broken_in('<img src="gone.png">'), ["gone.png"])

    def test_installed_and_foreign_headers_pass(self):
        text = '#include <borough/game.hpp>\n#include <enet/enet.h>\n[C](../client-sdk/include/borough/client.h)'
        self.assertEqual(uninstalled_headers(text), [])

    def test_other_headers_are_noticed(self):
        self.assertEqual(uninstalled_headers("#include <borough/gone.hpp>"), ["borough/gone.hpp"])
        self.assertEqual(uninstalled_headers('    #include "sim/world/world.hpp"'), ["sim/world/world.hpp"])
        self.assertEqual(uninstalled_headers("See [it](../server/server.hpp)."), ["server/server.hpp"])
