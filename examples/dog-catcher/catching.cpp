#include "rules.hpp"

namespace catcher {
namespace {

// A scenario sets these under [tuning.catching].
struct CatchingTuning {
    Metres net = 3_m;
    Metres pound = 5_m;  // from a kennel
    uint32_t points = 10;

    static constexpr std::string_view label = "tuning.catching";
    static constexpr auto fields() {
        using T = CatchingTuning;
        return field_list(field("net", &T::net).range(0.5_m, 20_m), field("pound", &T::pound).range(1_m, 50_m),
                          field("points", &T::points).range(0, 1000));
    }
};

struct Netted {
    EntityId by;

    static constexpr std::string_view label = "netted";
    static constexpr auto fields() {
        return field_list(field("by", &Netted::by).working().seen_by(Audience::everyone));
    }
};

bool is_stray(const World& world, EntityId entity) {
    const std::optional<EntityId> owner = world.read<EntityId>(entity, "dog.owner");
    return owner && !world.exists(*owner) && !world.has<Netted>(entity);
}

Status throw_net(World& world, const Press& press) {
    const EntityId self = press.player.entity;
    if (world.get<Catcher>(self).value().dog) return Error{"one dog at a time"};
    const Pose pose = world.pose(self);
    for (const EntityId dog : world.near(pose, world.single<CatchingTuning>().net)) {
        if (!is_stray(world, dog) || !world.can_see(pose, world.pose(dog).at)) continue;
        world.put(dog, Netted{self});
        world.edit<Catcher>(self, [dog](Catcher& catcher) { catcher.dog = dog; });
        return {};
    }
    return Error{"no stray is within reach"};
}

void follow_catcher(World& world, EntityId dog, Netted& netted) {
    const std::optional<Catcher> catcher = world.get<Catcher>(netted.by);
    if (!catcher || catcher->dog != dog) return world.remove<Netted>(dog);
    world.travel(dog, {.to = world.pose(netted.by), .speed = 5_mps, .near_enough = 1_m, .hurrying = true});
}

void impound(World& world) {
    const CatchingTuning tuning = world.single<CatchingTuning>();
    const std::vector<Place> kennels = world.props("kennel");
    world.each<Catcher>([&](EntityId self, Catcher& catcher) {
        if (world.condition(self) != Condition::awake || world.condition(catcher.dog) == Condition::dead)
            catcher.dog = {};
        for (const Place& kennel : kennels) {
            if (!catcher.dog || !within(world.pose(catcher.dog).at, kennel.at, tuning.pound)) continue;
            world.despawn(std::exchange(catcher.dog, {})).or_throw();
            catcher.score += tuning.points;
            world.emit(Impounded{tuning.points}, self);
        }
    });
}

}  // namespace

void add_catching(Game& game) {
    game.component<Catcher>();
    game.component<Netted>();
    game.single<CatchingTuning>();
    game.act<Impounded>();
    game.action(0, "net", throw_net);
    game.mind<Netted>("netted_dogs", follow_catcher);
    game.system(Stage::upkeep, "pound", impound);
}

}  // namespace catcher
