#pragma once

#include "protocol/io/json.hpp"
#include "tools/bisect/differences.hpp"

namespace borough {

// Where two runs, a and b, part.
struct Findings {
    enum class Cause : uint8_t { none, setup, inputs, state };

    std::string a;  // what each side is called
    std::string b;
    Tick first = 0;  // the ticks that both sides have
    Tick last = 0;

    Cause cause = Cause::none;
    Tick tick = 0;
    std::optional<std::string> system;
    // The system and the causes come from two makings of the tick in one process, and not from the two runs.
    bool inferred = false;
    FieldDifferences causes;   // just after the system; or in the set-up or the inputs
    FieldDifferences effects;  // the rest, at the end of the tick

    // The next that is known, where a side's state at the tick is not.
    std::optional<Tick> later_tick;
    FieldDifferences later;

    std::vector<std::string> notes;  // sentences
    // The latest state from which the ticks of a's recording lead to the same findings.
    std::optional<Checkpoint> repeats_from;

    bool diverged() const { return cause != Cause::none; }
};

// Short, for a person.
std::string report_text(const Findings& findings);

void report_json(const Findings& findings, JsonObject& report);

}  // namespace borough
