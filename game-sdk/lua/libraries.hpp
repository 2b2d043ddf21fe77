#pragma once

// All that a script can reach.

#include "game-sdk/lua/machine.hpp"

namespace borough::lua {

// Everything but the global `game` and a test's own.
void open_libraries(Machine& machine);

// Its parts.
Natives operators();  // as operator_names lists them
// These three wrap functions of the same names in Lua's own libraries.
Natives text_functions();
Natives unicode_functions();
Natives number_reader();
Natives maths_functions();
void open_vectors(Machine& machine);
void open_world(Machine& machine);
Natives world_queries();
double power(double base, double exponent);

// Throws if the table was made while scripts loaded, and that is over.
void check_writable(Call& call, int table);

void push_world(Machine& machine);
void push_row(Machine& machine, std::string_view component, EntityId entity);
// Throws with the nearest name.
const TableInfo& find_table(const Registry& registry, std::string_view name, bool is_component);

}  // namespace borough::lua
