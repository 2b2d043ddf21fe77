// The prefabs become those of the new content, followed by those that have gone but which entities were made from.

#include <map>

#include "sim/world/prefabs.hpp"
#include "sim/world/upgrade_steps.hpp"

namespace borough {
namespace {

// By component, field and first element. An id takes two elements.
using PrefabReferences = std::map<std::tuple<std::string, std::string, uint16_t>, EntityId>;

struct WholePrefab {
    Prefab heading;
    std::vector<PrefabPart> parts;  // but for the references
    PrefabReferences references;

    std::string name() const { return std::string(heading.name.view()); }

    bool is_like(const WholePrefab& other) const {
        const auto same = [](const PrefabPart& a, const PrefabPart& b) {
            return a.component == b.component && a.field_name == b.field_name && a.element == b.element &&
                   a.value == b.value;
        };
        return heading.kind == other.heading.kind && std::ranges::equal(parts, other.parts, same) &&
               references == other.references;
    }

    void add(const Registry& registry, const PrefabPart& part) {
        const TableInfo* component = registry.find_component(part.component.view());
        const FieldInfo* field = component != nullptr ? component->schema->find(part.field_name.view()) : nullptr;
        if (field == nullptr || field->unit != Unit::entity) return parts.push_back(part);
        const uint16_t half = part.element % 2;
        const PrefabReferences::key_type place(part.component.view(), part.field_name.view(), part.element - half);
        (half == 0 ? references[place].slot : references[place].generation) = static_cast<uint32_t>(part.value);
    }
};

// The fresh world has its own ids, so these go by name. False if the world lacks one of them.
bool refer_to_namesakes(PrefabReferences& references, const World& fresh, const World& world) {
    bool has_all = true;
    for (auto& [place, entity] : references) {
        if (!fresh.has<Named>(entity)) continue;
        const Result<EntityId> namesake = world.find(fresh.get<Named>(entity).name.view());
        entity = namesake ? *namesake : EntityId{};
        has_all = has_all && namesake;
    }
    std::erase_if(references, [](const auto& each) { return !each.second; });
    return has_all;
}

std::vector<WholePrefab> whole_prefabs(const World& world) {
    std::vector<WholePrefab> all;
    for (uint32_t row = 0; row < world.table<Prefab>().size(); ++row) {
        WholePrefab& prefab = all.emplace_back(WholePrefab{world.table<Prefab>().get(row)});
        for (uint32_t i = 0; i < prefab.heading.parts.count; ++i)
            prefab.add(world.registry(), world.table<PrefabPart>().get(prefab.heading.parts[i].value));
    }
    return all;
}

void store_prefabs(World& world, const std::vector<WholePrefab>& all) {
    const Columns<Prefab> prefabs = world.table<Prefab>();
    const Columns<PrefabPart> parts = world.table<PrefabPart>();
    prefabs.untyped().resize(0);
    parts.untyped().resize(0);
    for (const WholePrefab& prefab : all) {
        Prefab heading = prefab.heading;
        heading.parts.first = parts.size();
        for (const PrefabPart& part : prefab.parts) parts.append(part);
        for (const auto& [place, entity] : prefab.references) {
            const auto& [component, field, element] = place;
            const PrefabPart slot{Text<32>::of(component), Text<32>::of(field), element, entity.slot};
            parts.append(slot);
            parts.append({slot.component, slot.field_name, static_cast<uint16_t>(element + 1), entity.generation});
        }
        heading.parts.count = parts.size() - heading.parts.first;
        prefabs.append(heading);
    }
}

}  // namespace

void take_prefabs(World& world, ContentArriving& content) {
    const std::vector<WholePrefab> old = whole_prefabs(world);
    std::vector<WholePrefab> next = whole_prefabs(content.fresh);
    std::map<std::string, uint32_t> unmatched;
    std::vector<std::string> orphaned;
    for (uint32_t row = 0; row < next.size(); ++row) {
        unmatched.emplace(as_keyword(next[row].name()), row);
        if (!refer_to_namesakes(next[row].references, content.fresh, world)) orphaned.push_back(next[row].name());
    }

    const std::span made_from(world.table<SlotState>()[&SlotState::prefab], world.slot_count());
    std::vector<bool> is_used(old.size());
    for (const Index<Prefab> prefab : made_from) {
        if (prefab) is_used[prefab.value] = true;
    }

    std::vector<Index<Prefab>> new_rows(old.size());
    std::vector<std::string> added;
    std::vector<std::string> altered;
    std::vector<std::string> kept;
    std::vector<std::string> dropped;
    for (size_t row = 0; row < old.size(); ++row) {
        if (const auto match = unmatched.extract(as_keyword(old[row].name()))) {
            new_rows[row] = {match.mapped()};
            // Only a scenario can name entities. One that has come or gone in play is no cause for an upgrade.
            if (!content.is_new_version) next[match.mapped()].references = old[row].references;
            if (!old[row].is_like(next[match.mapped()])) altered.push_back(old[row].name());
        } else if (is_used[row] || !content.is_new_version) {
            new_rows[row] = Index<Prefab>::at(next.size());
            next.push_back(old[row]);
            kept.push_back(old[row].name());
        } else {
            dropped.push_back(old[row].name());
        }
    }
    added.reserve(unmatched.size());
    for (const auto& [keyword, row] : unmatched) added.push_back(next[row].name());

    using Kind = UpgradeReport::Kind;
    content.report.add_names(Kind::change, "new prefabs", added);
    content.report.add_names(Kind::change, "changed prefabs", altered);
    content.report.add_names(Kind::change, "dropped prefabs", dropped);
    if (content.is_new_version) {
        content.report.add_names(Kind::loss, "prefabs that have gone, but are kept for their entities", kept);
        content.report.add_names(Kind::loss, "prefabs that name an entity which the world lacks", orphaned);
    }
    if (added.empty() && altered.empty() && dropped.empty()) return;
    store_prefabs(world, next);
    for (Index<Prefab>& prefab : made_from) {
        if (prefab) prefab = new_rows[prefab.value];
    }
}

}  // namespace borough
