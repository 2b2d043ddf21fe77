// Guards who leave their beat to set a catcher's dog free.

#include "rules.hpp"

namespace catcher {
namespace {

struct Warden {
    Metres sight = 12_m;
    Speed speed = 3_mps;

    static constexpr std::string_view label = "warden";
    static constexpr auto fields() {
        return field_list(field("sight", &Warden::sight).range(0_m, 100_m),
                          field("speed", &Warden::speed).range(0_mps, 10_mps));
    }
};

struct Freed {
    EntityId from;

    static constexpr std::string_view label = "freed";
    static constexpr auto fields() { return field_list(field("from", &Freed::from).seen_by(Audience::everyone)); }
};

void interfere(World& world) {
    world.each<Warden>([&](EntityId self, const Warden& warden) {
        const Pose pose = world.pose(self);
        for (const EntityId other : world.near(pose, warden.sight)) {
            const Pose theirs = world.pose(other);
            if (!world.get<Catcher>(other).value_or(Catcher{}).dog || !world.can_see(pose, theirs.at)) continue;
            if (!world.claim(self)) return;
            world.travel(self, {.to = theirs, .speed = warden.speed, .near_enough = 1_m, .hurrying = true});
            if (within(pose.at, theirs.at, 1.5_m)) world.emit(Freed{other}, self);
            return;
        }
    });
}

void lose_dog(World& world, const Act& act) {
    world.edit<Catcher>(act.read<EntityId>("from"), [](Catcher& catcher) { catcher.dog = {}; });
}

}  // namespace

void add_wardens(Game& game) {
    game.component<Warden>();
    game.act<Freed>();
    game.prefab("warden", {{"extends", "guard"}, {"warden", {}}});
    game.system_before("route_patrol", "wardens", interfere);
    game.on_act("freed", lose_dog);
}

}  // namespace catcher
