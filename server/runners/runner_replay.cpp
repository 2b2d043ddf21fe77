#include "server/runners/runner_replay.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <filesystem>

#include "protocol/io/log.hpp"
#include "server/runners/program_output.hpp"
#include "server/runners/runner_store.hpp"

namespace borough {
namespace {

constexpr int bad_usage_status = 2;
// A header with its map, and a checkpoint.
constexpr size_t max_cut_bytes = size_t{3} * max_block_bytes;

// The start of a file, under a path that another process can open. It is in memory, as the disk may be full.
class FileStart {
public:
    FileStart(const std::string& path, uint64_t bytes) : copy_(memfd_create("recording", MFD_CLOEXEC)) {
        const int source = open(path.c_str(), O_RDONLY | O_CLOEXEC);
        for (ssize_t sent = 0; bytes > 0 && (sent = sendfile(copy_, source, nullptr, bytes)) > 0;) {
            bytes -= static_cast<uint64_t>(sent);
        }
        close(source);
        is_whole_ = bytes == 0;
    }
    ~FileStart() { close(copy_); }
    FileStart(const FileStart&) = delete;
    FileStart& operator=(const FileStart&) = delete;

    bool is_whole() const { return is_whole_; }
    std::string path() const { return joined("/proc/", getpid(), "/fd/", copy_); }

private:
    int copy_;
    bool is_whole_ = false;
};

// With a command line that every release knows. The error completes a sentence about the runner.
Result<Checkpoint> cut_at(const Runner& runner, const std::string& path, Tick tick, std::vector<std::string> options) {
    const std::string at = std::to_string(tick);
    const bool has_options = !options.empty();
    options.insert(options.end(), {"replay", "cut", path, "--from", at, "--to", at, "-o", "-"});
    Result<ProgramOutput> cut = output_of(runner.path, std::move(options), {.bytes = max_cut_bytes});
    if (!cut) return cut.error();
    if (cut->status == bad_usage_status && has_options) {
        log_info("the runner may be older than one of this program's options, so it is tried with none");
        return cut_at(runner, path, tick, {});
    }
    if (cut->status != 0) return Error{joined("ended with status ", cut->status, " before it reached tick ", tick)};

    // A game's rules may print something of their own first.
    cut->bytes.erase(cut->bytes.begin(), std::ranges::search(cut->bytes, recording_signature).begin());
    const Replayed<Recording> made = Recording::from_bytes(std::move(cut->bytes));
    Replayed<Checkpoint> checkpoint = made ? made->checkpoint(tick) : made.error();
    if (!checkpoint) return Error{"gave no checkpoint: " + checkpoint.error().message};
    return std::move(*checkpoint);
}

}  // namespace

Replayed<Checkpoint> last_state_by_runner(Recording& recording, const std::string& path,
                                          const std::vector<std::string>& stores,
                                          const std::vector<std::string>& options) {
    const Tick tick = recording.last_tick();
    const Replayed<uint64_t> recorded = recording.hash_at(tick);
    if (!recorded) return recorded.error();
    const std::vector<Rules>& rules = recording.header().origin.rules;
    const std::optional<Runner> runner = find_runner(stores, rules);
    if (!runner) {
        return Fault{Fault::Kind::other_rules, tick,
                     "its last ticks were made under other rules than this build's, and " + runner_advice(rules)};
    }
    const std::string name = "the runner " + in_quotes(runner->path);
    log_info(in_quotes(path), " was made under other rules (", rules_text(rules), "), so ", name,
             " replays it to tick ", tick);

    // The runner might take a torn checkpoint for the state that is wanted.
    std::optional<FileStart> untorn;
    if (recording.torn_bytes() != 0 && !untorn.emplace(path, recording.size() - recording.torn_bytes()).is_whole())
        return Fault{.message = "it cannot be copied for " + name};
    Result<Checkpoint> made =
        cut_at(*runner, untorn ? untorn->path() : std::filesystem::absolute(path).string(), tick, options);
    if (!made) return Fault{Fault::Kind::differs, tick, name + " " + made.error().message};
    if (made->hash == *recorded) return std::move(*made);
    return Fault{Fault::Kind::differs, tick, joined(name, " made tick ", tick, " with another hash than it had")};
}

}  // namespace borough
