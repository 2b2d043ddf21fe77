#include "sim/mechanics/mechanics.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/moving.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {

void register_mechanics(Registry& registry) {
    registry.component<Body>(Storage::by_slot);
    registry.component<Character, Body>(Storage::by_slot);
    registry.single<PersonTuning>();
    registry.shorthand("at", "body.position");
    registry.shorthand("facing", "body.facing");
    registry.shorthand("level", "body.level");
    registry.on_spawn<Body>(place_body);

    registry.system(Stage::sense, "neighbours", [](World& world) { world.cache<Neighbours>().rebuild(world); });
    registry.system(Stage::move, "contacts", find_shoves);
    registry.system(Stage::move, "bodies", move_bodies);
    register_vehicles(registry);
    register_players(registry);
}

}  // namespace borough
