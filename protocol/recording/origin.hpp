#pragma once

#include "sim/state/packing.hpp"
#include "sim/world/registry.hpp"

namespace borough {

// Who made a run. Recordings, replicas and the builds that `bisect` drives all introduce themselves with it.
struct Origin {
    std::string build;
    std::string processor;
    std::string vector_target;
    int64_t started_unix_ms = 0;
    Tick started_tick = 0;  // the tick at that moment, which a cut keeps
    std::vector<Rules> rules;
    std::vector<std::string> registry;  // a line for each field, system and command of the program, in order
    Bytes defaults;                     // as defaults_of() gives them; release 0.1 has none
};

// The version, commit, compiler and build type.
const char* build_name();

// This process, now.
Origin this_origin(const Registry& registry, Tick tick = 0);

// Such as "borough 1, dog_catcher 4".
std::string rules_text(const std::vector<Rules>& rules);

// Such as "2026-01-31T18:00:00.000Z".
std::string utc_text(int64_t unix_ms);

// The first thing that one registry has and the other lacks, as a clause. Empty if they are alike.
std::string registry_difference(const Origin& a, std::string_view a_is, const Origin& b, std::string_view b_is);

// Outside text as it is if it is plain, and else in quotes with escapes.
std::string printable(std::string_view text);

void pack(Packer& out, const Origin& origin);
Origin unpack_origin(Unpacker& in);

}  // namespace borough
