#include "sim/mechanics/mechanics.hpp"

#include "sim/mechanics/audiences.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/crashes.hpp"
#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/falls.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/knockback.hpp"
#include "sim/mechanics/navigator.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/regions.hpp"
#include "sim/mechanics/rewind.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/stranding.hpp"
#include "sim/mechanics/timers.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/mechanics/weapons.hpp"

namespace borough {

void register_mechanics(Registry& registry, FunctionRef<void(Registry&)> register_minds) {
    registry.component<Body>(Storage::by_slot);
    registry.component<Character, Body>(Storage::by_slot);
    registry.component<Navigator, Character>();
    registry.component<Platform, Body>();
    registry.component<Knockback, Body>();
    registry.single<PersonTuning>();
    registry.single<FallTuning>();
    registry.shorthand("at", "body.position");
    registry.shorthand("facing", "body.facing");
    registry.shorthand("level", "body.level");
    registry.on_spawn<Body>(place_body);

    registry.system(Stage::sense, "neighbours", [](World& world) {
        world.cache<Neighbours>().rebuild(world);
        world.cache<StandingBodies>().refresh(world);
        world.cache<Claims>().clear(world.slot_count());
    });
    registry.system(Stage::move, "contacts", find_shoves);
    registry.system(Stage::move, "bodies", [](World& world) {
        set_knockback_aside(world);
        move_bodies(world);
        put_knockback_back(world);
        hurt_the_fallen(world);
        rescue_the_stranded(world);
    });
    register_vehicles(registry);
    register_body_commands(registry);
    register_health(registry);
    register_crashes(registry);
    register_gates(registry);
    register_seats(registry);
    register_interactions(registry);
    register_rewind(registry);
    register_weapons(registry);
    register_players(registry);
    if (register_minds) register_minds(registry);
    register_navigation(registry);
    register_obstacles(registry);
    register_audiences(registry);
    register_timers(registry);
    register_regions(registry);
    register_health_components(registry);
}

}  // namespace borough
