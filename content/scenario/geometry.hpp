#pragma once

#include "content/bake/layout.hpp"
#include "content/scenario/table_reader.hpp"

namespace borough::scenario {

// [[street]], [[building]] and the rest. The layout is fit to bake only if no mistake was added.
bake::Layout read_geometry(TableReader& root, Diagnostics& mistakes, Diagnostics& warnings);

// The key is needed. Nothing after a mistake.
std::optional<bake::Vec> read_point(TableReader& reader, std::string_view key);
// Nothing if `elevation` is absent.
std::optional<double> read_elevation(TableReader& reader);

}  // namespace borough::scenario
