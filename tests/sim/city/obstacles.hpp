#pragma once

// Pieces of scenarios with something in the way.

#include "sim/city/tasks.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {

inline std::string parked_car(const std::string& name, double x, double y, double facing = 0) {
    return entity("car", name, x, y, "driver.parked = true;facing = " + std::to_string(facing));
}

inline std::string box_keys(double length, double width, double facing = 0) {
    return "facing = " + std::to_string(facing) + ";body.half_length = " + std::to_string(length / 2) +
           ";body.radius = " + std::to_string(width / 2);
}

// Bumper to bumper along the x axis, about the origin.
inline std::string row_of_cars(int count) {
    std::string row;
    for (int i = 0; i < count; ++i) row += parked_car("car" + std::to_string(i), (i - (count - 1) / 2.0) * 4.6, 0);
    return row;
}

// Round the origin. The first is on the south side.
inline std::string pen_of_cars() {
    return parked_car("south", 0, -3.1) + parked_car("north", 0, 3.1) + parked_car("west", -3.1, 0, 90) +
           parked_car("east", 3.1, 0, 90);
}

inline bool task_has_ended(const Town& town) {
    return !town.acts<TaskDone>("p").empty() || !town.acts<TaskFailed>("p").empty();
}

// Whether the task of "p" is done within the time.
inline bool gets_there(Town& town, double seconds) {
    town.run_until(seconds, [&] { return task_has_ended(town); });
    return !town.acts<TaskDone>("p").empty();
}

inline void send_to(Town& town, double x, double y, bool urgent = false) {
    town.order("move_to", {{"entity", "p"}, {"to", at(x, y)}, {"urgent", urgent}});
}

}  // namespace borough::test
