#include "sim/map/roads.hpp"

namespace borough {

SignalState signal_state(const Signal& signal, Tick tick, uint32_t tick_rate) {
    const int64_t time = int64_t{tick} * fixed_one / tick_rate;
    const int64_t cycle = signal.cycle.raw;
    const Seconds since_green{static_cast<int32_t>((time + cycle - signal.green_from.raw % cycle) % cycle)};
    if (since_green < signal.green) return {Light::green, signal.green - since_green};
    if (since_green < signal.green + signal.amber) return {Light::amber, signal.green + signal.amber - since_green};
    return {Light::red, signal.cycle - since_green};
}

}  // namespace borough
