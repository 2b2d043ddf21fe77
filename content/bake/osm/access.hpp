#pragma once

// Who may pass. A world has no calendar, so the tags with `:conditional` never apply.

#include "content/bake/osm/extract.hpp"

namespace borough::bake {

// The kinds of traffic that a car belongs to, narrowest first. A tag for an earlier one overrides the later.
inline constexpr std::array<std::string_view, 3> car_modes{"motorcar", "motor_vehicle", "vehicle"};

// The value of KEY:motorcar and so on, or else of KEY itself. The suffix follows either.
std::string_view tag_for_cars(const Tags& tags, std::string_view key, std::string_view suffix = "");

// Whether an access value, or any of a list of them, lets the public in. Nothing if it does not say.
std::optional<bool> admits_public(std::string_view value);
// `direction` is ":forward", ":backward" or empty. Nothing if no tag says.
std::optional<bool> admits_cars(const Tags& tags, std::string_view direction = "");
bool admits_people(const Tags& way_tags);

// What a node on a street is to cars.
enum class Blocking : uint8_t {
    none,
    gate,       // has no access tags, so it may well stand open
    shut_gate,  // by its access tags
    solid,
};

Blocking blocking_of(const Tags& node_tags);
// One that people walk through.
bool is_gate(const Tags& node_tags);

}  // namespace borough::bake
