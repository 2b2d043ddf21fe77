#pragma once

#include "protocol/messages/buttons.hpp"
#include "protocol/messages/datagrams.hpp"
#include "sim/world/inputs.hpp"

namespace borough {

// One player's inputs, each waiting for the tick whose number it has. At most one applies in a tick, so sending more
// or sooner gains nothing.
class InputQueue {
public:
    // From a client that has not been granted a pitch, those bytes may be anything.
    void accept_pitch() { takes_pitch_ = true; }

    // `tick` is the last one that was made. Any values are safe to pass.
    void add(const InputsDatagram& datagram, Tick tick);

    // The input for this tick, or else the newest that came too late for its own. Presses in those that were passed
    // over are kept, and a button that acts once is down in one input for each press.
    std::optional<PlayerInput> take(uint32_t player, Tick tick);

    uint32_t newest() const { return newest_; }

private:
    struct Numbered {
        uint32_t number = 0;
        InputFrame frame;
    };

    void note_buttons(ButtonChange change, Tick tick);
    void pass_due_buttons(Tick tick);

    std::array<Numbered, max_input_lead> early_{};
    Numbered late_;
    std::vector<ButtonChange> changes_;  // that are not yet due, oldest first
    ButtonQueue buttons_;
    uint32_t applied_ = 0;
    uint32_t newest_ = 0;
    bool takes_pitch_ = false;
};

}  // namespace borough
