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
void add_test(Subcommands& commands);
void add_map(Subcommands& commands);
void add_replica(Subcommands& commands);
void add_replay(Subcommands& commands);
void add_replay_audit(Subcommands& commands);
void add_bisect(Subcommands& commands);
void add_runners(Subcommands& commands);
void add_reference(Subcommands& commands);

// In the order of --help.
inline constexpr std::array subcommand_adders{add_serve,  add_bots,         add_view,    add_keys,   add_soak,
                                              add_run,    add_check,        add_test,    add_map,    add_replica,
                                              add_replay, add_replay_audit, add_runners, add_bisect, add_reference};

}  // namespace borough::cli
