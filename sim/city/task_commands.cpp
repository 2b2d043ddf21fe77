#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/places.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/city/traffic/parking.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

constexpr Metres door_reach = 400_m;

struct MoveTo {
    EntityId entity;
    Point to;
    Level level = 0;
    Metres elevation;
    Speed speed;
    bool urgent = false;

    static constexpr std::string_view label = "move_to";
    static constexpr auto fields() {
        using T = MoveTo;
        return field_list(field("entity", &T::entity).required(), field("to", &T::to).required(),
                          field("level", &T::level), elevation_field(&T::elevation),
                          field("speed", &T::speed).range(0.1_mps, 45_mps), field("urgent", &T::urgent));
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

struct Enter {
    EntityId entity;
    EntityId target;
    Seat seat = Seat::driver;
    Speed speed;
    bool urgent = false;

    static constexpr std::string_view label = "enter";
    static constexpr auto fields() {
        using T = Enter;
        return field_list(field("entity", &T::entity).required(), field("target", &T::target).required(),
                          field("seat", &T::seat), field("speed", &T::speed).range(0.1_mps, 45_mps),
                          field("urgent", &T::urgent));
    }
};

struct Drive {
    EntityId entity;
    Speed speed;

    static constexpr std::string_view label = "drive";
    static constexpr auto fields() {
        return field_list(field("entity", &Drive::entity).required(),
                          field("speed", &Drive::speed).range(-100_mps, 100_mps).required());
    }
};

struct Control {
    EntityId entity;
    Ratio throttle;
    Ratio brake;
    Ratio steering;
    bool handbrake = false;

    static constexpr std::string_view label = "control";
    static constexpr auto fields() {
        using T = Control;
        return field_list(field("entity", &T::entity).required(), field("throttle", &T::throttle).range(-1_x, 1_x),
                          field("brake", &T::brake).range(0_x, 1_x), field("steering", &T::steering).range(-1_x, 1_x),
                          field("handbrake", &T::handbrake));
    }
};

struct Pursue {
    EntityId entity;
    EntityId target;
    bool ram = false;
    Speed speed;

    static constexpr std::string_view label = "pursue";
    static constexpr auto fields() {
        using T = Pursue;
        return field_list(field("entity", &T::entity).required(), field("target", &T::target).required(),
                          field("ram", &T::ram), field("speed", &T::speed).range(0.1_mps, 45_mps));
    }
};

enum PlainOrder { stand_order, indoors_order, exit_order, resume_order, park_order };

template <PlainOrder Kind>
struct Plain {
    EntityId entity;

    static constexpr std::string_view label = names("stand", "go_indoors", "exit", "resume", "park")[Kind];
    static constexpr auto fields() { return field_list(field("entity", &Plain::entity).required()); }
};

Status can_take_order(const World& world, EntityId entity, Order order) {
    if (!world.has<Character>(entity))
        return Error{world.has<Vehicle>(entity) ? "a car cannot do that" : "only people, animals and cars take tasks"};
    const bool is_for_people = order != Order::stand && order != Order::move_to && order != Order::follow;
    if (is_for_people && world.has<Animal>(entity)) return Error{"an animal cannot do that"};
    const bool rides_along =
        world.has<Dog>(entity) && world.get<Body>(entity).indoors && vehicle_of(world, world.get<Dog>(entity).owner);
    if (rides_along) return Error{"the dog is in a car"};
    return is_living(world, entity) ? Status{} : Error{"the entity is dead"};
}

void step_outside(World& world, EntityId entity) {
    if (!world.get<Body>(entity).indoors || world.has<Rider>(entity)) return;
    world.table<Body>()[&Body::indoors][entity.slot] = false;
    if (world.has<Pedestrian>(entity)) come_out(world, entity);
}

Status give_person(World& world, EntityId entity, Task task) {
    if (Status able = can_take_order(world, entity, task.order); !able) return able;
    const Paces paces = paces_of(world, entity);
    if (task.speed == 0_mps) task.speed = task.urgent ? paces.run : paces.walk;
    task.speed = min(task.speed, paces.sprint);
    step_outside(world, entity);
    world.put(entity, Navigator{});
    world.put(entity, task);
    return {};
}

Status give_task(World& world, EntityId entity, Task task) {
    if (!world.has<Vehicle>(entity)) return give_person(world, entity, task);
    if (is_controlled(world, driver_in(world, entity))) return Error{"a player is at the wheel"};
    if (task.order != Order::stand && world.get<Vehicle>(entity).is_wreck()) return Error{"the car is a wreck"};
    task.given_at = world.tick();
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
    if (Status able = can_take_order(world, command.entity, Order::go_indoors); !able) return able;
    const Body body = world.get<Body>(command.entity);
    const std::optional<Place> door = nearest_door(world, {body.position, body.level});
    if (!door || !within(door->at, body.position, door_reach)) return Error{"there is no door within 400 m"};
    return give_person(world, command.entity, {Order::go_indoors, door->at, door->level});
}

// With no seat named, the wheel is left to a car that is on a trip.
void order_entry(CommandCall& call) {
    World& world = call.world;
    Enter command;
    if (!call.bind(schema_of<Enter>(), &command) || !call.should_apply()) return;
    if (!world.has<Vehicle>(command.target)) return call.report("target", "the target is not a car");
    if (vehicle_of(world, command.entity) == command.target) return call.report("entity", "the entity is in that car");
    const bool is_on_a_trip = world.get<Vehicle>(command.target).activity != VehicleActivity::parked;
    if (call.command.find("seat") == nullptr && (is_on_a_trip || driver_in(world, command.target)))
        command.seat = Seat::passenger;
    if (Status room = has_free_seat(world, command.target, command.seat); !room) return call.report(room);
    call.report(give_person(world, command.entity,
                            {Order::enter, {}, 0, command.target, command.speed, command.urgent, command.seat}));
}

Status order_exit(World& world, const Plain<exit_order>& command) {
    if (!world.has<Rider>(command.entity)) return Error{"the entity is not in a car"};
    return give_person(world, command.entity, {Order::exit});
}

Status order_drive(World& world, const Drive& command) {
    if (!world.has<Vehicle>(command.entity)) return Error{"the entity is not a car"};
    return give_task(world, command.entity, {.order = Order::drive, .speed = command.speed});
}

Status order_control(World& world, const Control& command) {
    if (!world.has<Vehicle>(command.entity)) return Error{"the entity is not a car"};
    if (Status given = give_task(world, command.entity, {Order::control}); !given) return given;
    const Controls controls{command.throttle, command.brake, command.steering, false, command.handbrake};
    set_controls(world.table<Vehicle>(), world.row_of<Vehicle>(command.entity), controls, false);
    // Or its driver would take the controls back before the task is next looked at.
    if (world.has<Driver>(command.entity))
        world.table<Driver>()[&Driver::parked][world.row_of<Driver>(command.entity)] = true;
    return {};
}

Status order_pursuit(World& world, const Pursue& command) {
    if (!world.has<Vehicle>(command.entity)) return Error{"the entity is not a car"};
    if (!world.has<Body>(command.target) || command.target == command.entity ||
        vehicle_of(world, command.target) == command.entity)
        return Error{"the target cannot be pursued"};
    return give_task(
        world, command.entity,
        {.order = Order::pursue, .target = command.target, .speed = command.speed, .urgent = true, .ram = command.ram});
}

Status order_parking(World& world, const Plain<park_order>& command) {
    if (!world.has<Vehicle>(command.entity)) return Error{"the entity is not a car"};
    if (const Body body = world.get<Body>(command.entity); !fits_parking_place(body.half_length, body.radius))
        return Error{"the car is too large for a parking place"};
    return give_task(world, command.entity, {Order::park});
}

Status order_resume(World& world, const Plain<resume_order>& command) {
    const EntityId entity = command.entity;
    if (!world.has<Task>(entity)) return Error{"the entity has no task"};
    if (world.has<Rider>(entity) && !is_controlled(world, entity)) {
        if (Status out = get_out(world, entity); !out) return out;
    }
    world.table<Task>().untyped().detach(entity.slot);
    if (!world.has<Character>(entity)) return {};
    Locomotion(world).stand(entity.slot);
    step_outside(world, entity);
    return {};
}

}  // namespace

void register_task_commands(Registry& registry) {
    register_command_at(registry, &MoveTo::to, order_move);
    registry.command<Follow>(order_follow);
    registry.command("enter", CommandUse::any, order_entry);
    registry.command<Drive>(order_drive);
    registry.command<Control>(order_control);
    registry.command(order_stand);
    registry.command(order_indoors);
    registry.command(order_exit);
    registry.command(order_resume);
    registry.command<Pursue>(order_pursuit);
    registry.command(order_parking);
}

}  // namespace borough
