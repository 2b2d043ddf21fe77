#pragma once

// What the name or the `extras` of a node say that it is.

#include "content/bake/geometry/graphs.hpp"
#include "content/bake/relief.hpp"

namespace borough::bake {

struct NodeMark {
    enum class Kind : uint8_t { solid, road, pavement, door, gate, prop, start, ignore, unknown_prop };

    Kind kind = Kind::solid;
    std::string detail;      // a gate's name, or a prop's kind
    uint32_t node = 0;       // that has the mark, which may be an ancestor
    bool is_stated = false;  // in `extras`, where it is no accident

    bool is_fixture() const {
        return kind == Kind::door || kind == Kind::gate || kind == Kind::prop || kind == Kind::start;
    }
};

// The first word of a name such as "Gate_north.001", if it is a mark. Otherwise what the node inherits.
NodeMark mark_by_name(std::string_view name, uint32_t node, const NodeMark& parent,
                      const std::vector<std::string>& prop_kinds);

// The same words, but anything else is an error.
Result<NodeMark> stated_mark(std::string_view text, uint32_t node, const std::vector<std::string>& prop_kinds);

}  // namespace borough::bake
