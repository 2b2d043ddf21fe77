#pragma once

#include <doctest/doctest.h>

#include <cmath>

#include "sim/mechanics/body.hpp"
#include "sim/world/step.hpp"

namespace borough::test {

template <int L, int T>
double real(Quantity<L, T> q) {
    return q.raw / 65536.0;
}

inline Point at(double x, double y) {
    return {{static_cast<int32_t>(std::lround(x * 65536))}, {static_cast<int32_t>(std::lround(y * 65536))}};
}

template <class T>
struct Happening {
    double time;
    EntityId by;
    T what;
};

// The built-in rules on a scenario, which is on open ground unless it names a map.
class Town {
public:
    explicit Town(const std::string& scenario, uint64_t seed = 1, uint32_t tick_rate = 30,
                  const Executor& executor = World::serial());
    // On a map that has been baked already.
    Town(std::shared_ptr<const Map> map, const std::string& scenario, uint64_t seed = 1, uint32_t tick_rate = 30);

    World& world() { return *world_; }
    double time() const { return static_cast<double>(world_->tick()) / world_->tick_rate(); }

    // It applies in the next tick.
    void order(std::string name, std::vector<Argument> arguments);
    // A client joins, and is put there. Gives the id of its entity, which serves as its name.
    std::string join(uint32_t player, double x, double y);
    // It is sent for every tick from now on, but for `pressed`, which is sent once.
    void hold(const PlayerInput& input, uint32_t pressed = 0);
    void tick();
    // Goes on with a world that is loaded from a checkpoint of this one.
    void save_and_load();
    void run(double seconds, FunctionRef<void()> after_each_tick = {});
    // False if the time ran out first.
    bool run_until(double seconds, FunctionRef<bool()> done);

    // Runs until its next `task_done`.
    bool finishes(const std::string& name, double seconds);

    // Those that are out of doors.
    std::vector<EntityId> all_of(std::string_view prefab) const;
    EntityId id(std::string_view name) const;
    template <class T>
    T get(std::string_view name) const {
        return world_->get<T>(id(name));
    }
    Point position(std::string_view name) const { return get<Body>(name).position; }
    double x(std::string_view name) const { return real(position(name).x); }
    double y(std::string_view name) const { return real(position(name).y); }
    double speed(std::string_view name) const { return real(length(get<Body>(name).velocity)); }
    double gap(std::string_view a, std::string_view b) const { return gap(a, position(b)); }
    double gap(std::string_view name, Point to) const { return real(distance(position(name), to)); }
    // As a trace shows it.
    std::string activity(std::string_view name) const;
    double health(std::string_view name) const;
    // The reasons of all refusals so far, one to a line.
    std::string refusals() const;
    Surface surface(std::string_view name) const;

    // All so far, or those by one entity.
    template <class T>
    std::vector<Happening<T>> acts(std::string_view by = {}) const {
        std::vector<Happening<T>> found;
        for (const auto& [when, act] : acts_) {
            const std::optional<T> details = act.template as<T>();
            if (details && (by.empty() || act.by == id(by))) found.push_back({when, act.by, *details});
        }
        return found;
    }

private:
    std::optional<World> world_;
    Setup setup_;
    TickInputs inputs_;
    std::vector<PlayerInput> held_;
    std::vector<std::pair<double, Act>> acts_;
};

// A rule holds for any seed and at any tick rate.
struct Trial {
    uint64_t seed;
    uint32_t tick_rate;
};
inline constexpr std::array<Trial, 3> trials{{{1, 20}, {2, 30}, {3, 60}}};

inline bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

// What `check` would say, one mistake to a line.
std::string mistakes_in(const std::string& scenario, std::shared_ptr<const Map> map = nullptr);

// Pieces of scenarios. `keys` are separated by semicolons.
std::string entity(const std::string& prefab, const std::string& name, double x, double y, std::string keys = "");
// One that nobody drives.
std::string empty_car(const std::string& name, double x, double y, const std::string& keys = "");
std::string wall(double x1, double y1, double x2, double y2);
std::string dog_and_walker(double x, double y);
// Open to the west, with its back from x = 10 to 12.
extern const std::string u_shaped_building;
// Carriageway to 3.25 m either side of the x axis, then 3 m of pavement.
extern const std::string long_street;
// Nine junctions 100 m apart, with a signal at the middle one.
std::string street_grid();
// A footpath along the x axis, which is on level 1 from x = 2.5 on. It goes before any table.
extern const std::string footbridge;

}  // namespace borough::test
