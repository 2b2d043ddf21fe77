#pragma once

// A set-up carries the text of its scripts, and they add to the registry that its worlds have. The language is a
// loader's concern: see Registry::allow_scripts().

#include "sim/world/registry.hpp"

namespace borough {

inline constexpr size_t max_script_bytes = size_t{1} << 20;
inline constexpr size_t max_bytes_of_all_scripts = size_t{4} << 20;
inline constexpr size_t max_scripts = 256;

inline constexpr std::string_view script_too_long = "a script may have 1 MiB at most";
// Of the tables that hold accounts' data. An upgrade drops none that has rows, unless a script says to forget it.
inline constexpr std::string_view kept_prefix = "kept.";

struct ScriptFile {
    std::string name;
    std::string text;
    bool is_entry = false;  // the scenario lists it; the others are modules
};

// The error is a reason, such as "No such file or directory".
using ReadScript = FunctionRef<Result<std::string>(const std::string& name)>;

struct LoadedScripts {
    std::shared_ptr<Registry> registry;  // null if there are mistakes
    std::vector<ScriptFile> files;       // in the order of reading
    std::vector<std::string> mistakes;   // each as "FILE:LINE: what is wrong", if it has a place
};

// Runs the entries in order. The registry that it gives has all that `program` has, and must not outlive it.
LoadedScripts load_scripts(const Registry& program, const std::vector<std::string>& entries, ReadScript read);

// How a set-up holds one. It does nothing when it is applied.
Command script_command(const ScriptFile& file);

bool has_scripts(const Setup& setup);

// For the worlds of that set-up, from the registry of any world of this program. It is the program's own if there
// are no scripts.
Result<std::shared_ptr<const Registry>> registry_for(const Registry& any, const Setup& setup);

}  // namespace borough
