// The limits of docs/games.md and docs/host.md. That of an act's size stops the compiler, so it is in act_size/.

#include "tests/support/limits.hpp"

#include <deque>
#include <future>

#include "game-sdk/host/host_jobs.hpp"
#include "game-sdk/src/game_definition.hpp"
#include "protocol/io/log.hpp"

namespace borough::game {
namespace {

using test::check_limits;

std::string error_in_game(const Access::GameDefinition& definition) {
    try {
        definition.registry();
    } catch (const BadInput& error) {
        return error.what();
    }
    return "";
}

// So many C++ types would take long to compile, so their schemas are made by hand.
std::string error_for_components(int64_t count, const FieldInfo& only_field) {
    Access::GameDefinition definition = Access::definition(Game("many", 1));
    std::deque<std::string> labels;
    std::deque<Schema> schemas;
    for (int64_t i = 0; i < count; ++i) {
        labels.push_back(test::with_number("part@", i));
        schemas.push_back({labels.back(), {only_field}, Bytes(1)});
        definition.tables.push_back({&schemas.back(), Storage::packed, 0, 1});
    }
    return error_in_game(definition);
}

std::string error_for_activities(int64_t count) {
    std::vector<std::string> words(count);
    for (int64_t i = 0; i < count; ++i) words[i] = test::with_number("mood@", i);
    const std::vector<std::string_view> moods(words.begin(), words.end());
    return error_for_components(
        1, {.name = "mood", .unit = Unit::choice, .choices = moods, .highest = count - 1, .spare = Spare::activity});
}

std::string error_for_actions(int64_t count) {
    Game game("many", 1);
    for (uint32_t button = 0; button < count; ++button)
        game.action(button, test::with_number("action@", button), [](World&, const Press&) { return Status{}; });
    return error_in_game(Access::definition(game));
}

TEST_CASE("limits: what a game may declare") {
    const auto named = [](int64_t n) { return error_in_game(Access::definition(Game(std::string(n, 'a'), 1))); };
    check_limits({
        {"components", 256, [](int64_t n) { return error_for_components(n, {.name = "a"}); }, "256 components"},
        {"activities", 128, error_for_activities, "128 activities"},
        {"actions", 16, error_for_actions, "a button from 0 to 15"},
        {"characters of a name", 32, named, "1 to 32"},
    });
}

TEST_CASE("limits: what may wait for a host") {
    set_log_level(LogLevel::off);
    std::promise<void> release;
    HostJobs jobs;
    const auto stall = [released = release.get_future().share()] {
        released.wait();
        return Status{};
    };
    int64_t waiting = 0;
    const auto offering = [&](bool is_act) {
        return [&, is_act](int64_t count) {
            while (waiting < count - 1 && jobs.add({"an act", stall, true})) ++waiting;
            if (!jobs.add({"the last", stall, is_act})) return "refused";
            ++waiting;
            return "";
        };
    };
    check_limits({
        {"a join or a message", 10'000, offering(false), "refused"},
        {"an act", 100'000, offering(true), "refused"},
    });
    CHECK(jobs.acts_lost() == 1);
    release.set_value();
}

// Only the host's thread sleeps.
struct SkippingClock : WallClock {
    Time now() override { return time; }
    void sleep(Time duration) override {
        time += duration;
        longest_sleep = std::max(longest_sleep, duration);
    }

    Time time{};
    Time longest_sleep{};
};

TEST_CASE("limits: a failing act comes again within 2 s, and for 10 s after the server stops") {
    set_log_level(LogLevel::off);
    const auto host_is_down_for = [](int64_t milliseconds) {
        auto owned = std::make_unique<SkippingClock>();
        const SkippingClock& clock = *owned;
        std::promise<void> settled;
        HostJobs jobs(std::move(owned));
        jobs.give_up_after(parting_patience);
        const auto store = [&] {
            return clock.time >= std::chrono::milliseconds(milliseconds) ? Status{} : Error{"down"};
        };
        jobs.add({"an act", store, true});
        jobs.add({"the next", [&] {
                      settled.set_value();
                      return Status{};
                  }});
        settled.get_future().wait();
        CHECK(clock.longest_sleep == std::chrono::seconds(2));
        return jobs.acts_done() == 1 && jobs.acts_lost() == 0 ? "" : "lost";
    };
    // The last try ends the pause in which the 10 s ran out.
    check_limits({{"milliseconds", 10'000, host_is_down_for, "lost", 2000}});
}

}  // namespace
}  // namespace borough::game
