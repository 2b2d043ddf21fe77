#include "server/replication/evidence.hpp"

#include <filesystem>

#include "protocol/recording/recording.hpp"

namespace borough {

Disagreement::Disagreement(RecordingHeader header, Checkpoint before, TickRecord servers, const World& world,
                           Simulators simulators)
    : registry_(&world.registry().unscripted()),
      simulators_(std::move(simulators)),
      header_(std::move(header)),
      before_(std::move(before)),
      servers_(std::move(servers)),
      after_(checkpoint_of(world)),
      dispute_{{after_.tick, after_.hash}} {
    if (const Result<Probe> probe = repeat({})) dispute_.systems = probe->hashes;
}

Result<Probe> Disagreement::repeat(std::span<const SystemHash> other_side) const {
    if (!simulators_) return Error{"the replica makes no tick again"};
    try {
        const std::unique_ptr<Simulator> simulator = simulators_({.keep_waiting = for_at_most(diagnosis_time)});
        simulator->start(header_, &before_).or_throw();
        Probe probe = simulator->probe(servers_, other_side);
        if (probe.last_hash() == after_.hash) return probe;
        return Error{"the replica made the tick again from the state before it, and got another hash than it had live"};
    } catch (const BadInput& error) {
        return Error{std::string("on the replica ") + error.what()};
    }
}

Evidence Disagreement::evidence(ByteView report, const std::optional<replication::VoteResult>& result) const {
    const Tick tick = after_.tick;
    const auto side = [&](const RecordingHeader& header, const TickRecord& record, ByteView findings) {
        Bytes file;
        append_header(file, header, before_.tick);
        append_checkpoint(file, before_);
        append_ticks(file, tick, {&record, 1});
        file.insert(file.end(), findings.begin(), findings.end());
        if (result) append_note(file, tick, replication::vote_result_note, result->text());
        append_end(file, tick);
        return file;
    };
    Evidence made{tick, servers_.hash, after_.hash, result};

    Bytes no_answer;
    append_note(no_answer, tick, replication::unknown_note, "the server did not answer");
    made.server = side(header_, servers_, report.empty() ? ByteView(no_answer) : report);
    const Replayed<Recording> servers = Recording::from_bytes(made.server);
    const Probe servers_probe = servers ? servers->probe(tick).value_or(Probe{}) : Probe{};

    Bytes findings;
    if (const Result<Probe> probe = repeat(servers_probe.hashes)) {
        append_probe(findings, tick, *probe);
    } else {
        append_note(findings, tick, replication::unknown_note, probe.error().message);
    }
    append_checkpoint(findings, after_);
    made.replica =
        side({this_origin(*registry_, tick), header_.setup, header_.map}, {servers_.inputs, after_.hash}, findings);
    return made;
}

Result<std::string> write_evidence(const Evidence& evidence, const std::string& parent) {
    std::error_code error;
    std::filesystem::create_directories(parent, error);
    const std::string stem = (std::filesystem::path(parent) / ("tick-" + std::to_string(evidence.tick))).string();
    std::string folder = stem;
    for (int number = 2; !error && !std::filesystem::create_directory(folder, error) && !error; ++number) {
        folder = stem + "-" + std::to_string(number);
    }
    if (error) return Error{"cannot make the folder " + in_quotes(folder) + ": " + error.message()};

    const auto write = [&folder](std::string_view name, ByteView bytes) {
        Result<OpenFile> file = OpenFile::create(folder + "/" + std::string(name), false);
        return file ? file->write(bytes) : file.error();
    };
    if (const Status done = write(server_evidence_file, evidence.server); !done) return done.error();
    if (const Status done = write(replica_evidence_file, evidence.replica); !done) return done.error();
    return folder;
}

std::vector<std::string> evidence_folders(const std::string& folder) {
    const auto holds_evidence = [](const std::filesystem::path& path) {
        return file_exists(path / replica_evidence_file);
    };
    if (holds_evidence(folder)) return {folder};
    std::vector<std::pair<unsigned long, std::string>> found;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (!holds_evidence(entry.path())) continue;
        const std::string name = entry.path().filename();
        found.emplace_back(std::strtoul(name.c_str() + (name.find('-') + 1), nullptr, 10), entry.path());
    }
    std::sort(found.begin(), found.end());
    std::vector<std::string> folders;
    folders.reserve(found.size());
    for (auto& [tick, path] : found) folders.push_back(std::move(path));
    return folders;
}

}  // namespace borough
