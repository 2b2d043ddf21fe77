#include "tools/cli/subcommands.hpp"

namespace borough::cli {

Subcommands all_subcommands() {
    Subcommands commands;
    // Over the network.
    add_serve(commands);
    add_bots(commands);
    add_view(commands);
    add_keys(commands);
    add_soak(commands);

    // With no network.
    add_run(commands);
    add_check(commands);
    // Maps.
    add_map(commands);

    // Finding desyncs.
    add_replica(commands);
    add_replay(commands);
    add_replay_conduct(commands);
    add_bisect(commands);
    add_runners(commands);
    return commands;
}

}  // namespace borough::cli
