#include "game-sdk/src/access.hpp"

#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/movement/effort.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/player_inputs.hpp"

namespace borough::game {
namespace {

struct NeighboursMade {
    std::optional<Tick> in_tick;
};

[[noreturn]] void refuse_type(const FieldInfo& field) {
    throw BadInput("the field " + in_quotes(field.name) + " is read as a type that it does not have");
}

}  // namespace

std::vector<borough::Argument> sim_arguments(const Arguments& arguments) {
    std::vector<borough::Argument> converted;
    for (const Argument& argument : arguments) converted.push_back({argument.key, argument.value});
    return converted;
}

Player public_player(const borough::Player& player) {
    return {player.id, player.entity, std::string(player.name.view()), std::string(player.account.view())};
}

void note_neighbours_made(SimWorld& world) { world.cache<NeighboursMade>().in_tick = world.tick(); }

void make_neighbours_if_stale(const SimWorld& world) {
    NeighboursMade& made = world.cache<NeighboursMade>();
    if (made.in_tick == world.tick()) return;
    made.in_tick = world.tick();
    world.cache<Neighbours>().rebuild(world);
    world.cache<Claims>().clear(world.slot_count());
}

void for_each_button(const SimWorld& world, FunctionRef<void(std::string_view, uint32_t)> visit) {
    for (const GameButton& button : world.registry().buttons()) visit(button.name, button.bit);
    const Columns<const Ability> abilities = world.table<Ability>();
    for (uint32_t row = 0; row < abilities.size(); ++row)
        visit(abilities[&Ability::name][row].view(), first_game_button << abilities[&Ability::button][row]);
    for (size_t bit = 0; bit < built_in_buttons.size(); ++bit) visit(built_in_buttons[bit], 1U << bit);
}

uint32_t button_named(const SimWorld& world, std::string_view name) {
    uint32_t found = 0;
    for_each_button(world, [&](std::string_view other, uint32_t bit) {
        if (found == 0 && same_keyword(other, name)) found = bit;
    });
    if (found != 0) return found;
    std::vector<std::string_view> known;
    for_each_button(world, [&](std::string_view other, uint32_t) { known.push_back(other); });
    throw BadInput(unknown_name("action", name, known));
}

// A whole number may be read as any integer that holds it, so that a built-in field is free to widen.
void hidden::copy_cell(Cell cell, const FieldInfo& wanted, void* out) {
    const FieldInfo& field = *cell.field;
    if (field.unit != wanted.unit || field.count != wanted.count) refuse_type(field);
    for (size_t i = 0; i < field.count; ++i) {
        const int64_t value = read_scalar(field.scalar, cell.bytes, i);
        const bool is_whole = field.unit == Unit::count || field.unit == Unit::choice;
        if (is_whole && (value < wanted.lowest || value > wanted.highest)) refuse_type(field);
        write_scalar(wanted.scalar, static_cast<uint8_t*>(out), i, value);
    }
}

std::string hidden::text_in(Cell cell) {
    const FieldInfo& field = *cell.field;
    if (field.unit == Unit::text) return {cell.bytes, std::find(cell.bytes, cell.bytes + field.count, 0)};
    if (field.unit != Unit::choice || field.count != 1) refuse_type(field);
    const auto choice = static_cast<size_t>(read_scalar(field.scalar, cell.bytes));
    return std::string(choice < field.choices.size() ? field.choices[choice] : "");
}

hidden::Cell Act::cell(std::string_view field) const {
    const FieldInfo* found = type_->find(field);
    if (found == nullptr || found->working)
        throw BadInput(unknown_name(std::string(type_->name) + " field", field, editable_fields(*type_)));
    return {found, details_.data() + found->offset};
}

Status Joining::bind(const Schema& type, void* out) const {
    if (data_ == nullptr) return {};
    for (const borough::Argument& argument : *static_cast<const std::vector<borough::Argument>*>(data_)) {
        const FieldInfo* field = type.find(argument.key);
        if (field == nullptr) continue;
        const Status set = assign(*field, argument.value, static_cast<uint8_t*>(out) + field->offset);
        if (!set) return Error{"the player's " + in_quotes(argument.key) + " " + set.error().message};
    }
    return {};
}

}  // namespace borough::game
