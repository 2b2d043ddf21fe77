// The prefabs become those of the new content, followed by those that have gone but which entities were made from.

#include <map>

#include "sim/world/prefabs.hpp"
#include "sim/world/upgrade_steps.hpp"

namespace borough {
namespace {

struct WholePrefab {
    Prefab heading;
    std::vector<PrefabPart> parts;

    std::string name() const { return std::string(heading.name.view()); }

    bool is_like(const WholePrefab& other) const {
        const auto same = [](const PrefabPart& a, const PrefabPart& b) {
            return a.component == b.component && a.field_name == b.field_name && a.element == b.element &&
                   a.value == b.value;
        };
        return heading.kind == other.heading.kind && std::ranges::equal(parts, other.parts, same);
    }
};

std::vector<WholePrefab> whole_prefabs(const World& world) {
    std::vector<WholePrefab> all;
    for (uint32_t row = 0; row < world.table<Prefab>().size(); ++row) {
        WholePrefab& prefab = all.emplace_back(WholePrefab{world.table<Prefab>().get(row)});
        for (uint32_t i = 0; i < prefab.heading.parts.count; ++i)
            prefab.parts.push_back(world.table<PrefabPart>().get(prefab.heading.parts[i].value));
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
        prefabs.append(heading);
        for (const PrefabPart& part : prefab.parts) parts.append(part);
    }
}

}  // namespace

void take_prefabs(World& world, ContentArriving& content) {
    const std::vector<WholePrefab> old = whole_prefabs(world);
    std::vector<WholePrefab> next = whole_prefabs(content.fresh);
    std::map<std::string, uint32_t> unmatched;
    for (uint32_t row = 0; row < next.size(); ++row) unmatched.emplace(as_keyword(next[row].name()), row);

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
    if (content.is_new_version)
        content.report.add_names(Kind::loss, "prefabs that have gone, but are kept for their entities", kept);
    if (added.empty() && altered.empty() && dropped.empty()) return;
    store_prefabs(world, next);
    for (Index<Prefab>& prefab : made_from) {
        if (prefab) prefab = new_rows[prefab.value];
    }
}

}  // namespace borough
