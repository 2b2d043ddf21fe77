#pragma once

// What a game lets clients know beyond the usual: teams, exposed fields, and entities that are seen from afar.
// The rules themselves never read these.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

using TeamName = Text<32>;

struct Team {
    TeamName name;

    static constexpr std::string_view label = "team";
    static constexpr auto fields() { return field_list(field("name", &Team::name)); }
};

// Empty for an entity that is on none.
inline TeamName team_of(const World& world, EntityId entity) {
    return world.has<Team>(entity) ? world.get<Team>(entity).name : TeamName{};
}

constexpr auto choices(Audience) { return names("server", "owner", "everyone", "team"); }

// From the narrowest, so that each takes in those before it.
constexpr int width_of(Audience audience) { return std::array{0, 1, 3, 2}[static_cast<size_t>(audience)]; }

// A field whose audience is not the one that its component declares.
struct Exposure {
    Text<32> component;  // as checkpoints name it
    Text<32> field_name;
    Audience audience = Audience::everyone;

    static constexpr std::string_view label = "exposures";
    static constexpr auto fields() {
        return field_list(field("component", &Exposure::component), field("field", &Exposure::field_name),
                          field("audience", &Exposure::audience));
    }
};

bool is_in_every_record(const TableInfo& component, const FieldInfo& field);
// Who is sent it as a field, beside the record.
Audience audience_of(const World& world, const TableInfo& component, const FieldInfo& field);

inline constexpr uint32_t max_reveals = 1024;

// With neither a viewer nor a team, it is to every client.
struct Reveal {
    EntityId entity;
    EntityId to;
    TeamName team;

    friend bool operator==(const Reveal&, const Reveal&) = default;

    static constexpr std::string_view label = "reveal";
    static constexpr auto fields() {
        return field_list(field("entity", &Reveal::entity).required(), field("to", &Reveal::to),
                          field("team", &Reveal::team));
    }
};

// The commands `team`, `expose`, `reveal` and `conceal`.
void register_audiences(Registry& registry);

}  // namespace borough
