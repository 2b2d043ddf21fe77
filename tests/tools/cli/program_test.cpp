#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/support/shell.hpp"

namespace borough::test {
namespace {

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

long line_count(const std::string& text) { return std::count(text.begin(), text.end(), '\n'); }

class Workshop : public Shell {
public:
    Workshop() {
        folder.write("a.toml",
                     "map = 'open'\nentity = [{ prefab = 'crate', at = [1, 2], body.velocity = [3, 0] },"
                     " { prefab = 'sentry', at = [9, 9] }]\n");
    }
};

}  // namespace

TEST_CASE_FIXTURE(Workshop, "bad usage is status 2, with the cause and the nearest name") {
    for (const auto& [arguments, cause] : {
             std::pair{"", "a command is needed"},
             {"rnu", R"(unknown command "rnu"; the nearest is "run")"},
             {"run a.toml", "--ticks is required"},
             {"run a.toml --tikcs 3", R"(unknown option "--tikcs"; the nearest is "--ticks")"},
             {"run a.toml --ticks=-1", "--ticks must be a whole number"},
             {"run a.toml --ticks 1 --threads 0", "--threads must be a whole number from 1"},
             {"run a.toml --ticks 1 --trace-every 2", "--trace-every needs --trace"},
             {"run a.toml b.toml --ticks 1", R"(unexpected argument "b.toml")"},
             {"--vector-target none run --ticks 1", "--vector-target must be one of"},
             {"check none.toml", "none.toml: the scenario cannot be read: No such file"},
             {"check .", "Is a directory"},
         }) {
        CHECK(run(std::string("borough ") + arguments) == 2);
        CHECK_MESSAGE(has(err, cause), err);
        CHECK(out.empty());
        CHECK(run(std::string("borough ") + arguments + " --json") == 2);
        CHECK((out.starts_with('{') && line_count(out) == 1 && has(out, R"("error": ")")));
    }
    CHECK(run("borough run --help") == 0);
    CHECK(has(out, "--check-restore"));
}

TEST_CASE_FIXTURE(Workshop, "the manual's reference is what the program prints") {
    INFO("to mend it: build/bin/borough reference > docs/reference.md");
    CHECK(run("borough reference | cmp - '" + (source_dir() / "docs/reference.md").string() + "'") == 0);
}

TEST_CASE_FIXTURE(Workshop, "the tools know a script's systems, fields and acts") {
    folder.write("s.toml",
                 "map = 'open'\nscripts = 's.lua'\nentity = [{ prefab = 'crate', name = 'it', heat = {} }]\n");
    folder.write("s.lua", R"(
        game.component("heat", { level = { type = "integer", traced_as = "heat" } })
        game.act("glow", {})
        game.system("react", "warming", function(world)
          for _, heat in world:each("heat") do heat.level = heat.level + 2 end
          world:emit("glow")
        end))");
    CHECK(run("borough run s.toml --ticks 9 --check-restore --trace - --record a.replay") == 0);
    CHECK(has(out, R"("heat": 18)"));
    CHECK(run("borough run s.toml --ticks 9 --profile") == 0);
    CHECK(has(out, "warming"));
    CHECK(run("borough run s.toml --ticks 9 --record b.replay --perturb 5:it:heat.level:warming") == 0);
    CHECK(run("borough run s.toml --ticks 9 --perturb 5:it:heat.levl") == 2);
    CHECK(has(err, R"(the nearest is "level")"));

    folder.write("t.lua", "test('warm', function(s) s:step(2) end)\ntest('cold', function() error('brr') end)");
    CHECK(run("borough test s.toml t.lua") == 1);
    CHECK((has(out, "t.lua:2: brr") && has(out, "1 passed, 1 failed")));

    folder.write("u.toml", "map = 'open'\nscripts = 'u.lua'\n");
    folder.write("u.lua", "game.act('ring', {})\ngame.on_act('ring', function() error('heard') end)");
    folder.write("t.lua", "test('between ticks', function(s) s:world():emit('ring') end)");
    CHECK(run("borough test u.toml t.lua") == 1);
    CHECK(has(out, "u.lua:2: heard"));

    CHECK(run("rm s.lua && borough replay verify a.replay") == 0);
    CHECK(run("borough bisect a.replay b.replay") == 1);
    CHECK_MESSAGE(has(out, "heat.level"), out);
    CHECK(run("borough replay acts a.replay --act glow") == 0);
    CHECK(line_count(out) == 9);
}

TEST_CASE_FIXTURE(Workshop, "check gives file, line, cause and status") {
    CHECK(run("borough check a.toml --json") == 0);
    CHECK(out == "{\"valid\": true, \"mistakes\": []}\n");
    folder.write("empty.toml", "");
    CHECK(run("borough check empty.toml --json") == 0);
    CHECK(has(out, R"("warnings": [{"file": "empty.toml")"));
    folder.write("b.toml", "map = 'open'\n[population]\ncar = 1\n");
    CHECK(run("borough check b.toml --json") == 2);
    CHECK(has(err, R"(b.toml:3:1: unknown population key "car"; the nearest is "cars")"));
    CHECK(has(out, R"({"valid": false, "mistakes": [{"file": "b.toml", "line": 3, "column": 1)"));
}

TEST_CASE_FIXTURE(Workshop, "hashes start at tick 0, and the trace and the report agree with them") {
    REQUIRE(run("borough run a.toml --ticks 10 --hashes h --trace - --trace-every 5 --json") == 0);
    const std::string hashes = read("h");
    REQUIRE(line_count(hashes) == 11);
    CHECK(hashes.starts_with("0 "));
    const std::string last = hashes.substr(hashes.rfind(' ') + 1, 16);
    CHECK(hashes.ends_with("\n10 " + last + "\n"));
    CHECK(line_count(out) == 4);
    CHECK(has(out, R"({"tick": 10, "time": 0.333333, "hash": ")" + last));
    CHECK(has(out, "\n{\"ticks\": 10, \"hash\": \"" + last +
                       R"(", "entities": {"total": 2, "pedestrians": 0, "dogs": 0, "cars": 0, "patrollers": 1)"));
    CHECK(has(out, R"("systems": ["inputs", )"));
    REQUIRE(run("borough run a.toml --ticks 10 --hashes -") == 0);
    CHECK(out == hashes);
}

TEST_CASE_FIXTURE(Workshop, "the built-in city has every kind, and only the seed changes its hashes") {
    const std::string command = "borough run --set city.blocks=4,4 --ticks 8 --hashes ";
    REQUIRE(run(command + "h --threads 1 --json") == 0);
    for (const std::string kind : {"pedestrians", "dogs", "cars", "patrollers"})
        CHECK((has(out, '"' + kind + "\": ") && !has(out, '"' + kind + "\": 0")));
    for (const char* options : {"--threads 2 --profile", "--threads 200", "--check-restore", "--seed 1 --trace t"}) {
        CHECK_MESSAGE(run(command + "- " + options) == 0, err);
        CHECK(out == read("h"));
    }
    REQUIRE(run(command + "- --seed 2") == 0);
    CHECK(out != read("h"));
}

TEST_CASE_FIXTURE(Workshop, "the picture shows who is in its crop") {
    const std::string patroller_colour = "#9c1fc9";
    REQUIRE(run("borough run a.toml --ticks 1 --draw - --around 9,9,5") == 0);
    CHECK((out.ends_with("</svg>\n") && has(out, patroller_colour)));
    REQUIRE(run("borough run a.toml --ticks 1 --draw - --around -90,-90,5") == 0);
    CHECK(!has(out, patroller_colour));
    CHECK(run("borough run a.toml --ticks 1 --draw - --around 1,2") == 2);
}

TEST_CASE_FIXTURE(Workshop, "output that cannot be written is an error, and no input is overwritten") {
    CHECK(run("borough run a.toml --ticks 1 --hashes /dev/full") == 2);
    CHECK(has(err, R"(cannot write "/dev/full": No space left)"));
    CHECK(run("borough run a.toml --ticks 1 --json >/dev/full") == 2);
    CHECK(run("borough run a.toml --ticks 1 --trace none/t") == 2);
    CHECK(run("borough run a.toml --ticks 1 --trace same --hashes ./same") == 2);
    CHECK(run("borough run a.toml --ticks 1 --trace ./a.toml") == 2);
    CHECK(read("a.toml").starts_with("map"));
    CHECK(run("echo kept >h; borough run a.toml --ticks 1 --hashes h --set nonsense=1") == 2);
    CHECK(read("h") == "kept\n");
}

TEST_CASE_FIXTURE(Workshop, "a reader that stops early ends the run quietly") {
    run("{ borough --log-level warning run a.toml --ticks 2000000000 --trace -; echo $? >status; } | head -n 1");
    CHECK(out.starts_with(R"({"tick": 0,)"));
    CHECK(err.empty());
    CHECK(read("status") == "141\n");
}

TEST_CASE_FIXTURE(Workshop, "a signal ends the run with its files whole") {
    CHECK(run("borough run a.toml --ticks 2000000000 --hashes h --json & "
              "while [ ! -s h ] && kill -0 $!; do sleep 0.02; done; kill $!; wait $!") == 130);
    const std::string hashes = read("h");
    CHECK(out.starts_with("{\"ticks\": " + std::to_string(line_count(hashes) - 1) + ", \"hash\": \"" +
                          hashes.substr(hashes.rfind(' ') + 1, 16)));
}

TEST_CASE_FIXTURE(Workshop, "a map is baked, described, drawn and run, and is never overwritten by its own picture") {
    folder.write("town.osm",
                 "<osm><node id='1' lat='51.5' lon='0'/><node id='2' lat='51.501' lon='0'/>"
                 "<way id='1'><nd ref='1'/><nd ref='2'/><tag k='highway' v='residential'/></way></osm>");
    CHECK(run("borough map bake town.osm -o town.map && borough map info town.map --json") == 0);
    CHECK(has(out, R"("drive_on": "left")"));
    CHECK(has(out, R"("skipped": {})"));
    CHECK(run("borough map info town.osm --drive-on right --json") == 0);
    CHECK(has(out, R"("drive_on": "right")"));
    CHECK(run("borough map draw town.map -o - --crop -20,-20,20,20 --level 0") == 0);
    CHECK(has(out, "OpenStreetMap contributors"));
    CHECK(run("borough map draw town.map -o ./town.map") == 2);
    CHECK(run("borough run a.toml --map town.map --ticks 2") == 0);
}

}  // namespace borough::test
