#include "sim/world/inputs.hpp"

namespace borough {

const Value* Command::find(std::string_view key) const {
    for (const Argument& argument : arguments) {
        if (same_keyword(argument.key, key)) return &argument.value;
    }
    return nullptr;
}

void add_events(const Setup& setup, Tick tick, TickInputs& inputs) {
    auto event = std::partition_point(setup.events.begin(), setup.events.end(),
                                      [tick](const Event& e) { return e.tick < tick; });
    for (; event != setup.events.end() && event->tick == tick; ++event) inputs.commands.push_back(event->command);
}

}  // namespace borough
