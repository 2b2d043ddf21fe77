#include "sim/city/tasks.hpp"

#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

constexpr Metres following_distance = 1.5_m;

// A rider waits for the car to stop, and gets out for any task but standing.
void alight(World& world, EntityId id, const Task& task) {
    if (!is_stopped(world, vehicle_of(world, id))) return;
    const Status out = get_out(world, id);
    if (!out || task.order == Order::exit) end_task(world, id, out);
}

// Nothing while it is still on the way.
std::optional<Status> board(World& world, const Locomotion& locomotion, EntityId id, const Task& task) {
    if (!world.has<Vehicle>(task.target)) return Error{"the target has gone"};
    if (is_at_hand(world, id, task.target) && is_stopped(world, task.target))
        return get_in(world, id, task.target, task.seat);
    const Body car = world.get<Body>(task.target);
    if (locomotion.travel(id.slot, {car.position, car.level, car.radius + 0.6_m, task.speed, task.urgent}) ==
        Journey::failed)
        return Error{"there is no way there"};
    return std::nullopt;
}

std::optional<Status> walk_to_goal(World& world, const Locomotion& locomotion, EntityId id, const Task& task) {
    Goal goal{task.to, task.level, 0.25_m, task.speed, task.urgent};
    if (task.order == Order::follow) {
        if (!world.has<Body>(task.target) || !is_living(world, task.target)) return Error{"the target has gone"};
        // It may be over a floor that it will never stand on.
        if (is_aloft(world, task.target.slot) && world.get<Body>(task.target).climb != 0_mps) return std::nullopt;
        const Body target = world.get<Body>(task.target);
        const Metres size = target.shape == Shape::box ? target.half_length : target.radius;
        goal = {target.position, target.level, following_distance + size, task.speed, true};
    }
    const Journey journey = locomotion.travel(id.slot, goal);
    if (journey == Journey::failed) return Error{"there is no way there"};
    if (journey != Journey::arrived || task.order == Order::follow) return std::nullopt;
    if (task.order == Order::go_indoors) {
        world.table<Body>()[&Body::indoors][id.slot] = true;
        world.table<Body>()[&Body::velocity][id.slot] = {};
    }
    return Status{};
}

void pursue_task(World& world, const Locomotion& locomotion, EntityId id) {
    const Task task = world.get<Task>(id);
    if (task.order != Order::stand) {
        if (!is_living(world, id)) return end_task(world, id, Error{"it died"});
        if (vehicle_of(world, id)) return alight(world, id, task);
        if (task.order == Order::exit) return end_task(world, id, {});
    }
    if (locomotion.claims.taken(id.slot)) return;
    if (task.order == Order::stand) return locomotion.stand(id.slot);
    const std::optional<Status> outcome =
        task.order == Order::enter ? board(world, locomotion, id, task) : walk_to_goal(world, locomotion, id, task);
    if (outcome) end_task(world, id, *outcome);
}

// It is here, as a world with no traffic can have cars too.
void hold_controls(World& world, EntityId car) {
    if (!world.has<Vehicle>(car)) return;
    if (is_controlled(world, driver_in(world, car))) return end_task(world, car, Error{"a player took the wheel"});
    if (world.get<Vehicle>(car).is_wreck()) return end_task(world, car, Error{"the car is a wreck"});
    world.table<Vehicle>()[&Vehicle::unattended][world.row_of<Vehicle>(car)] = {};
}

void pursue_tasks(World& world) {
    const Columns<Task> tasks = world.table<Task>();
    const Locomotion locomotion(world);
    const auto is_on_foot = [&](uint32_t row) { return locomotion.characters.has(tasks.slot_of(row)); };
    for_due_rows(world, {0, 0, tasks.size()}, [&](uint32_t row) {
        if (is_on_foot(row)) pursue_task(world, locomotion, world.id_of(tasks.slot_of(row)));
    });
    for (uint32_t row = 0; row < tasks.size(); ++row) {
        if (is_on_foot(row)) locomotion.claims.take(tasks.slot_of(row));
        if (tasks[&Task::order][row] == Order::control) hold_controls(world, world.id_of(tasks.slot_of(row)));
    }
}

}  // namespace

void end_task(World& world, EntityId entity, const Status& outcome) {
    const Task task = world.get<Task>(entity);
    const Point at = world.get<Body>(entity).position;
    world.emit(outcome ? Act::of(TaskDone{task.order}, entity, at)
                       : Act::of(TaskFailed{task.order, Text<64>::of(outcome.error().message)}, entity, at));
    world.put(entity, Task{.given_at = task.given_at});
    if (world.has<Character>(entity)) Locomotion(world).stand(entity.slot);
}

void register_tasks(Registry& registry) {
    registry.component<Task, Body>();
    registry.act<TaskDone>();
    registry.act<TaskFailed>();
    register_task_commands(registry);
    registry.system(Stage::decide, "tasks", pursue_tasks);
}

}  // namespace borough
