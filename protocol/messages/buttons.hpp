#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace borough {

// Passes buttons on at one change a step each, so that no press or release is lost when several come between steps.
class ButtonQueue {
public:
    // A button with this many changes waiting loses its next press, so that it cannot fall far behind.
    static constexpr uint8_t most_waiting = 16;

    void set(uint32_t down) {
        for (uint32_t changed = down ^ newest_; changed != 0; changed &= changed - 1) {
            const int bit = std::countr_zero(changed);
            waiting_[bit] = static_cast<uint8_t>(waiting_[bit] < most_waiting ? waiting_[bit] + 1 : waiting_[bit] - 1);
            behind_ |= 1U << bit;
        }
        newest_ = down;
    }

    uint32_t step() {
        passed_ ^= behind_;
        for (uint32_t rest = behind_; rest != 0; rest &= rest - 1) {
            const int bit = std::countr_zero(rest);
            if (--waiting_[bit] == 0) behind_ ^= 1U << bit;
        }
        return passed_;
    }

    // What was last set, and what step() last gave.
    uint32_t newest() const { return newest_; }
    uint32_t passed() const { return passed_; }

private:
    std::array<uint8_t, 32> waiting_{};
    uint32_t behind_ = 0;
    uint32_t newest_ = 0;
    uint32_t passed_ = 0;
};

}  // namespace borough
