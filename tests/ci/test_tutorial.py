"""The tutorial's code is taken from the files that are compiled."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GAME = ROOT / "examples/dog-catcher"


def lines_of(text):
    return "".join(f"\n{line.strip()}" for line in text.strip().splitlines()) + "\n"


def strays(page):
    """The blocks of code that are not lines of the file which their fence names, as in ```cpp cat.cpp."""
    blocks = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```$", page, re.M | re.S)
    return [code for _, name, code in blocks if not name or lines_of(code) not in lines_of((GAME / name).read_text())]


class Tutorial(unittest.TestCase):
    def test_code_is_the_example(self):
        page = (ROOT / "docs/tutorial.md").read_text()
        self.assertGreater(page.count("```cpp "), 10)
        self.assertEqual(strays(page), [])

    def test_other_code_is_noticed(self):
        self.assertEqual(strays("```cpp cat.cpp\ngame.component<Cat>();\n```"), [])
        self.assertTrue(strays("```cpp cat.cpp\ngame.component<Dog>();\n```"))
        self.assertTrue(strays("```cpp\ngame.component<Cat>();\n```"))
