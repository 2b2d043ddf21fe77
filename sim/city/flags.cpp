#include "sim/city/flags.hpp"

namespace borough {
namespace {

struct SetFlag {
    Name name;
    bool value = true;

    static constexpr std::string_view label = "flag";
    static constexpr auto fields() {
        return field_list(field("name", &SetFlag::name).required(), field("value", &SetFlag::value));
    }
};

Status set_flag(World& world, const SetFlag& command) {
    const Result<Index<Flag>> flag = flag_named(world, command.name);
    if (!flag) return flag.error();
    world.table<Flag>()[&Flag::value][flag->value] = command.value;
    return {};
}

}  // namespace

Result<Index<Flag>> flag_named(World& world, const Name& name) {
    const Columns<Flag> flags = world.table<Flag>();
    const uint32_t row = std::min(flags.find_row(name.view()), flags.size());
    if (row >= max_flags) return Error{"the world has " + std::to_string(max_flags) + " flags, which is its limit"};
    if (row == flags.size()) flags.append({name});
    return Index<Flag>{row};
}

bool is_set(const World& world, Index<Flag> flag) {
    return flag.value < world.table<Flag>().size() && world.table<Flag>()[&Flag::value][flag.value];
}

void register_flags(Registry& registry) {
    registry.table<Flag>(max_flags);
    registry.command<SetFlag>(set_flag);
}

}  // namespace borough
