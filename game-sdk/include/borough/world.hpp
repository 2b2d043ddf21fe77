#pragma once

// The world as a game's rules see it. A World is good only during the call that it was handed to.
//
// A mistake in the game's own code, such as a component that was never registered, throws std::exception, which ends
// the program with its message. Later releases may add members to the end of any struct, and values to any enum.

#include "borough/state.hpp"
#include "borough/sweep.hpp"

namespace borough::game {

// On the ground. On a map with height an elevation stands in for the level: the ground that is nearest to it is meant.
// There, every place that the world gives has both.
struct Place {
    Point at;
    Level level = 0;
    std::optional<Metres> elevation = std::nullopt;
};

// Anywhere in space.
struct Position3 {
    Point at;
    Metres elevation;
};

struct Pose {
    Point at;
    Level level = 0;
    Angle facing;
    Velocity velocity;
    Metres height;          // above its ground
    bool indoors = false;   // or in a car
    Metres elevation = {};  // of its ground

    // The lowest level is that of a body which is over no floor.
    operator Place() const { return {at, level, level == INT8_MIN ? elevation + height : elevation}; }
};

struct Goal {
    Place to;
    Speed speed = 1.4_mps;
    Metres near_enough = 0.3_m;
    bool hurrying = false;  // takes the shortest way, carriageway or not
};

enum class Journey : uint8_t { under_way, arrived, failed };
enum class Condition : uint8_t { awake, asleep, dead };

struct RayEnd {
    Point at;
    bool stopped = false;  // short of where it was cast to
    EntityId body;         // nobody for a wall or a gate
    Metres elevation = {};
};

class World {
public:
    // What a player asks for.
    struct Input {
        Angle direction;
        Ratio pace;  // 0 stands, 1 walks, 2 runs and 3 sprints
        Angle aim;
        Angle aim_pitch;
        Metres aim_distance;  // of a throw, up to 63.75 m; 0 is as far as it goes
        std::string weapon;   // empty if it has none such; a Sandbox then sends the first, as a client would
        Ratio throttle;       // these two are from -1 to 1
        Ratio steering;
        // The buttons that are down: "jump", "fire", "brake", "handbrake", "enter", "ride", "pull_out", "talk",
        // "knock_out", "search", "wake", and the game's actions and abilities.
        std::vector<std::string> buttons;

        bool holds(std::string_view button) const { return std::count(buttons.begin(), buttons.end(), button) > 0; }
    };

    struct Controls {
        Ratio throttle;  // from -1 to 1; negative is reverse
        Ratio brake;     // from 0 to 1
        Ratio steering;  // from -1 to 1; positive is left
        bool handbrake = false;
    };

    struct Spot {
        Place place;
        Angle facing;
    };

    World(const World&) = delete;
    World& operator=(const World&) = delete;

    // Time and chance.
    Tick tick() const;
    uint32_t tick_rate() const;
    Seconds dt() const;
    // The tick that is so long from now, and at least the next.
    Tick after(Seconds duration) const;
    // Depends on the seed, the tick, the entity and the purpose alone, so the same four give the same numbers.
    Random random(EntityId entity, Purpose purpose) const;

    // The game's own components. What is stored is first clamped to each field's range.
    template <class T>
    bool has(EntityId entity) const {
        return load(schema_of<T>(), entity, nullptr);
    }
    template <class T>
    std::optional<T> get(EntityId entity) const {
        T value;
        return load(schema_of<T>(), entity, &value) ? std::optional(value) : std::nullopt;
    }
    // Adds the component if need be. It does nothing if the entity has gone.
    template <class T>
    void put(EntityId entity, const T& value) {
        store(schema_of<T>(), entity, &value, nullptr);
    }
    template <class T>
    void remove(EntityId entity) {
        detach(schema_of<T>(), entity);
    }
    // Calls change(T&) if the entity has a T, and stores the fields that it changed.
    template <class T, class F>
    bool edit(EntityId entity, F change) {
        const std::optional<T> before = get<T>(entity);
        if (!before) return false;
        T value = *before;
        change(value);
        store(schema_of<T>(), entity, &value, &*before);
        return true;
    }
    template <class T>
    std::vector<EntityId> all() const {
        return owners(schema_of<T>());
    }
    // Calls visit(entity, T&) as edit() does for each of all(), in place. It may add and remove anything.
    template <class T, class F>
    void each(F visit) {
        const auto store_changes = [this](EntityId entity, const T& value, const T& before) {
            store(schema_of<T>(), entity, &value, &before);
        };
        sweep(schema_of<T>(), [&](const hidden::SweptRows& rows) {
            constexpr auto every_field = std::make_index_sequence<member_count<T>>{};
            const uint32_t visited = hidden::visit_in_place<T>(rows, visit, store_changes, every_field);
            for (size_t i = visited; i < rows.entities.size(); ++i)
                edit<T>(rows.entities[i], [&](T& value) { visit(rows.entities[i], value); });
        });
    }
    // The same on all threads, as visit(const World&, entity, T&). Each call sees the world as it was before any,
    // and must change nothing but its T.
    template <class T, class F>
    void each_in_parallel(F visit) {
        const std::vector<EntityId> entities = all<T>();
        std::vector<T> values(entities.size());
        in_parallel(entities.size(), [&](size_t i) {
            load(schema_of<T>(), entities[i], &values[i]);
            visit(std::as_const(*this), entities[i], values[i]);
        });
        for (size_t i = 0; i < entities.size(); ++i) put(entities[i], values[i]);
    }

    // The game's own tables.
    template <class T>
    T single() const {
        return rows<T>().at(0);
    }
    template <class T>
    void put_single(const T& value) {
        store_rows(schema_of<T>(), &value, 1).or_throw();
    }
    template <class T>
    std::vector<T> rows() const {
        std::vector<T> values(load_rows(schema_of<T>(), nullptr));
        load_rows(schema_of<T>(), values.data());
        return values;
    }
    // An error if there are more than the table may have.
    template <class T>
    Status put_rows(const std::vector<T>& values) {
        return store_rows(schema_of<T>(), values.data(), values.size());
    }

    // Any entity, built-in components included.
    bool exists(EntityId entity) const;
    // By name, or by id such as "7.1". Nobody if there is none.
    EntityId find(std::string_view name) const;
    std::string prefab(EntityId entity) const;
    std::string kind(EntityId entity) const;
    bool has(EntityId entity, std::string_view component) const;
    std::vector<EntityId> all(std::string_view component) const;
    // A field that scenarios, traces or clients know: `read<EntityId>(dog, "dog.owner")`. Text and choices are read as
    // std::string. Nothing if the entity lacks the component.
    template <class V>
    std::optional<V> read(EntityId entity, std::string_view field) const {
        const hidden::Cell found = cell(entity, field);
        return found.bytes != nullptr ? std::optional(hidden::value_in<V>(found)) : std::nullopt;
    }
    // All zero for an entity that has gone or has no body.
    Pose pose(EntityId entity) const;
    // An entity that has gone is dead, and one with no health is awake.
    Condition condition(EntityId entity) const;

    // Any command that an [[event]] can give, at once: `run("move_to", {{"entity", guard}, {"to", place}})`.
    Status run(std::string_view command, const Arguments& arguments = {});
    Result<EntityId> spawn(std::string_view prefab, const Arguments& arguments = {});
    Status despawn(EntityId entity) { return run("despawn", {{"entity", entity}}); }
    Status set(EntityId entity, std::string_view field, const Value& value) {
        return run("set", {{"entity", entity}, {"field", field}, {"value", value}});
    }
    // As a weapon of that name would, hooks and acts included. False if nothing was hit.
    bool hurt(EntityId target, Ratio damage, EntityId by = {}, std::string_view weapon = {});

    // Acts. One is placed where `by` is, unless `at` is given.
    template <class T>
    void emit(const T& act, EntityId by = {}, std::optional<Point> at = {}) {
        emit_act(schema_of<T>(), &act, by, at);
    }
    // Those of this tick so far.
    std::vector<Act> acts() const;

    // Players, in order of id.
    std::vector<Player> players() const;
    std::optional<Player> player_of(EntityId entity) const;
    // Whether the button of that action of the game's was down in the player's latest input.
    bool holds(const Player& player, std::string_view action) const;
    // Its latest. One that has sent none for a quarter of a second holds nothing, and stands.
    Input input(const Player& player) const;

    // Cars. drive() is the command `control`: the controls hold until another task, or `resume`.
    Status drive(EntityId car, const Controls& controls);
    // Whoever sets them. A car that nobody drives has its brake on.
    Controls controls(EntityId car) const;
    // Whoever is at the wheel. A motorist becomes an entity by being asked for, except where spawn() is refused.
    EntityId driver(EntityId car);
    // The entities in it, in order of seat, so any driver comes first.
    std::vector<EntityId> riders(EntityId car) const;

    // Nothing if the entity does not have the weapon, and 65,535 if it never runs out.
    std::optional<uint32_t> rounds(EntityId entity, std::string_view weapon) const;
    // What is left of it. Nothing if the ability is not granted to the entity.
    std::optional<Seconds> cooldown(EntityId entity, std::string_view ability) const;
    // Of a timer that the command `timer` started. Nothing if it is not running.
    std::optional<Seconds> time_left(std::string_view timer, EntityId entity = {}) const;
    // Those that the region had noticed at the start of this tick.
    std::vector<EntityId> inside(EntityId region) const;

    // Space. The first three meet the solid, living bodies that are outdoors, and may miss one that was spawned or
    // placed in this very tick. near() goes by centres, and gives the nearest first.
    std::vector<EntityId> near(Place place, Metres radius) const;
    // On a map with height it runs at chest height, to the ground that a straight walk would end on.
    RayEnd ray(Place from, Point to, EntityId ignored = {}) const;
    // A ray between any two positions. On a flat map it is one on level 0.
    RayEnd cast(Position3 from, Position3 to, EntityId ignored = {}) const;
    // Whether no wall or closed gate is between. On a map with height, it is between the eyes of two people.
    bool can_see(Place from, Point to) const;
    // Whether one can see any part of the other, at any distance and in any direction. Nobody indoors is seen.
    bool sees(EntityId viewer, EntityId other) const;
    // The same for a viewer with "perception", which must be awake, and have the other in range and in its field of
    // view.
    bool notices(EntityId viewer, EntityId other) const;
    // Where the entity looks and shoots from.
    Position3 eye(EntityId entity) const;
    // The place with its level and its elevation. Nothing if there is no ground within a metre.
    std::optional<Place> ground(Place place) const;
    // As traces name it: "pavement", "carriageway", "crossing", "shared", "ground" or "indoors".
    std::string_view surface(Place place) const;
    // Where the map's props of one kind stand, which is a way to mark places in a level.
    std::vector<Place> props(std::string_view kind) const;
    // The corners of a person's walk round walls and obstacles, up to its end. Nothing if there is none within a search
    // of some hundreds of metres. It searches at once, so for walking use travel(), whose searches are budgeted.
    std::optional<std::vector<Place>> path(Place from, Place to);
    // These three look within 500 m. The first two face the way of the traffic, and a door faces the street.
    std::optional<Spot> nearest_lane(Place place);
    std::optional<Spot> nearest_kerb(Place place);
    std::optional<Spot> nearest_door(Place place);
    // Of the shortest lawful drive between the streets that are nearest to the two. Nothing if there is none.
    std::optional<Metres> road_distance(Place from, Place to);
    // Off the road, so far from `from` as the crow flies, and joined to it by a walk. Nothing if 256 tries find none.
    std::optional<Place> random_place(Place from, Metres nearest, Metres furthest, Random& random);

    // Moving a character. Its intent holds until the next of these calls. They do nothing to other entities.
    // Call travel() again and again, with a goal that may move.
    Journey travel(EntityId entity, const Goal& goal);
    // Straight on, but for sidestepping others.
    void walk(EntityId entity, Velocity velocity);
    void stand(EntityId entity) { walk(entity, {}); }
    void face(EntityId entity, Angle facing);
    // Keeps later minds off the entity for this tick. False if an earlier one has it. Game::mind() calls it for you.
    bool claim(EntityId entity);

private:
    friend hidden::Access;
    World(void* inner, bool is_settled) : inner_(inner), is_settled_(is_settled) {}

    void sweep(const Schema& type, FunctionRef<void(const hidden::SweptRows&)> visit_all);
    bool load(const Schema& type, EntityId entity, void* out) const;
    void store(const Schema& type, EntityId entity, const void* value, const void* before);
    void detach(const Schema& type, EntityId entity);
    std::vector<EntityId> owners(const Schema& type) const;
    void in_parallel(size_t count, FunctionRef<void(size_t)> job) const;
    size_t load_rows(const Schema& type, void* out) const;
    Status store_rows(const Schema& type, const void* values, size_t count);
    hidden::Cell cell(EntityId entity, std::string_view field) const;
    void emit_act(const Schema& type, const void* act, EntityId by, std::optional<Point> at);

    void* inner_;
    bool is_settled_;  // only the game's own state may change
};

}  // namespace borough::game
