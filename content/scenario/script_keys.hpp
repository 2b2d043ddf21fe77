#pragma once

// The key `scripts`.

#include <map>

#include "content/scenario/table_reader.hpp"
#include "sim/world/scripts.hpp"

namespace borough::scenario {

struct WrittenScripts {
    const Node* key = nullptr;  // null if the scenario has none
    LoadedScripts loaded;
    std::map<std::string, std::string> paths;  // by name, of each file that was looked for
};

WrittenScripts read_script_keys(TableReader& root, const std::string& scenario_path, const Registry& program);

}  // namespace borough::scenario
