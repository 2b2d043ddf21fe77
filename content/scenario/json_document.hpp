#pragma once

#include "content/scenario/document.hpp"

namespace borough::scenario {

inline constexpr size_t max_json_values = 2'000'000;

// The same tree as TOML gives, with `source` as each place's number. A null is an empty text.
// Nothing after a mistake.
std::optional<Node> parse_json(const std::string& text, uint32_t source, Diagnostics& mistakes);

// Makes a number of a text such as "2.5", and leaves anything else as it is.
void unquote_number(Node& node);

}  // namespace borough::scenario
