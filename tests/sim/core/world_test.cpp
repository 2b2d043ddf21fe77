#include <doctest/doctest.h>

#include "sim/state/diff.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

enum class Mood : uint8_t { calm, very_cross };
constexpr auto choices(Mood) { return names("calm", "very_cross"); }

struct Cat {
    Speed pace = 2_mps;
    Mood mood = Mood::calm;
    EntityId rival;
    uint8_t lives = 9;
    Tick naps = 0;

    static constexpr std::string_view label = "cat";
    static constexpr auto fields() {
        return field_list(field("pace", &Cat::pace).range(0_mps, 10_mps), field("mood", &Cat::mood),
                          field("rival", &Cat::rival), field("lives", &Cat::lives),
                          field("naps", &Cat::naps).working());
    }
};

// A later release's cat: one field renamed, one widened, one added and the rest dropped.
struct LaterCat {
    Metres whiskers = 0.5_m;
    uint32_t lives = 0;
    Speed speed;

    static constexpr std::string_view label = "cat";
    static constexpr auto fields() {
        return field_list(field("whiskers", &LaterCat::whiskers), field("lives", &LaterCat::lives),
                          field("speed", &LaterCat::speed).range(0_mps, 4_mps).formerly("pace"));
    }
};

struct Forgetful {
    int32_t listed = 0;
    int32_t forgotten = 0;
    static constexpr auto fields() { return field_list(field("listed", &Forgetful::listed)); }
};

struct Repetitive {
    int32_t listed = 0;
    int32_t forgotten = 0;
    static constexpr auto fields() {
        return field_list(field("a", &Repetitive::listed), field("b", &Repetitive::listed));
    }
};

static_assert(lists_every_member_once<Cat>());
static_assert(!lists_every_member_once<Forgetful>());
static_assert(!lists_every_member_once<Repetitive>());

Registry cat_rules() {
    Registry registry;
    registry.component<Cat>();
    registry.prefab("cat", {{"cat.pace", 3}});
    registry.on_spawn<Cat>([](Spawning& spawning) {
        return spawning.world.get<Cat>(spawning.entity).lives > 0 ? Status{} : Error{"no lives"};
    });
    registry.system(Stage::decide, "naps", [](World& world) {
        for (uint32_t row = 0; row < world.table<Cat>().size(); ++row) ++world.table<Cat>()[&Cat::naps][row];
    });
    return registry;
}

Command spawn_cat(const char* name, std::vector<Argument> more = {}) {
    more.insert(more.end(), {{"prefab", "cat"}, {"name", name}});
    return {"spawn", std::move(more)};
}

struct Cats {
    Registry registry = cat_rules();
    World world{registry, Map::decode(Map::encode({})).or_throw()};

    Cats() {
        REQUIRE(set_up(world, {.commands = {spawn_cat("tom", {{"cat.rival", "kit"}}),
                                            spawn_cat("kit", {{"Cat.Mood", "Very-Cross"}})}})
                    .empty());
    }
    EntityId id(std::string_view name) const { return world.find(name).or_throw(); }
    void apply(Command command) { step(world, {{std::move(command)}}); }
    Bytes saved() const {
        Bytes bytes;
        save(world, bytes);
        return bytes;
    }
};

}  // namespace

TEST_CASE_FIXTURE(Cats, "set-up applies prefabs and overrides, and may name an entity that comes later") {
    CHECK(world.get<Cat>(id("tom")).pace == 3_mps);
    CHECK(world.get<Cat>(id("tom")).rival == id("kit"));
    CHECK(world.get<Cat>(id("kit")).mood == Mood::very_cross);
}

TEST_CASE_FIXTURE(Cats, "a reference to an entity that has gone never resolves to its successor") {
    const EntityId kit = id("kit");
    step(world, {{{"despawn", {{"entity", "kit"}}}, spawn_cat("new")}});
    CHECK(id("new").slot == kit.slot);
    CHECK(!world.alive(kit));
    CHECK(!world.has<Cat>(world.get<Cat>(id("tom")).rival));
    CHECK(!world.find(Value(kit).texts[0]));
}

TEST_CASE_FIXTURE(Cats, "a command that makes no sense is refused with its reason, and changes nothing") {
    const std::vector<std::pair<Command, std::string>> cases{
        {{"set", {{"entity", "tom"}, {"field", "cat.pace"}, {"value", 11}}}, "must be from 0 to 10 m/s, not 11"},
        {{"set", {{"entity", "tom"}, {"field", "cat.lives"}, {"value", 1.5_x}}}, "must be a whole number"},
        {{"set", {{"entity", "tom"}, {"field", "cat.naps"}, {"value", 1}}}, "working state"},
        {{"despawn", {{"entity", "tim"}}}, "unknown entity \"tim\""},
        {{"despawn", {}}, "needs \"entity\""},
        {{"prefab", {}}, "unknown command"},
        {spawn_cat("tom"), "another entity is named"},
        {spawn_cat("ghost", {{"cat.lives", 0}}), "no lives"},
    };
    Cats untouched;
    for (const auto& [command, reason] : cases) {
        apply(command);
        step(untouched.world, {});
        REQUIRE(world.acts().size() == 1);
        CHECK(world.acts()[0].as<Refused>()->reason.view().find(reason) != std::string::npos);
        CHECK(hash_of(world) == hash_of(untouched.world));
    }
}

TEST_CASE_FIXTURE(Cats, "the hash covers the tick, free slots and generations") {
    Cats other;
    REQUIRE(hash_of(world) == hash_of(other.world));
    world.destroy(world.create());
    CHECK(hash_of(world) != hash_of(other.world));
    other.world.destroy(other.world.create());
    CHECK(hash_of(world) == hash_of(other.world));
    world.destroy(world.create());
    CHECK(hash_of(world) != hash_of(other.world));
    other.world.destroy(other.world.create());
    ++world.table<Clock>()[&Clock::tick][0];
    CHECK(hash_of(world) != hash_of(other.world));
}

TEST_CASE_FIXTURE(Cats, "a loaded world goes on as the original does") {
    apply({"despawn", {{"entity", "kit"}}});
    World copy = load(registry, world.shared_map(), saved()).or_throw();
    const TickInputs inputs{{spawn_cat("a"), spawn_cat("b")}};
    step(world, inputs);
    step(copy, inputs);
    CHECK(hash_of(copy) == hash_of(world));
}

TEST_CASE_FIXTURE(Cats, "diff and dump give fields in their units") {
    const Bytes before = saved();
    world.table<Cat>()[&Cat::pace][world.row_of<Cat>(id("tom"))].raw ^= 1;
    const Bytes after = saved();
    const Differences found = diff(*Archive::parse(before), *Archive::parse(after));
    REQUIRE(found.total == 1);
    const Difference& only = found.listed[0];
    CHECK(only.table + "." + only.field + " " + only.a + " " + only.b == "cat.pace 3 3.00002");
    CHECK(only.key == id("tom").slot);
    CHECK(dump(*Archive::parse(before))
              .find(R"({"pace": 3, "mood": "very_cross", "rival": null, "lives": 9, "naps": 0})") != std::string::npos);
}

TEST_CASE_FIXTURE(Cats, "a later registry loads by field name, and refuses a value out of range") {
    Registry later;
    later.component<LaterCat>();
    const World migrated = load(later, world.shared_map(), saved()).or_throw();
    const auto cat = migrated.get<LaterCat>(id("tom"));
    CHECK((cat.speed == 3_mps && cat.lives == 9 && cat.whiskers == 0.5_m));
    apply({"set", {{"entity", "kit"}, {"field", "cat.pace"}, {"value", 5}}});
    CHECK(load(later, world.shared_map(), saved()).error().message == "cat.speed is out of range in row 0");
}

TEST_CASE_FIXTURE(Cats,
                  "a checkpoint that is cut short is refused, and one that is damaged is refused or safe to step") {
    const Bytes whole = saved();
    int refused = 0;
    for (size_t i = 0; i < whole.size(); ++i) {
        REQUIRE(!load(registry, world.shared_map(), ByteView(whole).first(i)));
        Bytes damaged = whole;
        damaged[i] ^= 0x81;
        Result<World> loaded = load(registry, world.shared_map(), damaged);
        if (loaded) step(*loaded, {{spawn_cat("another")}});
        refused += loaded ? 0 : 1;
    }
    CHECK(refused > 100);
}

}  // namespace borough
