#include "tools/cli/subcommand.hpp"

#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"

namespace borough::cli {

void Context::say(std::string_view line) const {
    if (json) return;
    if (output_taken) return log_info(line);
    // On a terminal the result then comes after the progress that led to it.
    drain_log();
    write_whole_file("-", std::string(line) + '\n');
}

}  // namespace borough::cli
