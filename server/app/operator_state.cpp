#include "server/app/operator_state.hpp"

#include <nlohmann/json.hpp>

#include "protocol/io/log.hpp"
#include "server/session/admission_control.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

std::string stored_text(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void OperatorState::inherit(const NodeState& state, Tick tick, const ReadCommands& read_commands) {
    const OperatorData& data = state.data;
    const nlohmann::json parsed = nlohmann::json::parse(data.rest, nullptr, false);
    const nlohmann::json rest = parsed.is_object() ? parsed : nlohmann::json::object();
    unbanned_ = rest.value("unbanned", std::deque<std::string>{});
    last_id_ = rest.value("last_id", uint64_t{0});

    const Result<BanList> stored = parse_bans(data.bans);
    if (!stored) log_error("the stored bans cannot be read: ", stored.error().message);
    bans_ = stored ? *stored : BanList{};
    const NodeId writer = rest.value("writer", NodeId{0});
    const bool is_from_earlier_run = writer != node_ && share_folder(writer, node_);
    if (listed_) merge_ban_file(*listed_, is_from_earlier_run);

    scheduled_.clear();
    founder_ = state.record ? state.record->founder : 0;
    if (has_other_founder({.founder = rest.value("founder", uint64_t{0})}, state.record)) return;
    for (const nlohmann::json& entry : rest.value("scheduled", nlohmann::json::array())) {
        const Tick due = entry.at("tick");
        if (due <= tick) continue;
        const std::string body = entry.at("body");
        const Result<std::vector<TimedCommand>> timed = read_commands(body);
        if (!timed) {
            log_error("the commands for tick ", due, " are dropped: ", timed.error().message);
            continue;
        }
        std::vector<Command> commands;
        for (const TimedCommand& each : *timed) commands.push_back(each.command);
        add_batch(entry.at("id"), due, body, std::move(commands));
    }
}

void OperatorState::add_batch(uint64_t id, Tick tick, const std::string& body, std::vector<Command> commands) {
    std::string stored = stored_text({{"id", id}, {"tick", tick}, {"body", body}});
    scheduled_.emplace(tick, Batch{id, body.size(), std::move(stored), std::move(commands)});
}

void OperatorState::merge_ban_file(const BanList& listed, bool is_own) {
    for (const std::string& account : BanList(bans_)) {
        if (!is_own || listed.contains(account)) continue;
        log_info("unbanned the account ", in_quotes(account), ", as it is no longer in the ban file");
        unban(account);
    }
    for (const std::string& account : listed) {
        const bool was_unbanned = !is_own && std::ranges::count(unbanned_, account) != 0;
        if (was_unbanned || bans_.contains(account)) continue;
        if (bans_.size() < max_bans) {
            ban(account);
        } else {
            log_error("the ban of ", in_quotes(account), " is dropped: ", max_bans, " accounts are banned already");
        }
    }
}

OperatorData OperatorState::encode(uint64_t version) const {
    std::string rest = R"({"scheduled":[)";
    for (const auto& [tick, batch] : scheduled_) {
        if (!rest.ends_with('[')) rest += ',';
        rest += batch.stored;
    }
    const std::string others =
        stored_text({{"writer", node_}, {"founder", founder_}, {"unbanned", unbanned_}, {"last_id", last_id_}});
    rest.append("],").append(others, 1);
    return {version, ban_text(bans_), std::move(rest)};
}

void OperatorState::ban(const std::string& account) {
    bans_.insert(account);
    std::erase(unbanned_, account);
}

bool OperatorState::unban(const std::string& account) {
    if (bans_.erase(account) == 0) return false;
    if (unbanned_.size() == max_unbans_remembered) unbanned_.pop_front();
    unbanned_.push_back(account);
    return true;
}

Result<uint64_t> OperatorState::schedule(Tick tick, const std::string& body, std::vector<Command> commands,
                                         size_t most_bytes) {
    size_t count = commands.size();
    size_t bytes = body.size();
    for (const auto& [due, batch] : scheduled_) {
        count += batch.commands.size();
        bytes += batch.posted_bytes;
    }
    if (count > max_scheduled_commands)
        return Error{joined("at most ", max_scheduled_commands, " commands may wait for a later tick")};
    if (bytes > most_bytes)
        return Error{joined("at most ", most_bytes >> 10, " KiB of commands may wait for a later tick")};
    add_batch(++last_id_, tick, body, std::move(commands));
    return uint64_t{last_id_};
}

size_t OperatorState::cancel(std::optional<uint64_t> id) {
    return std::erase_if(
        scheduled_, [id](const auto& each) { return !each.second.is_submitted && (!id || each.second.id == *id); });
}

std::vector<Command> OperatorState::take_due(Tick tick) {
    scheduled_.erase(scheduled_.begin(), scheduled_.upper_bound(tick));
    std::vector<Command> due;
    for (auto& [its_tick, batch] : scheduled_) {
        if (its_tick > tick + 1) break;
        if (batch.is_submitted) continue;
        batch.is_submitted = true;
        due.insert(due.end(), batch.commands.begin(), batch.commands.end());
    }
    return due;
}

}  // namespace borough
