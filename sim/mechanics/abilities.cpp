#include "sim/mechanics/abilities.hpp"

#include "sim/mechanics/player_inputs.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {
namespace {

template <bool Grants>
struct Granting {
    EntityId entity;
    Text<32> ability;

    static constexpr std::string_view label = Grants ? "grant" : "revoke";
    static constexpr auto fields() {
        return field_list(field("entity", &Granting::entity).required(),
                          field("ability", &Granting::ability).required());
    }
};

AbilityState ability_state_of(const World& world, EntityId entity) {
    return world.has<AbilityState>(entity) ? world.get<AbilityState>(entity) : AbilityState{};
}

void store_effort(World& world, EntityId entity, const Effort& effort) {
    if (const uint32_t row = world.row_of<Stamina>(entity); row != no_row) {
        world.table<Stamina>()[&Stamina::points][row] = effort.stamina;
        world.table<Stamina>()[&Stamina::winded][row] = effort.is_winded;
    }
    const AbilityState state = ability_state_of(world, entity);
    if (state.waits == effort.waits && state.boost_left == effort.boost_left && state.boost == effort.boost) return;
    world.put(entity, AbilityState{state.granted, state.revoked, effort.waits, effort.boost, effort.boost_left});
}

void try_ability(World& world, EntityId entity, const Ability& ability, const Footwork& footwork, Effort& effort) {
    Motion motion = motion_of(world.table<Body>(), entity.slot);
    if (!is_ready(ability, effort, endurance_of(world, entity), motion)) return;
    UsingAbility use{entity, ability.name.view()};
    world.registry().consult(world, use);
    if (!use.verdict) return world.refuse(entity, motion.position, use.verdict.error().message);
    use_ability(ability, footwork, effort, motion);
    set_motion(world.table<Body>(), entity.slot, motion);
    world.emit(Act::of(AbilityUsed{ability.name}, entity, motion.position));
}

// The size of the table if there is none.
uint32_t ability_row(Columns<const Ability> abilities, std::string_view name) {
    uint32_t row = 0;
    while (row < abilities.size() && !same_keyword(abilities[&Ability::name][row].view(), name)) ++row;
    return row;
}

// One with the name of an earlier ability alters it.
void define_ability(CommandCall& call) {
    const Columns<Ability> abilities = call.world.table<Ability>();
    Ability ability;
    if (!call.bind(schema_of<Ability>(), &ability)) return;
    const uint32_t own_row = ability_row(abilities, ability.name.view());
    if (own_row < abilities.size()) {
        ability = abilities.get(own_row);
        call.bind(schema_of<Ability>(), &ability);
    } else if (call.command.find("button") == nullptr) {
        return call.report("", missing_key("ability", "button"));
    }
    for (uint32_t row = 0; row < abilities.size(); ++row) {
        const Ability other = abilities.get(row);
        if (row != own_row && other.button == ability.button)
            return call.report("button", "the ability " + in_quotes(other.name.view()) + " has that button already");
    }
    for (const GameButton& action : call.world.registry().buttons()) {
        if (action.bit == first_game_button << ability.button)
            return call.report("button", "the action " + in_quotes(action.name) + " has that button already");
    }
    const auto is_its_name = [&](std::string_view button) { return same_keyword(button, ability.name.view()); };
    if (std::ranges::any_of(built_in_buttons, is_its_name))
        return call.report("name", in_quotes(ability.name.view()) + " is the name of a built-in button");
    if (own_row == abilities.size()) abilities.append(ability);
    abilities.set(own_row, ability);
}

Result<Ability> find_ability(const World& world, std::string_view name) {
    const Columns<const Ability> abilities = world.table<Ability>();
    if (const uint32_t row = ability_row(abilities, name); row < abilities.size()) return abilities.get(row);
    std::vector<std::string_view> known;
    for (uint32_t row = 0; row < abilities.size(); ++row) known.push_back(abilities[&Ability::name][row].view());
    return unknown_name_error("ability", name, known);
}

// What an entity has of an ability is kept by button, and must follow the name.
void take_abilities(World& world, ContentArriving& content) {
    const Columns<const Ability> abilities = world.table<Ability>();
    const Columns<AbilityState> states = world.table<AbilityState>();
    for (uint32_t row = 0; row < states.size(); ++row) {
        const AbilityState old = states.get(row);
        AbilityState state{.boost = old.boost, .boost_left = old.boost_left};
        for (uint32_t ability = 0; ability < abilities.size(); ++ability) {
            const uint8_t from = abilities[&Ability::button][ability];
            const Result<Ability> next = find_ability(content.fresh, abilities[&Ability::name][ability].view());
            if (!next) continue;
            state.granted |= static_cast<uint16_t>((old.granted >> from & 1) << next->button);
            state.revoked |= static_cast<uint16_t>((old.revoked >> from & 1) << next->button);
            state.waits[next->button] = old.waits[from];
        }
        states.set(row, state);
    }
    take_table(world, content, schema_of<Ability>(), "the abilities");
}

template <bool Grants>
void change_grant(CommandCall& call) {
    World& world = call.world;
    Granting<Grants> command;
    if (!call.bind(schema_of<Granting<Grants>>(), &command)) return;
    const Result<Ability> ability = find_ability(world, command.ability.view());
    if (!ability) return call.report("ability", ability.error());
    if (!call.should_apply()) return;
    if (!world.has<Character>(command.entity)) return call.report("entity", "only a character has abilities");
    AbilityState state = ability_state_of(world, command.entity);
    const uint32_t bit = 1U << ability->button;
    state.granted = static_cast<uint16_t>(Grants ? state.granted | bit : state.granted & ~bit);
    state.revoked = static_cast<uint16_t>(Grants ? state.revoked & ~bit : state.revoked | bit);
    world.put(command.entity, state);
}

Status fill_stamina(Spawning& spawning) {
    Stamina stamina = spawning.world.get<Stamina>(spawning.entity);
    stamina.points = min(stamina.points, stamina.most);
    spawning.world.put(spawning.entity, stamina);
    return {};
}

}  // namespace

Paces paces_of(const World& world, EntityId entity) {
    if (!world.has<OwnPaces>(entity)) return world.single<PersonTuning>().paces();
    const OwnPaces own = world.get<OwnPaces>(entity);
    return {own.walk, own.run, own.sprint};
}

std::optional<Endurance> endurance_of(const World& world, EntityId entity) {
    if (!world.has<Stamina>(entity)) return std::nullopt;
    const Stamina stamina = world.get<Stamina>(entity);
    return Endurance{stamina.most, stamina.sprint_cost, stamina.recovery, stamina.second_wind};
}

Effort effort_of(const World& world, EntityId entity) {
    const AbilityState state = ability_state_of(world, entity);
    const Stamina stamina = world.has<Stamina>(entity) ? world.get<Stamina>(entity) : Stamina{.points = 0_x};
    return {stamina.points, stamina.winded, state.waits, state.boost, state.boost_left};
}

void for_each_ability(const World& world, EntityId entity, FunctionRef<void(const Ability&)> visit) {
    const Columns<const Ability> abilities = world.table<Ability>();
    if (abilities.size() == 0) return;
    const AbilityState state = ability_state_of(world, entity);
    for (uint32_t row = 0; row < abilities.size(); ++row) {
        const Ability ability = abilities.get(row);
        const uint32_t bit = 1U << ability.button;
        if (ability.granted ? (state.revoked & bit) == 0 : (state.granted & bit) != 0) visit(ability);
    }
}

Result<std::optional<Seconds>> wait_for_ability(const World& world, EntityId entity, std::string_view name) {
    const Result<Ability> wanted = find_ability(world, name);
    if (!wanted) return wanted.error();
    std::optional<Seconds> wait;
    for_each_ability(world, entity, [&](const Ability& ability) {
        if (ability == *wanted) wait = ability_state_of(world, entity).waits[ability.button];
    });
    return wait;
}

Intent exert(World& world, EntityId entity, const Footwork& footwork, uint32_t pressed) {
    Effort effort = effort_of(world, entity);
    for_each_ability(world, entity, [&](const Ability& ability) {
        if ((pressed & first_game_button << ability.button) != 0) try_ability(world, entity, ability, footwork, effort);
    });
    const Intent intent = exert(effort, endurance_of(world, entity), footwork, paces_of(world, entity), world.dt());
    store_effort(world, entity, effort);
    return intent;
}

void rest(World& world, EntityId entity) { exert(world, entity, {}, 0); }

void register_abilities(Registry& registry) {
    registry.table<Ability>(max_abilities);
    registry.component<OwnPaces, Character>();
    registry.component<Stamina, Character>();
    registry.component<AbilityState, Character>();
    registry.act<AbilityUsed>();
    registry.on_spawn<Stamina>(fill_stamina);
    registry.command("ability", CommandUse::set_up, define_ability);
    registry.command("grant", CommandUse::any, change_grant<true>);
    registry.command("revoke", CommandUse::any, change_grant<false>);
    registry.on<ContentArriving>(take_abilities);
}

}  // namespace borough
