#pragma once

#include "tools/cli/subcommand.hpp"

namespace borough::cli {

struct Parsed {
    Subcommand* command = nullptr;  // null if there is only `text` to print, as after --help
    std::string text;
};

// Fills the targets of the global options, which may stand before or after the command, and of the command's own.
Result<Parsed> parse_arguments(const Options& global, const std::string& version, Subcommands& commands, int argc,
                               const char* const* argv);

}  // namespace borough::cli
