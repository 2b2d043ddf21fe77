// The world's methods for entities, players and space. Arguments are read one statement at a time, since which
// mistake is found first must not depend on the compiler.

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"
#include "sim/mechanics/body.hpp"

namespace borough::lua {
namespace {

int give_pose(Call& call) {
    if (!game::Access::inner(call.world()).has<Body>(call[1].entity())) return call.give(std::nullopt);
    const game::Pose pose = call.world().pose(call[1].entity());
    const game::Place place = pose;
    Record record(call.machine);
    record.set("at", pose.at).set("level", pose.level).set("elevation", place.elevation).set("facing", pose.facing);
    record.set("velocity", pose.velocity).set("height", pose.height).set("indoors", pose.indoors);
    return 1;
}

int give_condition(Call& call) {
    return call.give(
        names("awake", "asleep", "dead").at(static_cast<size_t>(call.world().condition(call[1].entity()))));
}

int give_input(Call& call) {
    const game::World::Input input = call.world().input(call[1].player());
    Record record(call.machine);
    record.set("direction", input.direction).set("pace", input.pace).set("aim", input.aim);
    record.set("aim_pitch", input.aim_pitch).set("aim_distance", input.aim_distance).set("weapon", input.weapon);
    record.set("throttle", input.throttle).set("steering", input.steering).set("buttons", input.buttons);
    return 1;
}

int give_controls(Call& call) {
    const game::World::Controls controls = call.world().controls(call[1].entity());
    Record record(call.machine);
    record.set("throttle", controls.throttle).set("brake", controls.brake).set("steering", controls.steering);
    record.set("handbrake", controls.handbrake);
    return 1;
}

int give_holds(Call& call) {
    const game::Player player = call[1].player();
    return call.give(call.world().holds(player, call[2].text()));
}

template <auto Ask>
int ask_by_name(Call& call) {
    const EntityId entity = call[1].entity();
    return call.give((call.world().*Ask)(entity, call[2].text()));
}

template <auto Ask>
int ask_of_entity(Call& call) {
    return call.give((call.world().*Ask)(call[1].entity()));
}

template <auto Ask>
int ask_of_two(Call& call) {
    const EntityId first = call[1].entity();
    return call.give((call.world().*Ask)(first, call[2].entity()));
}

template <auto Ask>
int ask_of_place(Call& call) {
    return call.give((call.world().*Ask)(call[1].place()));
}

template <auto Ask>
int ask_of_way(Call& call) {
    const game::Place from = call[1].place();
    return call.give((call.world().*Ask)(from, call[2].place()));
}

int give_time_left(Call& call) {
    const std::string_view timer = call[1].text();
    return call.give(call.world().time_left(timer, call[2].entity()));
}

int give_near(Call& call) {
    const game::Place place = call[1].place();
    const auto radius = call[2].quantity<Metres>();
    const int64_t metres = std::abs(radius.raw) / fixed_one;
    call.machine.charge(std::min(metres * metres / 4, int64_t{8} * game::Access::inner(call.world()).slot_count()));
    return call.give(call.world().near(place, radius));
}

int give_ray_end(Call& call, const game::RayEnd& end) {
    Record(call.machine)
        .set("at", end.at)
        .set("stopped", end.stopped)
        .set("body", end.body)
        .set("elevation", end.elevation);
    return 1;
}

int give_ray(Call& call) {
    const game::Place from = call[1].place();
    const Point to = call[2].place().at;
    return give_ray_end(call, call.world().ray(from, to, call[3].entity()));
}

int give_cast(Call& call) {
    const game::Position3 from = call[1].position();
    const game::Position3 to = call[2].position();
    return give_ray_end(call, call.world().cast(from, to, call[3].entity()));
}

int give_sight(Call& call) {
    const game::Place from = call[1].place();
    return call.give(call.world().can_see(from, call[2].place().at));
}

int give_eye(Call& call) {
    const game::Position3 eye = call.world().eye(call[1].entity());
    Record(call.machine).set("at", eye.at).set("elevation", eye.elevation);
    return 1;
}

int give_props(Call& call) {
    call.machine.charge(std::ssize(game::Access::inner(call.world()).map().props));
    return call.give(call.world().props(call[1].text()));
}

int travel_to_goal(Call& call) {
    const EntityId entity = call[1].entity();
    const Argument given = call[2];
    given.allow_only(names("to", "speed", "near_enough", "hurrying"));
    game::Goal goal{given["to"].place()};
    if (const Argument speed = given["speed"]) goal.speed = speed.quantity<Speed>();
    if (const Argument near = given["near_enough"]) goal.near_enough = near.quantity<Metres>();
    if (const Argument hurrying = given["hurrying"]) goal.hurrying = hurrying.flag();
    return call.give(
        names("under_way", "arrived", "failed").at(static_cast<size_t>(call.world().travel(entity, goal))));
}

int walk_straight(Call& call) {
    const EntityId entity = call[1].entity();
    call.world().walk(entity, call[2].vector<Speed>());
    return 0;
}

int stand_still(Call& call) {
    call.world().stand(call[1].entity());
    return 0;
}

int turn_to_face(Call& call) {
    const EntityId entity = call[1].entity();
    call.world().face(entity, call[2].angle());
    return 0;
}

}  // namespace

Natives world_queries() {
    using W = game::World;
    static constexpr std::array all{Native{"exists", 4, ask_of_entity<&W::exists>},
                                    Native{"find", 40, [](Call& c) { return c.give(c.world().find(c[1].text())); }},
                                    Native{"prefab", 20, ask_of_entity<&W::prefab>},
                                    Native{"kind", 20, ask_of_entity<&W::kind>},
                                    Native{"pose", 10, give_pose},
                                    Native{"condition", 10, give_condition},
                                    Native{"players", 20, [](Call& c) { return c.give(c.world().players()); }},
                                    Native{"player_of", 20, ask_of_entity<&W::player_of>},
                                    Native{"holds", 100, give_holds},
                                    Native{"input", 100, give_input},
                                    Native{"controls", 10, give_controls},
                                    Native{"driver", 1000, ask_of_entity<&W::driver>},
                                    Native{"riders", 500, ask_of_entity<&W::riders>},
                                    Native{"rounds", 40, ask_by_name<&W::rounds>},
                                    Native{"cooldown", 40, ask_by_name<&W::cooldown>},
                                    Native{"time_left", 100, give_time_left},
                                    Native{"inside", 200, ask_of_entity<&W::inside>},
                                    Native{"near", 200, give_near},
                                    Native{"ray", 500, give_ray},
                                    Native{"cast", 500, give_cast},
                                    Native{"can_see", 300, give_sight},
                                    Native{"sees", 300, ask_of_two<&W::sees>},
                                    Native{"notices", 300, ask_of_two<&W::notices>},
                                    Native{"eye", 20, give_eye},
                                    Native{"ground", 100, ask_of_place<&W::ground>},
                                    Native{"surface", 100, ask_of_place<&W::surface>},
                                    Native{"props", 100, give_props},
                                    Native{"path", 1'000'000, ask_of_way<&W::path>},
                                    Native{"nearest_lane", 10'000, ask_of_place<&W::nearest_lane>},
                                    Native{"nearest_kerb", 10'000, ask_of_place<&W::nearest_kerb>},
                                    Native{"nearest_door", 10'000, ask_of_place<&W::nearest_door>},
                                    Native{"road_distance", 200'000, ask_of_way<&W::road_distance>},
                                    Native{"travel", 200, travel_to_goal},
                                    Native{"walk", 20, walk_straight},
                                    Native{"stand", 20, stand_still},
                                    Native{"face", 20, turn_to_face},
                                    Native{"claim", 10, ask_of_entity<&W::claim>}};
    return all;
}

}  // namespace borough::lua
