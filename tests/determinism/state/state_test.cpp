#include <doctest/doctest.h>

#include <set>

#include "protocol/recording/contents.hpp"
#include "sim/city/city.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/state/diff.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/determinism/runs.hpp"

using namespace borough;

namespace {

// The rows in use at the start, middle and end of a table.
std::set<uint32_t> sample_rows(const Table& table) {
    std::vector<uint32_t> used;
    for (uint32_t row = 0; row < table.size(); ++row) {
        if (table.storage() == Storage::rows || table.row_of(table.slot_of(row)) == row) used.push_back(row);
    }
    return used.empty() ? std::set<uint32_t>{} : std::set{used.front(), used[used.size() / 2], used.back()};
}

void advance(const test::PinnedRun& run, World& world, Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) step(world, run.inputs(world.tick() + 1));
}

struct BusyTown {
    Registry registry = city_registry();
    test::PinnedRun run = test::pinned_runs(registry).front();
    World world = run.first_world(registry);

    BusyTown() { advance(run, world, 330); }
};

}  // namespace

TEST_CASE("the pinned run on a map with height has cars on slopes, people upstairs, and falls that hurt") {
    const Registry registry = city_registry();
    const std::vector<test::PinnedRun> runs = test::pinned_runs(registry);
    const test::PinnedRun& run = *std::ranges::find(runs, "heights", &test::PinnedRun::name);
    World world = run.first_world(registry);
    Ratio steepest;
    bool went_upstairs = false;
    int falls = 0;
    while (world.tick() < 1800) {
        advance(run, world, 1);
        for (const Act& act : world.acts()) falls += act.as<Hit>().value_or(Hit{}).weapon.view() == "fall" ? 1 : 0;
        for (Slot slot = 0; slot < world.slot_count(); ++slot) {
            if (!world.table<Body>().has(slot)) continue;
            const Body body = world.table<Body>().get(slot);
            if (world.table<Vehicle>().has(slot))
                steepest =
                    std::max(steepest, grade_at(*run.map, body.position, body.level, direction_of(body.facing), 1_m));
            const bool is_in_the_house = within(body.position, {-18_m, -6_m}, 4_m);
            went_upstairs |= is_in_the_house && elevation_at(*run.map, body.position, body.level) > 6.5_m;
        }
    }
    CHECK(steepest > 0.04_x);
    CHECK(went_upstairs);
    CHECK(falls > 0);
}

TEST_CASE_FIXTURE(BusyTown, "a flip in any field changes the hash, and the diff names it") {
    for (Table& table : world.tables()) {
        if (!sample_rows(table).empty()) continue;
        table.storage() == Storage::rows ? table.resize(1) : static_cast<void>(table.attach(0));
    }
    const Checkpoint before = checkpoint_of(world);
    const Archive original = *Archive::parse(before.state);
    for (const TableInfo& info : world.registry().tables()) {
        Table& table = world.tables()[world.registry().index_of(info)];
        const uint32_t row = *sample_rows(table).rbegin();
        for (const FieldInfo& field : table.schema().fields) {
            for (const uint32_t byte : std::set{0U, field.size() - 1}) {
                INFO(std::string(table.schema().name), ".", std::string(field.name), ", byte ", byte);
                table.cell(field, row)[byte] ^= 1;
                const Checkpoint flipped = checkpoint_of(world);
                table.cell(field, row)[byte] ^= 1;
                CHECK(flipped.hash != before.hash);
                const Differences found = diff(original, *Archive::parse(flipped.state));
                REQUIRE(found.total == 1);
                CHECK(found.listed[0].table == info.stored_name);
                CHECK(found.listed[0].field == field.name);
                CHECK(found.listed[0].key == table.slot_of(row));
                CHECK(found.listed[0].a != found.listed[0].b);
            }
        }
    }
}

// As --perturb does, which may leave a field out of its range. The sanitizers judge this one.
TEST_CASE("the world steps on after a flip in any field of any component") {
    const Registry registry = city_registry();
    const std::vector<test::PinnedRun> runs = test::pinned_runs(registry);
    // Soon after a gunshot in the town, and during the fights in the yard.
    for (const auto& [run, tick] : {std::pair(&runs[0], 205U), {&runs[1], 30U}, {&runs[1], 252U}}) {
        World world = run->first_world(registry);
        advance(*run, world, tick);
        const Checkpoint before = checkpoint_of(world);
        for (size_t index = 0; index < world.tables().size(); ++index) {
            const Table& table = world.tables()[index];
            if (table.storage() == Storage::rows || table.size() == 0) continue;
            for (const FieldInfo& field : table.schema().fields) {
                INFO(run->name, ": ", std::string(table.schema().name), ".", std::string(field.name));
                World copy = load(registry, run->map, before.state).or_throw();
                for (uint32_t row = 0; row < table.size(); ++row) *copy.tables()[index].cell(field, row) ^= 1;
                advance(*run, copy, 16);
                CHECK(copy.tick() == tick + 16);
            }
        }
    }
}

TEST_CASE_FIXTURE(BusyTown, "saving, hashing and dumping between systems change nothing") {
    World watched = load(registry, run.map, checkpoint_of(world).state).or_throw();
    for (int i = 0; i < 5; ++i) {
        advance(run, world, 1);
        step(watched, run.inputs(watched.tick() + 1),
             [&](size_t) { dump(*Archive::parse(checkpoint_of(watched).state)); });
        CHECK(hash_of(watched) == hash_of(world));
    }
}

TEST_CASE("the pinned runs give every system work and every table rows, and none of their events is refused") {
    const Registry registry = city_registry();
    // These write only caches, which later systems read.
    std::set<std::string> busy{"neighbours", "contacts", "lanes", "riders"};
    std::set<std::string_view> filled;
    for (const test::PinnedRun& run : test::pinned_runs(registry)) {
        World world = run.first_world(registry);
        while (world.tick() < run.ticks) {
            const TickInputs inputs = run.inputs(world.tick() + 1);
            world.begin_tick(inputs);
            for (const SystemInfo& system : registry.systems()) {
                const uint64_t before = busy.contains(system.name) ? 0 : hash_of(world);
                system.run(world);
                if (before != 0 && hash_of(world) != before) busy.insert(system.name);
                if (system.name != "bodies" && &system != &registry.systems().back()) continue;
                for (const Table& table : world.tables()) {
                    if (table.size() > 0) filled.insert(table.schema().name);
                }
            }
            for (const Act& act : world.acts()) {
                // The players press buttons at random.
                if (is_controlled(world, act.by)) continue;
                if (const auto refused = act.as<Refused>()) FAIL_CHECK(std::string(refused->reason.view()));
            }
        }
    }
    for (const SystemInfo& system : registry.systems()) CHECK_MESSAGE(busy.contains(system.name), system.name);
    for (const TableInfo& table : registry.tables()) {
        CHECK_MESSAGE(filled.contains(table.schema->name), std::string(table.schema->name));
    }
}
