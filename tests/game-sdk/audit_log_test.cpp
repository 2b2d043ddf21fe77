// `replay players`, `replay inputs` and `replay acts`, on a recording of a short fight.

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "sim/city/city.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/shell.hpp"
#include "tools/replay/recording_clock.hpp"

namespace borough::test {
namespace {

// Ann shoots Bob at tick 10. He leaves at 20, and somebody who calls himself Ann gets his id.
TickInputs fight(const Setup& /*setup*/, Tick tick) {
    TickInputs inputs;
    if (tick == 2) {
        inputs.commands = {join_command(1, "Ann", "a-17", "hush"),
                           join_command(2, "Bob\n\x1b[2J", "b-4"),
                           {"place", {{"entity", "0.1"}, {"at", Point{0_m, 0_m}}}},
                           {"place", {{"entity", "1.1"}, {"at", Point{0_m, 5_m}}}}};
    }
    if (tick == 20) inputs.commands = {leave_command(2)};
    if (tick == 25) inputs.commands = {join_command(2, "Ann", "c-9")};
    if (tick > 2) inputs.players = {{1, tick, tick - 3, {}, 0, 90_deg, tick == 10 ? button_fire : 0}, {2, tick, tick}};
    return inputs;
}

class Fight : public Shell {
public:
    Fight() { record_run(city_registry(), {}, 40, {.path = folder / "day.replay"}, fight); }

    std::vector<nlohmann::json> lines(const std::string& arguments) {
        REQUIRE_MESSAGE(run("borough replay " + arguments) == 0, err);
        std::vector<nlohmann::json> parsed;
        std::istringstream text(out);
        for (std::string line; std::getline(text, line);) parsed.push_back(nlohmann::json::parse(line));
        return parsed;
    }
};

}  // namespace

TEST_CASE_FIXTURE(Fight, "a recording says who did what, and when") {
    const int64_t began = Recording::open(folder / "day.replay")->header().origin.started_unix_ms;
    const nlohmann::json players = lines("players day.replay --json").at(0)["players"];
    CHECK(!mentions(out, "hush"));
    REQUIRE(players.size() == 3);
    CHECK(players[0]["inputs"] == 38);
    CHECK(players[0]["left"].is_null());
    CHECK(players[1]["inputs"] == 17);
    CHECK(players[1]["left"] == utc_text(began + 666));
    CHECK(run("borough replay players day.replay") == 0);
    CHECK(mentions(out, R"("Bob\x0a\x1b[2J" "b-4")"));

    const std::vector<nlohmann::json> hits = lines("acts day.replay --player b-4 --act Hit");
    REQUIRE(hits.size() == 1);
    CHECK(hits[0]["time"] == utc_text(began + 333));
    CHECK(hits[0]["players"]["by"]["account"] == "a-17");
    CHECK(hits[0]["players"]["target"]["id"] == 2);
    CHECK(lines("acts day.replay --player c-9").empty());

    const std::string when = hits[0]["time"];
    const std::vector<nlohmann::json> shot = lines("inputs day.replay --player id:1 --from " + when + " --to " + when);
    REQUIRE(shot.size() == 1);
    CHECK(shot[0]["buttons"] == nlohmann::json{"fire"});
    CHECK(shot[0]["weapon"] == hits[0]["weapon"]);
    CHECK(shot[0]["aim"] == 90);
    CHECK(shot[0]["behind_ms"] == 100);
    CHECK(lines("inputs day.replay --player c-9").size() == 16);

    CHECK(run("borough replay cut day.replay --from 5 -o cut.replay") == 0);
    CHECK(lines("acts cut.replay --player b-4 --act hit") == hits);

    for (const auto& [arguments, cause] : {std::pair{"inputs day.replay --player Ann", "more than one player"},
                                           {"inputs day.replay --player Anne", R"(the nearest is "Ann")"},
                                           {"acts day.replay --act hti", "unknown act"},
                                           {"acts day.replay --from 18:00", "--from must be a tick, or a time"},
                                           {"acts day.replay --to 2001-01-01", "has nothing of that time"}}) {
        CHECK(run(std::string("borough replay ") + arguments) == 2);
        CHECK_MESSAGE(mentions(err, cause), err);
    }
}

TEST_CASE_FIXTURE(Fight, "a time may be typed in the usual ways, and stands for all of its last unit") {
    const RecordingClock clock(*Recording::open(folder / "day.replay"));
    const int64_t first = clock.parse("2030-01-31T18:00:00Z")->first;
    CHECK(clock.utc(static_cast<Tick>(clock.parse(clock.utc(77))->first)) == clock.utc(77));
    for (const auto& [typed, ticks] : {std::pair{"2030-01-31 18:00", 1800},
                                       {"2030/01/31 18:00:00 UTC", 30},
                                       {"2030-01-31t19:30:00.0+01:30", 3},
                                       {"2030-01-31T13:00:00-0500", 30}}) {
        CHECK(clock.parse(typed)->first == first);
        CHECK(clock.parse(typed)->last == first + ticks - 1);
    }
    for (const char* typed :
         {"2030-02-30", "2030-01-31T24:00", "31/01/2030", "2030-01-31T18:00 CET", "2030-01-31T18:00:61.5", "-1"})
        CHECK_FALSE(clock.parse(typed));
}

}  // namespace borough::test
