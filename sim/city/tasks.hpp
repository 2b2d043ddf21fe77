#pragma once

// Orders from a game, which outrank a character's own mind.

#include "sim/state/fields.hpp"

namespace borough {

class Registry;

enum class Order : uint8_t { stand, move_to, follow, go_indoors };
constexpr auto choices(Order) { return names("stand", "move_to", "follow", "go_indoors"); }

// A task that has ended is `stand`, until another comes or `resume` removes it.
struct Task {
    Order order = Order::stand;
    Point to;
    Level level = 0;
    EntityId target;
    Speed speed;
    bool urgent = false;

    static constexpr std::string_view label = "task";
    static constexpr auto fields() {
        using T = Task;
        return field_list(field("order", &T::order).working().traced_as("task"), field("to", &T::to).working(),
                          field("level", &T::level).working(), field("target", &T::target).working(),
                          field("speed", &T::speed).not_negative().working(), field("urgent", &T::urgent).working());
    }
};

struct TaskDone {
    Order task = Order::stand;

    static constexpr std::string_view label = "task_done";
    static constexpr auto fields() { return field_list(field("task", &TaskDone::task)); }
};

struct TaskFailed {
    Order task = Order::stand;
    Text<64> reason;

    static constexpr std::string_view label = "task_failed";
    static constexpr auto fields() {
        return field_list(field("task", &TaskFailed::task), field("reason", &TaskFailed::reason));
    }
};

void register_tasks(Registry& registry);

}  // namespace borough
