#pragma once

#include "tools/bake/layout.hpp"
#include "tools/scenario/table_reader.hpp"

namespace borough::scenario {

// [[street]], [[building]] and the rest. The layout is fit to bake only if no mistake was added.
bake::Layout read_geometry(TableReader& root, Remarks& mistakes, Remarks& warnings);

}  // namespace borough::scenario
