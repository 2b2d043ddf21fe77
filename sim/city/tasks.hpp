#pragma once

// Orders from a game, which outrank a person's or a driver's own mind.

#include "sim/mechanics/seats.hpp"

namespace borough {

enum class Order : uint8_t { stand, move_to, follow, go_indoors, enter, exit, drive, control, pursue, park };
constexpr auto choices(Order) {
    return names("stand", "move_to", "follow", "go_indoors", "enter", "exit", "drive", "control", "pursue", "park");
}

// A task that has ended is `stand`, until another comes or `resume` removes it.
struct Task {
    Order order = Order::stand;
    Point to;
    Level level = 0;
    EntityId target;
    Speed speed;
    bool urgent = false;
    Seat seat = Seat::driver;
    Tick given_at = 0;
    bool ram = false;

    static constexpr std::string_view label = "task";
    static constexpr auto fields() {
        using T = Task;
        return field_list(field("order", &T::order).working().traced_as("task"), field("to", &T::to).working(),
                          field("level", &T::level).working(), field("target", &T::target).working(),
                          field("speed", &T::speed).working(), field("urgent", &T::urgent).working(),
                          field("seat", &T::seat).working(), field("given_at", &T::given_at).working(),
                          field("ram", &T::ram).working());
    }
};

struct TaskDone {
    Order task = Order::stand;

    static constexpr std::string_view label = "task_done";
    static constexpr auto fields() { return field_list(field("task", &TaskDone::task).seen_by(Audience::owner)); }
};

struct TaskFailed {
    Order task = Order::stand;
    Text<64> reason;

    static constexpr std::string_view label = "task_failed";
    static constexpr auto fields() {
        return field_list(field("task", &TaskFailed::task).seen_by(Audience::owner),
                          field("reason", &TaskFailed::reason).seen_by(Audience::owner));
    }
};

// Gives `task_done` or `task_failed`, and leaves the entity standing.
void end_task(World& world, EntityId entity, const Status& outcome);

// The commands, and the `tasks` system for people. Traffic has one for cars.
void register_tasks(Registry& registry);
void register_task_commands(Registry& registry);

}  // namespace borough
