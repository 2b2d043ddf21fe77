#include "tools/replay/perturb.hpp"

#include "protocol/io/text.hpp"
#include "sim/world/suggestions.hpp"

namespace borough {
namespace {

struct Flip {
    Tick tick = 0;
    std::string entity;
    size_t table = 0;
    const FieldInfo* field = nullptr;

    Status apply(World& world) const {
        const Result<EntityId> found = world.find(entity);
        if (!found) return with_suggestion(world, found.error());
        Table& rows = world.tables()[table];
        const uint32_t row = rows.row_of(found->slot);
        if (row == no_row)
            return Error{"entity " + in_quotes(entity) + ", which lacks " + in_quotes(rows.schema().name)};
        *rows.cell(*field, row) ^= 1U;
        return {};
    }
};

// The place of the item whose name is that keyword.
template <class Items, class NameOf>
Result<size_t> place_by_name(std::string_view what, std::string_view typed, const Items& items, NameOf name_of_item) {
    std::vector<std::string_view> known;
    for (size_t i = 0; i < items.size(); ++i) {
        const std::string_view name = name_of_item(items[i]);
        if (name.empty()) continue;
        if (same_keyword(name, typed)) return i;
        known.push_back(name);
    }
    return Error{"has the " + unknown_name(what, typed, known)};
}

}  // namespace

Status check_perturbation(std::string_view what) {
    const std::vector<std::string_view> parts = split_at(what, ':');
    if (parts.size() < 3 || parts.size() > 4 || parts[1].empty() || parts[2].find('.') == std::string_view::npos)
        return Error{"must be TICK:ENTITY:COMPONENT.FIELD[:SYSTEM], not " + in_quotes(what)};
    if (to_number<Tick>(parts[0]).value_or(0) == 0)
        return Error{"must start with a tick from 1 up, not " + in_quotes(parts[0])};
    return {};
}

Status perturb(Registry& registry, std::string_view what, std::function<void(const std::string&)> on_miss) {
    const std::vector<std::string_view> parts = split_at(what, ':');
    if (Status sound = check_perturbation(what); !sound) return sound;
    Flip flip{to_number<Tick>(parts[0]).value_or(0), std::string(parts[1])};

    const size_t dot = parts[2].rfind('.');
    const std::string_view component = registry.shown_name(NameKind::table, parts[2].substr(0, dot));
    const auto table = place_by_name("component", component, registry.tables(), [](const TableInfo& t) {
        return t.storage != Storage::rows ? t.schema->name : std::string_view();
    });
    if (!table) return table.error();
    const std::vector<FieldInfo>& fields = registry.tables()[*table].schema->fields;
    const auto field = place_by_name("field", parts[2].substr(dot + 1), fields, [](auto& f) { return f.name; });
    if (!field) return field.error();
    flip.table = *table;
    flip.field = &fields[*field];

    const std::vector<SystemInfo>& systems = registry.systems();
    const std::string_view after = parts.size() == 4 ? parts[3] : std::string_view(systems.back().name);
    const auto system = place_by_name("system", registry.shown_name(NameKind::system, after), systems,
                                      [](const SystemInfo& s) { return std::string_view(s.name); });
    if (!system) return system.error();
    registry.extend_system(*system, [flip, on_miss = std::move(on_miss)](World& world) {
        if (world.tick() != flip.tick) return;
        const Status done = flip.apply(world);
        if (!done && on_miss) on_miss("at tick " + std::to_string(flip.tick) + " has the " + done.error().message);
    });
    return {};
}

}  // namespace borough
