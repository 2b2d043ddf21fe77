#include "server/runners/runner_store.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "protocol/io/child_process.hpp"
#include "protocol/io/file.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "protocol/io/text.hpp"
#include "server/runners/program_output.hpp"
#include "sim/state/digest.hpp"
#include "sim/state/packing.hpp"

namespace borough {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_program_bytes = size_t{2} << 30;
constexpr size_t max_label_bytes = 160;
constexpr OutputLimits version_limits{.bytes = size_t{1} << 20, .silence_seconds = 60};

// Such as "borough-2+dog_catcher-4.". The names may come from a recording, so nothing of a path survives.
std::string label_of(const std::vector<Rules>& rules) {
    std::string label;
    for (const Rules& each : rules) {
        if (!label.empty()) label += '+';
        for (const char c : each.name) label += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
        label += joined("-", each.version);
    }
    return label.substr(0, max_label_bytes) + '.';
}

// Of a line such as "rules: dog_catcher 4".
std::optional<Rules> rules_in_line(std::string_view line) {
    constexpr std::string_view lead = "rules: ";
    if (!line.starts_with(lead)) return std::nullopt;
    line.remove_prefix(lead.size());
    const size_t space = line.rfind(' ');
    if (space == std::string_view::npos) return std::nullopt;
    const std::optional<uint32_t> version = to_number<uint32_t>(line.substr(space + 1));
    return version ? std::optional(Rules{std::string(line.substr(0, space)), *version}) : std::nullopt;
}

Error cannot_keep(const std::string& store, const std::string& why) {
    return {"cannot keep a runner in " + in_quotes(store) + ": " + why};
}

// It is closed on return, as a file that is open for writing cannot be run.
Status write_program(const fs::path& path, ByteView program) {
    Result<OpenFile> file = OpenFile::create(path, true);
    if (!file) return file.error();
    if (Status written = file->write(program); !written) return written;
    std::error_code error;
    fs::permissions(path, static_cast<fs::perms>(0755), error);
    return error ? Error{error.message()} : file->sync();
}

// Gives the copy's path. `check` has the copy before any search can find it.
Result<std::string> keep_copy(const std::string& store, const std::string& program, const std::vector<Rules>& rules,
                              std::string_view writer, FunctionRef<Status(const std::string& copy)> check = {}) {
    const Result<Bytes> bytes = read_file<Bytes>(program, max_program_bytes);
    if (!bytes) return Error{"cannot read " + in_quotes(program) + ": " + bytes.error().message};
    if (bytes->size() == max_program_bytes) return Error{in_quotes(program) + " has 2 GiB or more"};
    const fs::path kept = fs::path(store) / (label_of(rules) + hash_text(digest(*bytes)));
    std::error_code error;
    if (fs::file_size(kept, error) == bytes->size() && access(kept.c_str(), X_OK) == 0) {
        // After a return to an earlier build, that one is the last to have made recordings.
        fs::last_write_time(kept, fs::file_time_type::clock::now(), error);
        return kept.string();
    }

    if (const Status made = make_folders(store); !made) return cannot_keep(store, made.error().message);
    const fs::path draft = fs::path(store) / joined(".", writer, ".part");
    const UnfinishedFile unfinished(draft);
    Status done = write_program(draft, *bytes);
    if (done && check) done = check(draft);
    if (done && std::rename(draft.c_str(), kept.c_str()) != 0) done = Error{std::strerror(errno)};
    if (done) done = sync_folder_of(kept);
    if (done) return kept.string();
    fs::remove(draft, error);
    return cannot_keep(store, done.error().message);
}

}  // namespace

std::optional<std::string> users_runner_store() {
    const char* chosen = std::getenv("BOROUGH_RUNNERS");
    if (chosen != nullptr && *chosen != 0) return chosen;
    const char* home = std::getenv("HOME");
    if (home == nullptr || *home == 0) return std::nullopt;
    return joined(home, "/.local/share/borough/runners");
}

std::string runner_store_in(const std::string& data_folder) { return fs::path(data_folder) / "runners"; }

std::vector<std::string> runner_stores(const std::string& data_folder) {
    std::vector<std::string> stores;
    if (!data_folder.empty()) stores.push_back(runner_store_in(data_folder));
    if (const std::optional<std::string> users = users_runner_store()) stores.push_back(*users);
    std::error_code error;
    const fs::path program = fs::read_symlink(this_program, error);
    if (!error && program.parent_path().filename() == "bin") {
        stores.push_back(program.parent_path().parent_path() / "lib/borough/runners");
    }
    return stores;
}

Result<Runner> add_runner(const std::string& store, const std::string& program) {
    Result<Runner> runner = identify_runner(program);
    if (!runner) return Error{in_quotes(program) + " " + runner.error().message};
    const auto runs = [&](const std::string& copy) -> Status {
        const Result<Runner> copied = identify_runner(copy);
        if (copied) return {};
        return Error{"the copy of " + in_quotes(program) + " " + copied.error().message};
    };
    const Result<std::string> kept = keep_copy(store, program, runner->rules, std::to_string(getpid()), runs);
    if (!kept) return kept.error();
    runner->path = *kept;
    return runner;
}

Status keep_this_program(const std::string& store, const std::vector<Rules>& rules) {
    // A data folder has one server at a time, so each can write over the draft that a killed one left.
    const Result<std::string> kept = keep_copy(store, this_program, rules, "server");
    if (!kept) return kept.error();
    // Or a noexec mount would be found out only at an upgrade after a crash.
    return access(kept->c_str(), X_OK) == 0 ? Status{} : cannot_keep(store, "programs may not be run there");
}

std::vector<std::string> runner_paths(const std::vector<std::string>& stores) {
    std::vector<std::string> paths;
    for (const std::string& store : stores) {
        std::vector<std::pair<fs::file_time_type, std::string>> found;
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(store, error)) {
            const bool is_draft = entry.path().filename().native().starts_with('.');
            std::error_code gone;
            if (!is_draft) found.emplace_back(entry.last_write_time(gone), entry.path());
        }
        const bool is_absent = error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
        if (error && !is_absent) log_warning("cannot read the runners in ", in_quotes(store), ": ", error.message());
        std::sort(found.rbegin(), found.rend());
        for (auto& [added, path] : found) paths.push_back(std::move(path));
    }
    return paths;
}

Result<Runner> identify_runner(const std::string& path) {
    if (access(path.c_str(), X_OK) != 0) return Error{joined("cannot be run: ", std::strerror(errno))};
    // A bare name would be looked for in PATH.
    Runner runner{fs::absolute(path)};
    const Result<ProgramOutput> said = output_of(runner.path, {"--version"}, version_limits);
    if (!said) return said.error();
    if (said->status != 0) return Error{joined("ends with status ", said->status, " when asked for its --version")};
    for (const std::string_view line : split_at(bytes_text(said->bytes), '\n')) {
        if (line.starts_with("Borough ")) runner.version = line;
        if (std::optional<Rules> rules = rules_in_line(line)) runner.rules.push_back(std::move(*rules));
    }
    if (runner.rules.empty()) return Error{"is not a program of Borough or of a game: its --version names no rules"};
    return runner;
}

std::optional<Runner> find_runner(const std::vector<std::string>& stores, const std::vector<Rules>& rules) {
    const std::string label = label_of(rules);
    for (const std::string& path : runner_paths(stores)) {
        if (!fs::path(path).filename().native().starts_with(label)) continue;
        Result<Runner> runner = identify_runner(path);
        if (runner && runner->rules == rules) return std::move(*runner);
        log_warning("the runner ", in_quotes(path), " is passed over, as it ",
                    runner ? "has the rules " + rules_text(runner->rules) : runner.error().message);
    }
    return std::nullopt;
}

std::string runner_advice(const std::vector<Rules>& rules) {
    return joined("no runner has the rules ", rules_text(rules),
                  ". Keep a program that has them with `runners add PROGRAM`. A data folder's runners are used "
                  "only if --data-dir names it",
                  rules.size() == 1 ? ". In Borough's source, tools/build-release.sh builds that of any release" : "");
}

}  // namespace borough
