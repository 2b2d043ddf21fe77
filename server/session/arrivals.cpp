#include "server/session/arrivals.hpp"

#include "sim/mechanics/players.hpp"

namespace borough {

void Arrivals::add_join(Command join, std::vector<Argument> data) {
    for (Argument& datum : data) join.arguments.push_back({"data." + datum.key, std::move(datum.value)});
    joins.push_back(std::move(join));
}

void Arrivals::move_into(TickInputs& inputs, const Setup& setup, Tick tick) {
    inputs.commands.clear();
    add_events(setup, tick, inputs);
    std::ranges::move(commands, std::back_inserter(inputs.commands));
    for (const uint32_t player : leavers) inputs.commands.push_back(leave_command(player));
    std::ranges::move(joins, std::back_inserter(inputs.commands));
    inputs.players.swap(players);
    commands.clear();
    leavers.clear();
    joins.clear();
    players.clear();
}

}  // namespace borough
