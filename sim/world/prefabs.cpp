#include "sim/world/prefabs.hpp"

#include "sim/world/blueprint.hpp"

namespace borough {
namespace {

struct PrefabHeading {
    Name name;
    Name extends;
    Name kind;

    static constexpr std::string_view label = "prefab";
    static constexpr auto fields() {
        using T = PrefabHeading;
        return field_list(field("name", &T::name).required(), field("extends", &T::extends), field("kind", &T::kind));
    }
};

void store_prefab(World& world, Prefab prefab, const std::vector<PrefabPart>& parts) {
    const Columns<PrefabPart> all_parts = world.table<PrefabPart>();
    prefab.parts = {all_parts.size(), static_cast<uint32_t>(parts.size())};
    for (const PrefabPart& part : parts) all_parts.append(part);
    if (const Result<Index<Prefab>> earlier = find_prefab(world, prefab.name.view())) {
        prefab.name = world.table<Prefab>()[&Prefab::name][earlier->value];
        world.table<Prefab>().set(earlier->value, prefab);
    } else {
        world.table<Prefab>().append(prefab);
    }
}

}  // namespace

Result<Index<Prefab>> find_prefab(const World& world, std::string_view name) {
    const Columns<const Prefab> prefabs = world.table<Prefab>();
    const Name* all = prefabs[&Prefab::name];
    for (uint32_t row = 0; row < prefabs.size(); ++row) {
        if (same_keyword(all[row].view(), name)) return Index<Prefab>{row};
    }
    std::vector<std::string_view> known;
    for (uint32_t row = 0; row < prefabs.size(); ++row) known.push_back(all[row].view());
    return Error{unknown_name("prefab", name, known)};
}

Prefab prefab_of(const World& world, Slot slot) {
    const Index<Prefab> prefab = world.table<SlotState>()[&SlotState::prefab][slot];
    return prefab.value < world.table<Prefab>().size() ? world.table<Prefab>().get(prefab.value) : Prefab{};
}

void define_prefab(CommandCall& call) {
    World& world = call.world;
    PrefabHeading heading;
    std::vector<Argument> components;
    call.bind(schema_of<PrefabHeading>(), &heading, &components);

    const Result<Index<Prefab>> base =
        find_prefab(world, (heading.extends.empty() ? heading.name : heading.extends).view());
    if (!base && !heading.extends.empty()) return call.report("extends", base.error().message);
    Blueprint blueprint(world, base ? *base : Index<Prefab>{});
    blueprint.alter(call, components, names("extends", "kind"));

    const std::vector<PrefabPart> parts = blueprint.parts();
    if (world.table<Prefab>().size() >= max_prefabs ||
        world.table<PrefabPart>().size() + parts.size() > max_prefab_parts) {
        call.report("", "there are too many prefabs: the limit is " + std::to_string(max_prefabs) + ", with " +
                            std::to_string(max_prefab_parts) + " values in all");
    }
    if (!call.should_apply()) return;
    Prefab prefab = base ? world.table<Prefab>().get(base->value) : Prefab{};
    prefab.name = heading.name;
    if (!heading.kind.empty()) prefab.kind = Name::of(as_keyword(heading.kind.view()));
    store_prefab(world, prefab, parts);
}

}  // namespace borough
