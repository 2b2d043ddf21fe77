#pragma once

// Finding somewhere to stand.

#include "sim/map/floor_space.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

struct Place {
    Point at;
    Level level = 0;
    Angle facing;
};

// `along` from the walkway's start, and `aside` to the left of its centre line.
Place place_on(const Map& map, Index<Walkway> walkway, Metres along, Metres aside);

// The pavements of the map's largest walking network, laid end to end, for drawing places evenly.
class Pavements {
public:
    explicit Pavements(const World& world);

    bool empty() const { return ways_.empty(); }
    int64_t area_m2() const { return ends_.empty() ? 0 : ends_.back() >> fraction_bits; }

    struct Spot {
        Index<Walkway> walkway;
        Metres along;
        Metres aside;
    };
    // From the `part`th of `parts` equal shares of the area, so that a crowd is spread with nobody on top of another.
    Spot draw(const Map& map, Random& random, uint32_t part = 0, uint32_t parts = 1) const;

private:
    std::vector<Index<Walkway>> ways_;
    std::vector<int64_t> ends_;  // the area up to the end of each, in Q16.16
};

const FloorSpace& floor_space_of(const World& world);

// How a command says which ground it means, where one lies over another.
struct GroundChoice {
    std::optional<Level> level;
    std::optional<Metres> elevation;
};

// The ground that is meant, and `at` moved onto it if it lies just beside. With no choice that is level 0, or the
// lowest floor of the largest region that is there. On a flat map every level has ground everywhere.
Result<Place> find_ground(const Map& map, Point at, const GroundChoice& choice);

// The keys `level` and `elevation` of a command, if they were given.
GroundChoice ground_choice_of(const Command& command, Level level, Metres elevation);

// find_ground() for a command with those two keys. Reports a mistake, and then gives nothing.
std::optional<Place> find_ground(CommandCall& call, Point at, Level level, Metres elevation);

// The field `elevation` of such a command.
template <class T>
constexpr auto elevation_field(Metres T::*member) {
    return field("elevation", member).range(-max_elevation, max_elevation);
}

// Registers a command whose T has `level` and `elevation`. `apply` gets it with the place and the level settled.
template <class T>
void register_command_at(Registry& registry, Point T::*at, Status (*apply)(World&, const T&)) {
    registry.command(std::string(T::label), CommandUse::any, [at, apply](CommandCall& call) {
        T command;
        if (!call.bind(schema_of<T>(), &command)) return;
        const std::optional<Place> place = find_ground(call, command.*at, command.level, command.elevation);
        if (!place || !call.should_apply()) return;
        command.*at = place->at;
        command.level = place->level;
        call.report(apply(call.world, command));
    });
}

// Gives `spawn` its key `elevation`.
void register_spawning_on_ground(Registry& registry);

// An error if no body of that kind can be there.
Status check_place(const Map& map, Point at, Level level, BodyKind kind = BodyKind::dynamic);

void put_at(World& world, EntityId entity, const Place& place);

// For Registry::on(), after the command `place`: the time to bring along whatever is attached.
struct Teleported {
    EntityId entity;

    static constexpr std::string_view label = "teleported";
};

// The spawn hook of Body: any floor of a level that can be reached, or else a pavement, or else open ground.
Status place_body(Spawning& spawning);

}  // namespace borough
