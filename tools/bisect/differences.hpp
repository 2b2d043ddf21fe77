#pragma once

// Differences between two states, set-ups or ticks' inputs, in the terms that their authors use.

#include "protocol/recording/contents.hpp"

namespace borough {

struct FieldDifference {
    std::string field;  // such as "body.position" or "setup.seed"
    std::string a;      // JSON
    std::string b;
    Unit unit = Unit::count;
    std::optional<std::string> entity;  // its id
    std::optional<std::string> name;
    std::optional<std::string> prefab;
    std::optional<uint32_t> row;  // in a table that belongs to the world

    bool same_place(const FieldDifference& other) const {
        return field == other.field && entity == other.entity && row == other.row;
    }
};

struct FieldDifferences {
    std::vector<FieldDifference> listed;
    uint64_t total = 0;
};

// Of two saved states, which need not load. Throws BadInput if either is not an archive.
FieldDifferences state_differences(ByteView a, ByteView b);

// Of the map and all that makes tick 0. Events are left out: they show as inputs, at their tick.
FieldDifferences header_differences(const RecordingHeader& a, const RecordingHeader& b);

FieldDifferences input_differences(const TickInputs& a, const TickInputs& b);

}  // namespace borough
