#include "server/app/data_folder.hpp"

#include <filesystem>

#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "sim/state/digest.hpp"
#include "sim/state/packing.hpp"

namespace borough {
namespace {

// Far above what the limits on bans and queued commands allow.
constexpr size_t max_state_bytes = size_t{128} << 20;

std::string state_path(const std::string& folder) { return std::filesystem::path(folder) / "state"; }

OpenFile lock_folder(const std::string& folder) {
    make_folders(folder).or_throw();
    const std::string path = std::filesystem::path(folder) / "lock";
    Result<OpenFile> lock = OpenFile::create(path, true);
    if (lock) return std::move(*lock);
    const Result<OpenFile> held = OpenFile::read(path);
    if (!held || !held->being_written()) throw BadInput(lock.error().message);
    throw BadInput("the data folder " + in_quotes(folder) + " is in use by another server");
}

std::string with_checksum(std::string_view line) {
    return joined(line, '\n', hash_text(digest(text_bytes(line))), '\n');
}

Candidate read_state(const std::string& path) {
    if (!file_exists(path)) return {};
    const Result<std::string> text = read_file(path, max_state_bytes);
    if (!text) throw BadInput("cannot read " + in_quotes(path) + ": " + text.error().message);
    const std::string line = text->substr(0, text->find('\n'));
    std::optional<Candidate> stored = *text == with_checksum(line) ? parse_candidate(line) : std::nullopt;
    if (stored) return std::move(*stored);
    throw BadInput(in_quotes(path) +
                   " is damaged. Restore it, or remove it: that keeps the world and the ban file, and loses the queued "
                   "commands and this server's place in its cluster");
}

// Such as those that `--record` left before the folder was used for --data-dir.
void warn_of_loose_recordings(const std::string& folder) {
    std::error_code failed;
    for (std::filesystem::directory_iterator entry(folder, failed); entry != std::filesystem::directory_iterator();
         entry.increment(failed)) {
        if (entry->path().extension() != ".replay") continue;
        return log_warning("recordings such as ", in_quotes(entry->path().string()),
                           " are not the data folder's own; --resume imports one into a folder that has no world");
    }
}

}  // namespace

DataFolder::DataFolder(std::string path, Retention retention)
    : path_(std::move(path)),
      lock_(lock_folder(path_)),
      disk_(path_, retention),
      stored_(read_state(state_path(path_))),
      has_world_(stored_.tick || !disk_.recordings().or_throw().empty()) {
    if (!has_world_) warn_of_loose_recordings(path_);
    if (has_world_ && stored_.state.node == 0)
        log_warning(in_quotes(state_path(path_)), " is missing, so any queued commands are lost");
}

std::string DataFolder::ban_file(const std::string& folder) { return std::filesystem::path(folder) / "bans.txt"; }

Replayed<LoadedWorld> DataFolder::recover(const ResumeOptions& options) {
    const auto refusal = [this](Fault fault) {
        fault.message = joined("cannot go on with the world in ", in_quotes(path_), ": ", fault.message);
        return fault;
    };
    std::vector<SeriesFile> files = disk_.recordings().or_throw();
    // By number and not by tick, since a standby may have gone back to its leader's earlier tick.
    std::ranges::reverse(files);
    for (const SeriesFile& file : files) {
        Replayed<std::optional<Recording>> recording = open_unless_half_begun(file.path);
        if (!recording) return refusal(recording.error());
        if (!*recording) continue;
        // After kill -9 its end may be in memory alone, and this server is about to vouch for it.
        OpenFile::read(file.path).or_throw().sync().or_throw();
        sync_folder_of(file.path).or_throw();
        disk_.keep_from(file.number);
        Replayed<LoadedWorld> world = resume_world(**recording, file.path, options);
        if (!world) return refusal(world.error());
        if (const Tick tick = world->world.tick(); stored_.tick.value_or(0) > tick)
            log_warning("the world had reached tick ", *stored_.tick, ", but its recordings end at ", tick);
        return world;
    }
    return refusal({.message = "no recording of it is left. Restore one, or use an empty folder for a new world"});
}

Status DataFolder::save_state(const NodeState& state, std::optional<Tick> recorded) {
    Candidate next{state, recorded ? recorded : stored_.tick};
    // A copy that has stopped growing must not pass for one of a later term.
    if (!recorded) next.state.copy_term = std::min(state.copy_term, stored_.state.copy_term);
    Status saved = disk_.replace(state_path(path_), with_checksum(candidate_text(next)));
    if (saved) stored_ = std::move(next);
    return saved;
}

Status DataFolder::save_bans(const std::string& file, std::string_view text) {
    // A rename must replace what a link leads to, and never a device.
    std::error_code failed;
    const std::filesystem::path target =
        std::filesystem::weakly_canonical(std::filesystem::absolute(file, failed), failed);
    if (failed) return Error{"cannot write " + in_quotes(file) + ": " + failed.message()};
    if (!std::filesystem::is_other(target, failed)) return disk_.replace(target, text);
    write_whole_file(file, text);
    return {};
}

}  // namespace borough
