#include "game-sdk/src/game_definition.hpp"

#include "sim/city/city.hpp"
#include "sim/world/serving.hpp"

namespace borough::game {
namespace {

constexpr size_t longest_name = 32;
constexpr size_t max_own_tables = 256;
constexpr size_t max_own_activities = 128;
constexpr int deepest_reaction = 16;

// Games name these, so they must stay. The sim's other systems are free to change.
constexpr auto promised_systems =
    names("players", "tasks", "fear", "perception", "keep_distance", "chase", "route_patrol", "line_patrol", "roam",
          "enemy_attacks", "pedestrians", "dogs", "drivers", "navigation", "bodies", "vehicles", "attacks", "recovery",
          "crowd", "fleet");

CityFeatures features_named(const std::vector<std::string>& wanted) {
    constexpr auto known = names("pedestrians", "dogs", "traffic", "line_patrol", "route_patrol", "enemies");
    for (const std::string& name : wanted) {
        if (std::count(known.begin(), known.end(), name) == 0) throw BadInput(unknown_name("feature", name, known));
    }
    const auto has = [&](std::string_view name) { return std::count(wanted.begin(), wanted.end(), name) > 0; };
    return {.pedestrians = has("pedestrians") || has("dogs"),
            .dogs = has("dogs"),
            .traffic = has("traffic"),
            .line_patrol = has("line_patrol"),
            .route_patrol = has("route_patrol") || has("enemies"),
            .enemies = has("enemies")};
}

void add_reactions(Registry& registry, const std::vector<Access::GameDefinition::Reaction>& reactions) {
    std::vector<const Schema*> kinds;
    kinds.reserve(reactions.size());
    for (const auto& reaction : reactions) kinds.push_back(registry.find_act(reaction.act).or_throw());
    registry.system(borough::Stage::upkeep, "reactions", [kinds, reactions](SimWorld& inner) {
        World world = Access::world(inner);
        size_t next = 0;
        for (int depth = 0; depth < deepest_reaction; ++depth) {
            for (const size_t end = inner.acts().size(); next < end; ++next) {
                for (size_t i = 0; i < kinds.size(); ++i) {
                    if (kinds[i] == inner.acts()[next].type) reactions[i].react(world, Access::act(inner.acts()[next]));
                }
            }
        }
    });
}

}  // namespace

// The names of 0.1 are taken whichever features the game has, so that taking another never makes a name clash.
void check_state(const std::vector<TableInfo>& tables, const std::vector<const Schema*>& acts) {
    std::set<std::pair<NameKind, std::string_view>> declared;
    const auto declare = [&](NameKind kind, std::string_view what, const Schema& type) {
        check_new_name(what, type.name,
                       is_name_of_first_release(kind, type.name) || declared.contains({kind, type.name}));
        check_fields(type);
        declared.emplace(kind, type.name);
    };
    if (tables.size() > max_own_tables)
        throw BadInput("a game may have " + std::to_string(max_own_tables) + " components and tables at most");
    size_t activities = 0;
    for (const TableInfo& table : tables) {
        const bool is_component = table.storage != Storage::rows;
        const std::string_view name = table.schema->name;
        declare(NameKind::table, is_component ? "component" : "table", *table.schema);
        if (is_component && name.find('.') != std::string_view::npos)
            throw BadInput("the component " + in_quotes(name) + " cannot have a dot in its name");
        for (const FieldInfo& field : table.schema->fields) {
            if (field.spare == Spare::none) continue;
            activities += field.choices.size();
            if (!is_component || field.spare != Spare::activity || field.choices.empty() || field.size() != 1)
                throw BadInput("in_spare() is for a component's activity, an enumeration of one byte, not " +
                               in_quotes(field.name));
        }
    }
    if (activities > max_own_activities)
        throw BadInput("a game may have " + std::to_string(max_own_activities) + " activities at most");
    for (const Schema* act : acts) declare(NameKind::act, "act", *act);
}

void check_new_name(std::string_view what, std::string_view name, bool is_taken) {
    const std::string subject = "the " + std::string(what) + " " + in_quotes(name);
    if (name.empty() || name.size() > longest_name ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") != std::string_view::npos)
        throw BadInput(subject + " needs a name of 1 to 32 small letters, digits and underscores");
    if (name.starts_with(built_in_prefix)) throw BadInput(subject + " has a name that is kept for Borough's own use");
    if (is_taken) throw BadInput(subject + " has a name that is taken");
}

void check_fields(const Schema& type) {
    for (const FieldInfo& field : type.fields) {
        const std::string what = std::string(type.name) + " field";
        check_new_name(what, field.name, type.find(field.name) != &field);
        for (size_t i = 0; i < field.count; ++i) {
            const int64_t value = read_scalar(field.scalar, type.defaults.data() + field.offset, i);
            if (!field.required && (value < field.lowest || value > field.highest))
                throw BadInput("the " + what + " " + in_quotes(field.name) + " has a default outside its range");
        }
    }
}

void check_system_named(std::string_view name, const std::vector<std::string>& own) {
    std::vector<std::string_view> known(promised_systems.begin(), promised_systems.end());
    known.insert(known.end(), own.begin(), own.end());
    const auto has_full_name = [name](std::string_view system) { return full_name(NameKind::system, system) == name; };
    if (std::ranges::any_of(promised_systems, has_full_name)) return;
    if (std::count(known.begin(), known.end(), name) == 0) throw BadInput(unknown_name("system", name, known));
}

Registry Game::GameDefinition::registry(FunctionRef<void(Registry&)> more_built_ins) const {
    if (!is_stock) check_new_name("game", rules.name, rules.name == "borough");
    check_state(tables, acts);
    Registry registry = city_registry(features_named(features), [&](Registry& city) {
        for (const TableInfo& table : tables) city.add_table(table);
    });
    if (more_built_ins) registry.add_built_ins(more_built_ins);
    if (!is_stock) {
        registry.rules(rules.name, rules.version);
        register_serving(registry);
    }
    for (const Schema* act : acts) registry.add_act(*act);
    const auto is_grid = [](const SystemInfo& system) { return system.name == "neighbours"; };
    const std::vector<SystemInfo>& built_in = registry.systems();
    registry.extend_system(std::find_if(built_in.begin(), built_in.end(), is_grid) - built_in.begin(),
                           note_neighbours_made);
    for (const Step& step : steps) step(registry);
    add_reactions(registry, reactions);
    return registry;
}

}  // namespace borough::game
