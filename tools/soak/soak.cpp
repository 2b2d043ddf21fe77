#include "tools/soak/soak.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "protocol/io/child_process.hpp"
#include "protocol/io/log.hpp"
#include "server/ops/metrics.hpp"
#include "sim/core/result.hpp"
#include "sim/core/text.hpp"
#include "tools/bench/measuring.hpp"

namespace borough::soak {
namespace {

using nlohmann::json;
using SoakClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds sample_interval{100};
constexpr double longest_visit_seconds = 30;

void rest() { std::this_thread::sleep_for(sample_interval); }

json object_in(const std::string& path) {
    json read = json::parse(std::ifstream(path), nullptr, false);
    return read.is_object() ? read : json::object();
}

// This program again, which reports in STEM.json and logs in STEM.log.
struct Child : ChildProcess {
    Child(const std::string& its_stem, std::vector<std::string> arguments)
        : ChildProcess(this_program, std::move(arguments),
                       {.output_path = its_stem + ".json", .log_path = its_stem + ".log", .supervised = true}),
          stem(its_stem) {}

    std::string stem;
};

class Soak {
public:
    Soak(const Settings& settings, JsonObject& report) : settings_(settings), report_(report) {}

    std::vector<std::string> run(const std::function<bool()>& should_stop) {
        Child keygen(in_folder("keygen"), {"keygen", "-o", key_, "--json"});
        finish(keygen);
        Child server(in_folder("server"), server_arguments());
        if (!await_address(server, should_stop)) return faults_;
        Child replica(in_folder("replica"), {"replica", "--connect", address_, "--key-file", key_, "--evidence",
                                             in_folder("evidence"), "--threads", "1", "--json"});
        play(server, replica, should_stop);
        server.signal(SIGTERM);
        const json served = finish(server);
        const json checked = finish(replica);
        judge(served, checked, verify(should_stop));
        return faults_;
    }

private:
    std::string in_folder(std::string_view name) const { return joined(settings_.folder, "/", name); }

    std::vector<std::string> server_arguments() const {
        // Memory is level only once the server has two checkpoints and the ticks between them.
        const auto checkpoint_seconds = static_cast<int>(std::clamp(settings_.seconds / 16, 1.0, 60.0));
        std::vector<std::string> words{"serve", "--json", "--listen", "127.0.0.1:0", "--key-file", key_};
        words.insert(words.end(), {"--ready-file", in_folder("ready.json"), "--record", recording_});
        words.insert(words.end(), {"--checkpoint-every", joined(checkpoint_seconds)});
        words.insert(words.end(), settings_.world.begin(), settings_.world.end());
        return words;
    }

    bool await_address(Child& server, const std::function<bool()>& should_stop) {
        for (; address_.empty(); rest()) {
            if (should_stop()) return false;
            if (server.status()) throw BadInput(joined("the server did not start: ", failure_of(server)));
            address_ = object_in(in_folder("ready.json")).value("udp", "");
        }
        log_info("the server is at ", address_, ", and the logs are in ", settings_.folder);
        return true;
    }

    // Null if it was stopped first.
    json verify(const std::function<bool()>& should_stop) {
        log_info("verifying the recording");
        Child verifier(in_folder("verify"), {"replay", "verify", recording_, "--json"});
        for (; !verifier.status(); rest()) {
            if (should_stop()) return nullptr;
        }
        return finish(verifier);
    }

    // Two parties overlap, so that the world is seldom empty.
    void play(Child& server, Child& replica, const std::function<bool()>& should_stop) {
        const double visit = std::min(longest_visit_seconds, settings_.seconds / 4);
        const SoakClock::time_point began = SoakClock::now();
        std::array<std::optional<Child>, 2> parties;
        double next_word = 60;
        for (; played_ < settings_.seconds && faults_.empty() && !should_stop(); rest()) {
            if (server.status() || replica.status()) {
                faults_.push_back(joined("the ", server.status() ? "server" : "replica", " ended early"));
            }
            played_ = std::chrono::duration<double>(SoakClock::now() - began).count();
            for (uint32_t i = 0; i < parties.size(); ++i) {
                if (parties[i] && parties[i]->status()) count_visit(parties[i]);
                const uint32_t count = (settings_.bots + 1 - i) / 2;
                const double stay = std::min(visit, settings_.seconds - played_);
                if (!parties[i] && count > 0 && stay >= visit / 2 && played_ >= i * visit / 2) {
                    parties[i].emplace(in_folder(joined("bots-", i)), bots_arguments(count, stay));
                }
            }
            server_mib_.push_back(static_cast<double>(resident_bytes(joined(server.id()))) / (1 << 20));
            replica_mib_.push_back(static_cast<double>(resident_bytes(joined(replica.id()))) / (1 << 20));
            if (played_ < next_word) continue;
            next_word += 60;
            log_info(with_decimals(played_, 0), " s: ", visits_, " visits, and the server has ", server_mib_.back(),
                     " MiB");
        }
        for (std::optional<Child>& party : parties) {
            if (party && played_ < settings_.seconds) party->signal(SIGTERM);
            if (party) count_visit(party);
        }
    }

    std::vector<std::string> bots_arguments(uint32_t count, double stay) const {
        std::vector<std::string> words{"bots", "--json", "--fight", "--connect", address_, "--key-file", key_};
        words.insert(words.end(), {"--count", joined(count), "--seconds", joined(stay)});
        words.insert(words.end(), {"--loss", with_decimals(settings_.loss, 4)});
        words.insert(words.end(), {"--delay", joined(settings_.delay_ms), "--jitter", joined(settings_.jitter_ms)});
        return words;
    }

    void count_visit(std::optional<Child>& party) {
        const json seen = finish(*party);
        visits_ += seen.value("connected", uint64_t{0});
        snapshots_ += seen.value("snapshots", uint64_t{0});
        snapshot_mismatches_ += seen.value("snapshot_mismatches", uint64_t{0});
        party.reset();
    }

    static std::string failure_of(Child& child) {
        const std::string error = object_in(child.stem + ".json").value("error", "");
        return joined(error.empty() ? joined("status ", child.status().value_or(0)) : error, "; see ", child.stem,
                      ".log");
    }

    json finish(Child& child) {
        if (child.wait() != 0) faults_.push_back("a process failed: " + failure_of(child));
        return object_in(child.stem + ".json");
    }

    JsonObject judge_memory(std::string_view whose, const std::vector<double>& mib) {
        const double grown = growth(mib);
        if (grown > settings_.max_growth_mib)
            faults_.push_back(joined("the ", whose, "'s memory grew by ", grown, " MiB"));
        return JsonObject().set("median_mib", median(mib)).set("growth_mib", grown);
    }

    void judge(const json& served, const json& checked, const json& verified) {
        const bool is_sound = !verified.is_null() && verified.value("verified", false) &&
                              !verified.value("truncated", true) &&
                              verified.value("hash", json()) == served.value("hash", json());
        const bool was_checked =
            checked.value("hash", json()) == served.value("hash", json()) && checked.value("joins", 0) == 1;
        if (!is_sound && !verified.is_null())
            faults_.emplace_back("the recording does not verify up to the server's last tick");
        if (!was_checked) faults_.emplace_back("the replica did not agree on every tick from its joining to the last");
        if (snapshots_ == 0) faults_.emplace_back("no bot got a snapshot");
        report_.set("seconds", played_).set("ticks", served.value("ticks", uint64_t{0}));
        report_.set("late_ticks", served.value("late_ticks", uint64_t{0})).set("visits", visits_);
        report_.set("snapshots", snapshots_).set("snapshot_mismatches", snapshot_mismatches_);
        report_.set("ticks_checked", checked.value("ticks_checked", uint64_t{0}));
        report_.set("replica_mismatches", checked.value("mismatches", uint64_t{0})).set("verified", is_sound);
        report_.set("server", judge_memory("server", server_mib_))
            .set("replica", judge_memory("replica", replica_mib_));
    }

    const Settings& settings_;
    JsonObject& report_;
    std::string key_ = in_folder("server.key");
    std::string recording_ = in_folder("soak.replay");
    std::string address_;
    std::vector<std::string> faults_;
    std::vector<double> server_mib_;
    std::vector<double> replica_mib_;
    double played_ = 0;
    uint64_t visits_ = 0;
    uint64_t snapshots_ = 0;
    uint64_t snapshot_mismatches_ = 0;
};

}  // namespace

std::string make_folder(const std::string& wanted) {
    std::error_code failed;
    if (wanted.empty()) {
        std::string pattern = (std::filesystem::temp_directory_path(failed) / "borough-soak-XXXXXX").string();
        if (failed || mkdtemp(pattern.data()) == nullptr)
            throw BadInput("cannot make a temporary folder; give --folder");
        return pattern;
    }
    std::filesystem::create_directories(wanted, failed);
    if (failed) throw BadInput("cannot make the folder " + in_quotes(wanted) + ": " + failed.message());
    if (!std::filesystem::is_empty(wanted, failed)) throw BadInput("--folder: " + in_quotes(wanted) + " is not empty");
    return wanted;
}

double growth(std::span<const double> samples) {
    const size_t quarter = samples.size() / 4;
    return median(samples.last(quarter)) - median(samples.subspan(quarter, quarter));
}

std::vector<std::string> run(const Settings& settings, JsonObject& report, const std::function<bool()>& should_stop) {
    return Soak(settings, report).run(should_stop);
}

}  // namespace borough::soak
