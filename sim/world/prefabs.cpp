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

// How a prefab was made from its base, so that it can be made again when the base is altered.
struct Derivation {
    Index<Prefab> base;
    std::vector<std::vector<Argument>> alterations;
    Name kind;  // empty if it is that of the base
};

// By prefab. They are only used in the course of one set-up, so they need not be state.
struct Derivations : std::vector<Derivation> {};

// As keywords. These too matter only in the course of a set-up.
struct ExpectedPrefabs : std::set<std::string> {};

struct Remade {
    Index<Prefab> index;
    Prefab prefab;
    Blueprint blueprint;
};

bool descends_from(const Derivations& derivations, Index<Prefab> prefab, Index<Prefab> ancestor) {
    while (prefab.value < derivations.size() && prefab != ancestor) prefab = derivations[prefab.value].base;
    return prefab && prefab == ancestor;
}

// Appends every descendant of the first, each after its base.
void remake_descendants(CommandCall& call, const Derivations& derivations, std::vector<Remade>& remade) {
    for (size_t base = 0; base < remade.size() && remade[base].index; ++base) {
        for (uint32_t row = 0; row < derivations.size(); ++row) {
            const Derivation& derivation = derivations[row];
            if (derivation.base != remade[base].index) continue;
            Remade child{{row}, call.world.table<Prefab>().get(row), remade[base].blueprint};
            child.prefab.kind = derivation.kind.empty() ? remade[base].prefab.kind : derivation.kind;
            CommandCall again{call.world, call.command};
            for (const std::vector<Argument>& alteration : derivation.alterations) {
                // Only the end result has to be whole.
                again.problems.clear();
                child.blueprint.alter(again, alteration, {});
            }
            for (const Problem& problem : again.problems)
                call.report("", Error{"in " + in_quotes(prefabs_of(call.world).name(row)) + ", which extends it, " +
                                          problem.message,
                                      problem.cause});
            remade.push_back(std::move(child));
        }
    }
}

void store_prefab(World& world, const Remade& made) {
    const std::vector<PrefabPart> parts = made.blueprint.parts();
    Prefab prefab = made.prefab;
    const Columns<PrefabPart> all_parts = world.table<PrefabPart>();
    prefab.parts = {all_parts.size(), static_cast<uint32_t>(parts.size())};
    for (const PrefabPart& part : parts) all_parts.append(part);
    if (made.index) {
        world.table<Prefab>().set(made.index.value, prefab);
    } else {
        world.table<Prefab>().append(prefab);
    }
}

}  // namespace

Result<Index<Prefab>> find_prefab(const World& world, std::string_view name) {
    const NamedRows<Prefab> prefabs = prefabs_of(world);
    const bool is_expected = world.cache<ExpectedPrefabs>().contains(as_keyword(name));
    const uint32_t row = is_expected ? prefabs.holding(name) : prefabs.find(name);
    if (row == no_row) return prefabs.unknown("prefab", name);
    return Index<Prefab>{row};
}

Result<Index<Prefab>> built_in_prefab(const World& world, std::string_view name) {
    const NamedRows<Prefab> prefabs = prefabs_of(world);
    const std::string full = full_name(NameKind::prefab, name);
    const uint32_t row = prefabs.holding(full);
    if (row == no_row) return prefabs.unknown("prefab", full);
    return Index<Prefab>{row};
}

void expect_prefabs(World& world, const std::vector<Command>& commands) {
    for (const Command& command : commands) {
        const Value* name = same_keyword(command.name, "prefab") ? command.find("name") : nullptr;
        if (name != nullptr && !name->texts.empty()) world.cache<ExpectedPrefabs>().insert(as_keyword(name->texts[0]));
    }
}

Prefab prefab_of(const World& world, Slot slot) {
    const Index<Prefab> prefab = world.table<SlotState>()[&SlotState::prefab][slot];
    return prefab.value < world.table<Prefab>().size() ? prefabs_of(world).get(prefab.value) : Prefab{};
}

void define_prefab(CommandCall& call) {
    World& world = call.world;
    PrefabHeading heading;
    std::vector<Argument> components;
    call.bind(schema_of<PrefabHeading>(), &heading, &components);

    const Index<Prefab> own{prefabs_of(world).holding(heading.name.view())};
    const Result<Index<Prefab>> base = heading.extends.empty() ? own : find_prefab(world, heading.extends.view());
    if (!base) return call.report("extends", base.error());
    const Index<Prefab> start = *base;
    Derivations& derivations = world.cache<Derivations>();
    derivations.resize(world.table<Prefab>().size());
    if (start != own && descends_from(derivations, start, own))
        return call.report("extends", in_quotes(heading.extends.view()) + " already extends this prefab");

    Derivation derivation = own && start == own ? derivations[own.value] : Derivation{start};
    derivation.alterations.push_back(components);
    Prefab prefab = start ? world.table<Prefab>().get(start.value) : Prefab{};
    prefab.name = own ? world.table<Prefab>()[&Prefab::name][own.value] : heading.name;
    if (!heading.kind.empty()) prefab.kind = derivation.kind = Name::of(as_keyword(heading.kind.view()));
    std::vector<Remade> remade{{own, prefab, Blueprint(world, start)}};
    remade[0].blueprint.alter(call, components, names("extends", "kind"));
    if (call.problems.empty()) remake_descendants(call, derivations, remade);

    size_t parts = world.table<PrefabPart>().size();
    for (const Remade& made : remade) parts += made.blueprint.parts().size();
    const bool is_one_too_many = !own && world.table<Prefab>().size() >= max_prefabs;
    if (is_one_too_many || parts > max_prefab_parts) {
        call.report("", "there are too many prefabs: the limit is " + std::to_string(max_prefabs) + ", with " +
                            std::to_string(max_prefab_parts) + " values in all");
    }
    if (!call.should_apply()) return;
    for (const Remade& made : remade) store_prefab(world, made);
    Derivation& kept = own ? derivations[own.value] : derivations.emplace_back();
    kept = std::move(derivation);
}

}  // namespace borough
