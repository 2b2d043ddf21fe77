#pragma once

#include "tools/cli/subcommand.hpp"

namespace borough::cli {

// Each is defined in the file of its command.
void add_serve(Subcommands& commands);
void add_bots(Subcommands& commands);
void add_view(Subcommands& commands);
void add_keys(Subcommands& commands);
void add_soak(Subcommands& commands);
void add_run(Subcommands& commands);
void add_check(Subcommands& commands);
void add_map(Subcommands& commands);
void add_replica(Subcommands& commands);
void add_replay(Subcommands& commands);
void add_replay_conduct(Subcommands& commands);
void add_bisect(Subcommands& commands);
void add_runners(Subcommands& commands);

Subcommands all_subcommands();

}  // namespace borough::cli
