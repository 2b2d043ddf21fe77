#include "server/runners/runner_replay.hpp"

#include <filesystem>

#include "protocol/io/log.hpp"
#include "server/runners/program_output.hpp"
#include "server/runners/runner_store.hpp"

namespace borough {

Replayed<Checkpoint> checkpoint_by_runner(Recording& recording, const std::string& path, Tick tick,
                                          const std::vector<std::string>& stores) {
    const Replayed<uint64_t> recorded = recording.hash_at(tick);
    if (!recorded) return recorded.error();
    const std::vector<Rules>& rules = recording.header().origin.rules;
    const std::optional<Runner> runner = find_runner(stores, rules);
    if (!runner) {
        return Fault{Fault::Kind::other_rules, tick,
                     joined("the last ticks of ", in_quotes(path), " were made under other rules than this build's, ",
                            "and ", runner_advice(rules))};
    }
    const std::string name = "the runner " + in_quotes(runner->path);
    log_info(in_quotes(path), " was made under other rules (", rules_text(rules), "), so ", name,
             " replays it to tick ", tick);
    const auto failure = [&](const std::string& what) { return Fault{Fault::Kind::differs, tick, name + " " + what}; };

    // Every release has these options. The cut is a header and a checkpoint.
    const std::string at = std::to_string(tick);
    Result<ProgramOutput> cut =
        output_of(runner->path, {"replay", "cut", "--from", at, "--to", at, "-o", "-", std::filesystem::absolute(path)},
                  {.bytes = size_t{3} * max_block_bytes});
    if (!cut) return failure(cut.error().message);
    if (cut->status != 0) return failure(joined("ended with status ", cut->status, " before it reached tick ", tick));

    // A game's program may print something of its own first.
    const auto start = std::ranges::search(cut->bytes, recording_signature).begin();
    cut->bytes.erase(cut->bytes.begin(), start);
    const Replayed<Recording> made = Recording::from_bytes(std::move(cut->bytes));
    Replayed<Checkpoint> checkpoint = made ? made->checkpoint(tick) : made.error();
    if (!checkpoint) return failure("gave no checkpoint: " + checkpoint.error().message);
    if (checkpoint->hash != *recorded) return failure(joined("made tick ", tick, " with another hash than it had"));
    return checkpoint;
}

}  // namespace borough
