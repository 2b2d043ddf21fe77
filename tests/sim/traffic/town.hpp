#pragma once

// A small world with cars in it, and the measures that the tests share.

#include <doctest/doctest.h>

#include "content/bake/bake.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/world/step.hpp"

namespace borough::test {

using bake::Vec;

template <int L, int T>
double real(Quantity<L, T> q) {
    return static_cast<double>(q.raw) / fixed_one;
}

inline constexpr double lane_middle = 1.625;  // from the centre line of a street with one lane each way

std::shared_ptr<const Map> baked(const bake::Layout& layout, Side drive_on = Side::right);
// Two streets that cross at the origin, the first running east.
bake::Layout crossroads(double arm = 200);
// Blocks of that size, with no dead end.
bake::Layout street_grid(int blocks, double size);

Command tune(std::string key, Value value);
const Registry& town_registry();

class Town {
public:
    explicit Town(std::shared_ptr<const Map> map, const Setup& setup = {}, const Executor& executor = World::serial());

    void command(Command command) { pending_.commands.push_back(std::move(command)); }
    EntityId spawn(std::string_view prefab, Vec at, Angle facing = {}, const std::vector<Argument>& more = {});
    // A car on its way to the lane that passes `to` in that direction.
    EntityId car(Vec at, Angle facing, Vec to, Angle facing_there);
    void walk(EntityId person, Vec velocity);

    // Calls `watch` after each tick.
    void run(double seconds, const std::function<void()>& watch = {});
    // False if the time ran out first.
    bool run_until(double seconds, const std::function<bool()>& done);

    double time() const { return static_cast<double>(world.tick()) / world.tick_rate(); }
    Vec at(EntityId entity) const { return bake::to_vec(world.get<Body>(entity).position); }
    double speed(EntityId entity) const { return real(length(world.get<Body>(entity).velocity)); }
    std::vector<EntityId> cars() const;
    bool touches(EntityId car, EntityId other) const;
    bool any_cars_touch() const;

    World world;
    int removed = 0;  // `gridlock_removed` acts so far
    int hits = 0;

private:
    void tick();

    TickInputs pending_;
    TickInputs applied_;
    int spawned_ = 0;
};

}  // namespace borough::test
