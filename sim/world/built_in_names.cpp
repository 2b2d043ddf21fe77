#include "sim/world/built_in_names.hpp"

#include "sim/core/text.hpp"

namespace borough {
namespace {

// What release 0.1 had. Never add to these: a game may be using any other name.
constexpr std::string_view first_tables =
    "clock slots prefabs prefab_parts named population body character navigator platform knockback tuning.person "
    "vehicle tuning.harm animal thrown gate gate_posts tuning.gate listener tuning.interaction trail weapon "
    "missile players playable walker dog_walker task fear perception chase keep_distance flags route route_points "
    "route_patrol tuning.patrol line_patrol roam melee ranged attack_switch pedestrian tuning.pedestrian dog "
    "tuning.dog rider health respawn crowd_member driver assignment tuning.car serving";
constexpr std::string_view first_acts =
    "refused hit death shot talk knock_out search wake attack rewound task_done task_failed arrive complete bark "
    "gridlock_removed";
constexpr std::string_view first_commands =
    "prefab spawn despawn set detach tune place push interact weapon fire hit gunshot blast join leave move_to "
    "follow enter drive stand go_indoors exit resume flag route route_add route_remove route_clear route_mode "
    "route_assign serving";
constexpr std::string_view first_systems =
    "inputs neighbours lanes fallen thrown riders listeners players dog_walkers tasks fear perception "
    "keep_distance chase route_patrol line_patrol roam enemy_attacks pedestrians trips dogs navigation paths "
    "car_tasks drivers contacts bodies vehicles crashes gates seats attacks pedestrian_frights witnesses "
    "dog_frights leads recovery alarms trails crowd gridlock fleet";
constexpr std::string_view first_prefabs =
    "gate missile player sentry platform crate guard fire_elemental mage pedestrian dog_walker dog car";
constexpr std::string_view first_weapons = "pistol dart fireball grenade fists";

}  // namespace

bool is_name_of_first_release(NameKind kind, std::string_view name) {
    constexpr std::array by_kind{first_tables, first_acts, first_commands, first_systems, first_prefabs, first_weapons};
    const std::string listed = ' ' + std::string(by_kind[static_cast<size_t>(kind)]) + ' ';
    return listed.find(' ' + as_keyword(name) + ' ') != std::string::npos;
}

std::string full_name(NameKind kind, std::string_view plain) {
    return std::string(is_name_of_first_release(kind, plain) ? "" : built_in_prefix).append(plain);
}

std::string_view without_prefix(std::string_view name) {
    const bool has_prefix = same_keyword(name.substr(0, built_in_prefix.size()), built_in_prefix);
    return has_prefix ? name.substr(built_in_prefix.size()) : std::string_view();
}

}  // namespace borough
