#include "sim/world/serving.hpp"

#include "sim/state/digest.hpp"

namespace borough {
namespace {

struct ServingTerm {
    Text<16> term;

    static constexpr std::string_view label = "serving";
    static constexpr auto fields() { return field_list(field("term", &ServingTerm::term).working()); }
};

struct BeginServing {
    Text<16> term;

    static constexpr std::string_view label = "serving";
    static constexpr auto fields() { return field_list(field("term", &BeginServing::term).required()); }
};

Status begin_serving(World& world, const BeginServing& command) {
    world.table<ServingTerm>().set(0, {command.term});
    return {};
}

}  // namespace

void register_serving(Registry& registry) {
    registry.add_built_ins([](Registry& built_in) {
        built_in.single<ServingTerm>();
        built_in.command<BeginServing>(begin_serving, CommandUse::host);
    });
}

Command serving_command(uint64_t term) { return {std::string(BeginServing::label), {{"term", hash_text(term)}}}; }

std::string act_id(const World& world, size_t index) {
    if (world.find_table(schema_of<ServingTerm>()) == nullptr) return {};
    const Text<16> term = world.single<ServingTerm>().term;
    if (term.empty()) return {};
    return std::string(term.view()) + '-' + std::to_string(world.tick()) + '-' + std::to_string(index);
}

}  // namespace borough
