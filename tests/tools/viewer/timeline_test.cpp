#include "tools/viewer/timeline.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "sim/city/city.hpp"
#include "sim/mechanics/body.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"
#include "tools/viewer/edited_file.hpp"

namespace borough::test {
namespace {

// 200 ticks, with a checkpoint every 60.
struct Taped {
    Taped() : hashes(record_run(registry, two_people(), 200, {.path = path, .checkpoint_seconds = 2})) {}

    viewer::Timeline timeline(const Registry& player) const {
        return {std::move(*Recording::open(path)), player, World::serial()};
    }

    Registry registry = city_registry();
    ScratchDir scratch;
    std::string path = scratch / "day.replay";
    std::vector<uint64_t> hashes;
};

uint64_t hash_wound_to(viewer::Timeline& timeline, Tick tick) {
    do {
        timeline.wind_toward(tick);
    } while (timeline.world().tick() != std::min(tick, timeline.last_tick()));
    return hash_of(timeline.world());
}

void blow_bodies_about(World& world) {
    const Columns<Body> bodies = world.table<Body>();
    for (Slot slot = 0; slot < bodies.size(); ++slot) bodies[&Body::position][slot].x += 0.01_m;
}

TEST_CASE("timeline: any order of ticks gives the recorded worlds") {
    const Taped taped;
    viewer::Timeline timeline = taped.timeline(taped.registry);
    Random random(1, 1, {}, "test.scrub");
    for (int i = 0; i < 60; ++i) {
        const Tick tick = random.below(201);
        CHECK(hash_wound_to(timeline, tick) == taped.hashes[tick]);
    }
    CHECK(timeline.doubt().empty());
}

TEST_CASE("timeline: a build that simulates otherwise is exact at checkpoints, and says that it is approximate") {
    const Taped taped;
    Registry windy = city_registry();
    windy.system(Stage::upkeep, "wind", blow_bodies_about);
    std::string_view reason = "does not make the recorded hash at tick 1";
    SUBCASE("under the same rules") {}
    SUBCASE("under other rules") {
        windy.rules("wind", 1);
        reason = "recorded under other rules";
    }
    viewer::Timeline timeline = taped.timeline(windy);
    for (const Tick tick : {59, 60, 61, 180, 120, 119, 200})
        CHECK((hash_wound_to(timeline, tick) == taped.hashes[tick]) == (tick % 60 == 0 || tick == 200));
    CHECK(timeline.doubt().starts_with("Approximate"));
    CHECK(mentions(timeline.doubt(), reason));
}

TEST_CASE("timeline: a damaged recording shows only worlds that were recorded") {
    const Taped taped;
    const Bytes sound = file_bytes(taped.path);
    int doubted = 0;
    for (size_t at = sound.size() / 3; at < sound.size(); at += sound.size() / 24) {
        Bytes bytes = sound;
        bytes[at] ^= 0x10;
        viewer::Timeline timeline(std::move(*Recording::from_bytes(bytes)), taped.registry, World::serial());
        for (const Tick tick : {150, 95, 30, 200}) {
            const uint64_t hash = hash_wound_to(timeline, tick);
            CHECK(hash == taped.hashes[timeline.world().tick()]);
        }
        doubted += timeline.doubt().empty() ? 0 : 1;
    }
    CHECK(doubted > 0);
}

TEST_CASE("edited file: a save keeps the link and the permissions, and yields to any other writer") {
    namespace fs = std::filesystem;
    const ScratchDir scratch;
    const auto on_disk = [](const std::string& path) { return viewer::EditedFile::open(path).or_throw().bytes(); };
    const fs::path real = scratch.write("real.toml", "seed = 1\n");
    fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(real, scratch / "link.toml");
    viewer::EditedFile file = viewer::EditedFile::open(scratch / "link.toml").or_throw();
    viewer::EditedFile rival = viewer::EditedFile::open(real).or_throw();

    CHECK(file.save("seed = 2\n"));
    CHECK(file.save("seed = 3\n"));
    CHECK(!rival.save("seed = 4\n"));
    CHECK(on_disk(real) == "seed = 3\n");
    CHECK(fs::is_symlink(scratch / "link.toml"));
    CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

    viewer::EditedFile fresh = viewer::EditedFile::open(scratch / "new.toml").or_throw();
    viewer::EditedFile late = fresh;
    CHECK(fresh.save(""));
    CHECK(!late.save("seed = 5\n"));
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 3);
}

}  // namespace
}  // namespace borough::test
