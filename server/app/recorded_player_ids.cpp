#include "server/app/recorded_player_ids.hpp"

#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

bool lacks_last_player_id(const Rules& rules) { return rules.name == "borough" && rules.version < 3; }

uint32_t highest_player_in(const TickInputs& inputs) {
    uint32_t highest = 0;
    for (const Command& command : inputs.commands) {
        const Value* player = command.name == "join" || command.name == "leave" ? command.find("player") : nullptr;
        if (player == nullptr || player->numbers.empty()) continue;
        highest = std::max(highest, static_cast<uint32_t>(player->numbers[0] / millionths));
    }
    return highest;
}

}  // namespace

void retire_recorded_player_ids(Recording& recording, World& world) {
    if (std::ranges::none_of(recording.header().origin.rules, lacks_last_player_id)) return;
    for (uint64_t tick = uint64_t{recording.first_tick()} + 1; tick <= recording.last_tick();) {
        const Replayed<std::span<const TickRecord>> block = recording.ticks_from(static_cast<Tick>(tick));
        if (!block) return;
        for (const TickRecord& record : *block) retire_player_ids(world, highest_player_in(record.inputs));
        tick += block->size();
    }
}

}  // namespace borough
