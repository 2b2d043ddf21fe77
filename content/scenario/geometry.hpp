#pragma once

#include "content/bake/layout.hpp"
#include "content/scenario/table_reader.hpp"

namespace borough::scenario {

// [[street]], [[building]] and the rest. The layout is fit to bake only if no mistake was added.
bake::Layout read_geometry(TableReader& root, Diagnostics& mistakes, Diagnostics& warnings);

}  // namespace borough::scenario
