#include "sim/mechanics/audiences.hpp"

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {
namespace {

constexpr uint32_t max_exposures = 256;

struct JoinTeam {
    EntityId entity;
    TeamName name;

    static constexpr std::string_view label = "team";
    static constexpr auto fields() {
        return field_list(field("entity", &JoinTeam::entity).required(), field("name", &JoinTeam::name).required());
    }
};

struct Expose {
    Text<80> path;
    Audience to = Audience::everyone;

    static constexpr std::string_view label = "expose";
    static constexpr auto fields() {
        return field_list(field("field", &Expose::path).required(), field("to", &Expose::to));
    }
};

struct Conceal {
    EntityId entity;
    EntityId from;
    TeamName team;

    static constexpr std::string_view label = "conceal";
    static constexpr auto fields() {
        return field_list(field("entity", &Conceal::entity).required(), field("from", &Conceal::from),
                          field("team", &Conceal::team));
    }
};

Status join_team(World& world, const JoinTeam& command) {
    if (command.name.empty()) {
        world.table<Team>().untyped().detach(command.entity.slot);
    } else {
        world.put(command.entity, Team{command.name});
    }
    return {};
}

// The size of the table if there is none.
uint32_t exposure_row(Columns<const Exposure> exposures, const TableInfo& component, const FieldInfo& field) {
    const auto is_it = [&](const Exposure& exposure) {
        return exposure.component.view() == component.stored_name && exposure.field_name.view() == field.name;
    };
    uint32_t row = 0;
    while (row < exposures.size() && !is_it(exposures.get(row))) ++row;
    return row;
}

Status expose_field(World& world, const Expose& command) {
    const Result<FieldPath> path = find_public(world.registry(), command.path.view());
    if (!path) return path.error();
    if (is_in_every_record(*path->component, *path->field))
        return Error{in_quotes(command.path.view()) + " is in every snapshot already"};
    const Columns<Exposure> exposures = world.table<Exposure>();
    const uint32_t row = exposure_row(exposures, *path->component, *path->field);
    if (row == max_exposures) return Error{std::to_string(max_exposures) + " fields are exposed, which is the limit"};
    if (row == exposures.size()) exposures.append({});
    exposures.set(row, {Text<32>::of(path->component->stored_name), Text<32>::of(path->field->name), command.to});
    return {};
}

void erase_reveals(World& world, FunctionRef<bool(const Reveal&)> should_go) {
    const Columns<Reveal> reveals = world.table<Reveal>();
    uint32_t kept = 0;
    for (uint32_t row = 0; row < reveals.size(); ++row) {
        if (const Reveal reveal = reveals.get(row); !should_go(reveal)) reveals.set(kept++, reveal);
    }
    reveals.untyped().resize(kept);
}

Status reveal_entity(World& world, const Reveal& command) {
    if (!world.has<Body>(command.entity)) return Error{"the entity has no body"};
    if (command.to && !command.team.empty()) return Error{R"(give only one of "to" and "team")"};
    erase_reveals(world, [&](const Reveal& other) {
        return other == command || !world.alive(other.entity) || (other.to && !world.alive(other.to));
    });
    const Columns<Reveal> reveals = world.table<Reveal>();
    if (reveals.size() == max_reveals) return Error{std::to_string(max_reveals) + " reveals stand, which is the limit"};
    reveals.append(command);
    return {};
}

// With neither a viewer nor a team, it ends all of the entity's reveals.
Status conceal_entity(World& world, const Conceal& command) {
    if (command.from && !command.team.empty()) return Error{R"(give only one of "from" and "team")"};
    const bool is_from_all = !command.from && command.team.empty();
    erase_reveals(world, [&](const Reveal& other) {
        return is_from_all ? other.entity == command.entity
                           : other == Reveal{command.entity, command.from, command.team};
    });
    return {};
}

}  // namespace

bool is_in_every_record(const TableInfo& component, const FieldInfo& field) {
    if (component.declared == &schema_of<AppearanceSeed>()) return true;
    const bool is_of_body = component.declared == &schema_of<Body>();
    const bool is_size = field.name == "shape" || field.name == "radius" || field.name == "half_length";
    return field.spare != Spare::none || (is_of_body && (is_size || field.audience == Audience::everyone));
}

Audience audience_of(const World& world, const TableInfo& component, const FieldInfo& field) {
    const Columns<const Exposure> exposures = world.table<Exposure>();
    if (const uint32_t row = exposure_row(exposures, component, field); row < exposures.size())
        return exposures[&Exposure::audience][row];
    // Prediction carries what the owner needs of these two.
    const bool is_predicted = component.declared == &schema_of<Body>() || component.declared == &schema_of<Character>();
    return is_predicted || is_in_every_record(component, field) ? Audience::server : field.audience;
}

void register_audiences(Registry& registry) {
    registry.component<Team>();
    registry.table<Exposure>(max_exposures);
    registry.table<Reveal>(max_reveals);
    registry.command<JoinTeam>(join_team);
    registry.command<Expose>(expose_field, CommandUse::set_up);
    registry.command<Reveal>(reveal_entity);
    registry.command<Conceal>(conceal_entity);
    registry.on<ContentArriving>([](World& world, ContentArriving& content) {
        take_table(world, content, schema_of<Exposure>(), "the exposed fields");
    });
}

}  // namespace borough
