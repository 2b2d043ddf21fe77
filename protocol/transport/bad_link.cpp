#include "protocol/transport/bad_link.hpp"

namespace borough {

void BadLink::carry(Time now, FunctionRef<void(Time)> arrive) {
    if (happens(faults.loss)) return;
    arrive(now + one_way());
    if (happens(faults.duplication)) arrive(now + one_way());
}

Time BadLink::carry_reliably(Time now) {
    constexpr int most_attempts = 16;
    for (int attempt = 1; attempt < most_attempts && happens(faults.loss); ++attempt) now += one_way() + one_way();
    return now + one_way();
}

}  // namespace borough
