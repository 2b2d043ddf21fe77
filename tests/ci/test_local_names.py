"""The build fails on a file-local name that can be taken for another."""
import shutil

import test_checks
from test_checks import ROOT

HEADER = """#pragma once
#include <cstdlib>
namespace n {
inline constexpr int limit = 2'000'000;
int area(long side);
template <class T = int> struct Shape {};
enum Colour { red, green = 2 };
namespace inner { int deep(); }
}
"""


class LocalNames(test_checks.InScratchTree):
    def build(self, fault, sources):
        """With the project's own CMake function. Only the check is built."""
        shutil.copy(ROOT / ".ci/local-names", self.write(".ci/local-names", ""))
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
            project(Tiny CXX)
            set(CMAKE_UNITY_BUILD ON)
            include("{ROOT}/cmake/Toolchain.cmake")
            include("{ROOT}/cmake/Targets.cmake")
            borough_library(tiny FOLDERS {sources})
            set_target_properties(borough_tiny PROPERTIES EXCLUDE_FROM_ALL ON)
            borough_check_local_names()""")
        self.expect(None, "cmake", "-G", "Ninja", "-S", self.root, "-B", self.root / "build")
        self.expect(fault, "cmake", "--build", self.root / "build")

    def test_the_constant_that_hid_the_limit_of_geojson(self):
        shutil.copytree(ROOT / "content/scenario", self.root / "content/scenario")
        self.build(None, "content/scenario")
        commands = self.root / "content/scenario/json_commands.cpp"
        planted = "namespace {\nconstexpr size_t max_json_values = 32'768;\n"
        commands.write_text(commands.read_text().replace("namespace {\n", planted, 1))
        self.build('the file-local "max_json_values" hides', "content/scenario")

    def test_each_kind_of_name(self):
        self.write("src/n.hpp", HEADER)
        self.write("src/b.cpp", """#include "src/n.hpp"
            namespace n { namespace { int twice(int x) { return 2 * abs(x); } } }""")
        for code, fault in [
            ("namespace n { namespace { int own(int); int own(long); } }", None),
            ("namespace n { namespace { int deep; struct A { int limit; }; int f(int area) { int red; } } }", None),
            ('namespace n { namespace { auto text = R"(}; int limit;)"; /* int area; */ } }', None),
            ("namespace n { int area(long side) { return 1; } }", None),
            ("namespace other { namespace { int limit; } }", None),
            ("namespace n { namespace { constexpr int limit{3}; } }", '"limit" hides'),
            ("namespace n::inner { namespace { const std::pair<int, int> limit = {}; } }", '"limit" hides'),
            ("namespace n::inner { static int limit; }", '"limit" hides'),
            ("namespace n { namespace { int area(int side) { return 0; } } }", '"area" hides or overloads'),
            ("namespace n { namespace { struct Shape final : Base {}; } }", '"Shape" hides'),
            ("namespace n { namespace { using Colour = int; } }", '"Colour" hides'),
            ("namespace n { namespace { enum { blue, green }; } }", '"green" hides'),
            ("using namespace n::inner; namespace n { namespace { int deep; } }", '"deep" hides'),
            ("namespace n { namespace { long twice(long); } }", '"twice" hides or overloads'),
            ("namespace n { namespace { char abs(char); } }", '"abs" can take the call'),
        ]:
            with self.subTest(code):
                self.write("src/a.cpp", code)
                self.build(fault, "src")
