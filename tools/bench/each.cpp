#include "tools/bench/each.hpp"

#include <cstdio>

#include "borough/sandbox.hpp"
#include "game-sdk/src/access.hpp"
#include "tools/bench/subject.hpp"

namespace borough::bench {
namespace {

struct Heat {
    Ratio level = 9000_x;
    Ratio cooling = 0.01_x;
    Tick seen_at = 0;
    EntityId witness;
    Text<32> crime;

    static constexpr std::string_view label = "heat";
    static constexpr auto fields() {
        return field_list(field("level", &Heat::level).not_negative(), field("cooling", &Heat::cooling),
                          field("seen_at", &Heat::seen_at), field("witness", &Heat::witness),
                          field("crime", &Heat::crime));
    }
};

void cool_by_each(game::World& world) {
    const Tick now = world.tick();
    world.each<Heat>([now](EntityId /*entity*/, Heat& heat) {
        if (heat.seen_at <= now) heat.level = std::max(heat.level - heat.cooling, 0_x);
    });
}

void cool_by_columns(World& world) {
    const Tick now = world.tick();
    const Columns<Heat> heats = world.table<Heat>();
    const auto levels = heats[&Heat::level];
    const auto coolings = heats[&Heat::cooling];
    const auto seen_at = heats[&Heat::seen_at];
    for (uint32_t row = 0; row < heats.size(); ++row) {
        if (seen_at[row] <= now) levels[row] = std::max(levels[row] - coolings[row], 0_x);
    }
}

}  // namespace

void each_beside_columns() {
    constexpr int entities = 10'000;
    constexpr int sweeps = 2000;
    game::Game game("heat", 1);
    game.component<Heat>();
    game::Sandbox sandbox(game, "map = 'open'");
    game::World& world = sandbox.world();
    for (int i = 0; i < entities; ++i) world.put(world.spawn("crate").or_throw(), Heat{});
    Series column_times;
    Series each_times;
    Series ratios;
    uint64_t allocated = 0;
    for (int round = 0; round < rounds; ++round) {
        const double by_columns = cpu_time_each(sweeps, [&] { cool_by_columns(game::Access::inner(world)); });
        const uint64_t before = allocations();
        const double by_each = cpu_time_each(sweeps, [&] { cool_by_each(world); });
        allocated += allocations() - before;
        ratios.add(each_times.add(by_each / entities) / column_times.add(by_columns / entities));
    }
    column_times.print("By columns, per row", "ns");
    each_times.print("By each(), per row", "ns");
    ratios.print("  as slow", "times");
    std::printf("  each() allocated %s times\n", std::to_string(allocated).c_str());
}

}  // namespace borough::bench
