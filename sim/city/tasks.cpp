#include "sim/city/tasks.hpp"

#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {
namespace {

constexpr Metres following_distance = 1.5_m;
constexpr Metres door_reach = 400_m;

struct MoveTo {
    EntityId entity;
    Point to;
    Level level = 0;
    Speed speed;
    bool urgent = false;

    static constexpr std::string_view label = "move_to";
    static constexpr auto fields() {
        using T = MoveTo;
        return field_list(field("entity", &T::entity).required(), field("to", &T::to).required(),
                          field("level", &T::level), field("speed", &T::speed).range(0.1_mps, 45_mps),
                          field("urgent", &T::urgent));
    }
};

struct Follow {
    EntityId entity;
    EntityId target;
    Speed speed;
    bool urgent = false;

    static constexpr std::string_view label = "follow";
    static constexpr auto fields() {
        using T = Follow;
        return field_list(field("entity", &T::entity).required(), field("target", &T::target).required(),
                          field("speed", &T::speed).range(0.1_mps, 45_mps), field("urgent", &T::urgent));
    }
};

enum PlainOrder { stand_order, indoors_order, resume_order };

template <PlainOrder Kind>
struct Plain {
    EntityId entity;

    static constexpr std::string_view label = names("stand", "go_indoors", "resume")[Kind];
    static constexpr auto fields() { return field_list(field("entity", &Plain::entity).required()); }
};

Status can_take_orders(const World& world, EntityId entity) {
    if (!world.has<Character>(entity) || world.has<Animal>(entity)) return Error{"only people take tasks"};
    if (!is_living(world, entity)) return Error{"the entity is dead"};
    return {};
}

void step_outside(World& world, EntityId entity) {
    if (!world.get<Body>(entity).indoors) return;
    world.table<Body>()[&Body::indoors][entity.slot] = false;
    if (world.has<Pedestrian>(entity)) come_out(world, entity);
}

Status give_task(World& world, EntityId entity, Task task) {
    if (Status able = can_take_orders(world, entity); !able) return able;
    const PersonTuning paces = world.single<PersonTuning>();
    if (task.speed == 0_mps) task.speed = task.urgent ? paces.run : paces.walk;
    task.speed = std::min(task.speed, paces.sprint);
    if (task.order != Order::go_indoors) step_outside(world, entity);
    world.put(entity, Navigator{});
    world.put(entity, task);
    return {};
}

Status order_move(World& world, const MoveTo& command) {
    if (!world.map().bounds().contains(command.to)) return Error{"that place is beyond the edge of the map"};
    return give_task(world, command.entity,
                     {Order::move_to, command.to, command.level, {}, command.speed, command.urgent});
}

Status order_follow(World& world, const Follow& command) {
    if (!world.has<Body>(command.target) || command.target == command.entity)
        return Error{"the target cannot be followed"};
    return give_task(world, command.entity, {Order::follow, {}, 0, command.target, command.speed, command.urgent});
}

Status order_stand(World& world, const Plain<stand_order>& command) { return give_task(world, command.entity, {}); }

Status order_indoors(World& world, const Plain<indoors_order>& command) {
    if (Status able = can_take_orders(world, command.entity); !able) return able;
    const Map& map = world.map();
    const Point at = world.get<Body>(command.entity).position;
    std::pair<int64_t, Index<Door>> nearest{INT64_MAX, {}};
    map.door_index().for_each(Box::around(at, door_reach), [&](uint32_t door) {
        nearest = std::min(nearest, {length_squared(map.doors[door].at - at), {door}});
    });
    if (!nearest.second) return Error{"there is no door within 400 m"};
    const Door& door = map.doors[nearest.second];
    return give_task(world, command.entity, {Order::go_indoors, door.at, map.walkways[door.walkway].level});
}

Status order_resume(World& world, const Plain<resume_order>& command) {
    if (!world.has<Task>(command.entity)) return Error{"the entity has no task"};
    world.table<Task>().untyped().detach(command.entity.slot);
    Legs(world).stand(command.entity.slot);
    step_outside(world, command.entity);
    return {};
}

void pursue_task(World& world, const Legs& legs, uint32_t row) {
    const Columns<Task> tasks = world.table<Task>();
    const Task task = tasks.get(row);
    const EntityId id = world.id_of(tasks.slot_of(row));
    const auto end_with = [&](const auto& act) {
        world.emit(Act::of(act, id, legs.bodies[&Body::position][id.slot]));
        tasks.set(row, {});
        legs.stand(id.slot);
    };
    if (!is_living(world, id) && task.order != Order::stand)
        return end_with(TaskFailed{task.order, Text<64>::of("it died")});
    if (legs.claims.taken(id.slot)) return;
    if (task.order == Order::stand) return legs.stand(id.slot);

    Goal goal{task.to, task.level, 0.25_m, task.speed, task.urgent};
    if (task.order == Order::follow) {
        if (!world.has<Body>(task.target) || !is_living(world, task.target))
            return end_with(TaskFailed{task.order, Text<64>::of("the target has gone")});
        const Body target = world.get<Body>(task.target);
        goal = {target.position, target.level, following_distance + target.radius, task.speed, true};
    }
    const Journey journey = legs.travel(id.slot, goal);
    if (journey == Journey::failed) return end_with(TaskFailed{task.order, Text<64>::of("there is no way there")});
    if (journey != Journey::arrived || task.order == Order::follow) return;
    if (task.order == Order::go_indoors) world.table<Body>()[&Body::indoors][id.slot] = true;
    end_with(TaskDone{task.order});
}

void pursue_tasks(World& world) {
    const Columns<Task> tasks = world.table<Task>();
    const Legs legs(world);
    for_due_rows(world, {0, 0, tasks.size()}, [&](uint32_t row) { pursue_task(world, legs, row); });
    for (uint32_t row = 0; row < tasks.size(); ++row) legs.claims.take(tasks.slot_of(row));
}

}  // namespace

void register_tasks(Registry& registry) {
    registry.component<Task, Navigator>();
    registry.act<TaskDone>();
    registry.act<TaskFailed>();
    registry.command<MoveTo>(order_move);
    registry.command<Follow>(order_follow);
    registry.command(order_stand);
    registry.command(order_indoors);
    registry.command(order_resume);
    registry.system(Stage::decide, "tasks", pursue_tasks);
}

}  // namespace borough
