#include "protocol/io/json.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/text.hpp"
#include "server/app/leader_loop.hpp"
#include "server/failover/standby.hpp"
#include "sim/world/step.hpp"
#include "sim/world/suggestions.hpp"

namespace borough {
namespace {

using http::Reply;
using http::Request;

constexpr size_t max_commands_body_bytes = size_t{1} << 20;
// Each holds a copy of the world's names. Any more are answered with no suggestions.
constexpr size_t max_explanations_waiting = 4;

http::Response answer(int status, const JsonObject& body) { return http::json_response(status, body.text() + '\n'); }
http::Response failure(int status, const std::string& why) { return answer(status, JsonObject().set("error", why)); }

// Runs in the main loop.
using OperatorJob = std::function<void(LeaderLoop&, const Reply&)>;

// `prepare` reads the request on HTTP's thread, and may throw BadInput.
void add_job_route(http::Server& http, ServerProcess& process, http::Endpoint endpoint,
                   std::function<OperatorJob(const Request&)> prepare) {
    endpoint.handle = [&process, prepare = std::move(prepare)](const Request& request, const Reply& reply) {
        try {
            const auto run = [&process, job = prepare(request), reply] {
                if (process.leader == nullptr) return reply(failure(503, "this server is a standby; ask the leader"));
                job(*process.leader, reply);
            };
            if (!process.post(run)) reply(failure(503, "too many requests are waiting"));
        } catch (const BadInput& error) {
            reply(failure(400, error.what()));
        }
    };
    http.add(std::move(endpoint));
}

void add_probe(http::Server& http, ServerProcess& process, const std::string& path, bool must_lead) {
    const auto handle = [&process, must_lead](const Request&, const Reply& reply) {
        const std::shared_ptr<const ProcessStatus> status = process.status();
        const bool healthy = steady_time() - status->at < stall_limit;
        const bool good = healthy && (!must_lead || status->role == "leader");
        JsonObject body;
        reply(
            answer(good ? 200 : 503, body.set("healthy", healthy).set("role", status->role).set("tick", status->tick)));
    };
    http.add({.path = path, .handle = handle, .needs_secret = false});
}

struct BatchProblems {
    std::vector<Problem> problems;
    std::vector<size_t> commands;  // the index of the one that each is in
    Suggestions suggestions;

    http::Response response() {
        std::vector<JsonObject> listed;
        for (size_t i = 0; i < problems.size(); ++i) {
            suggestions.add_to(problems[i]);
            listed.emplace_back()
                .set("command", commands[i])
                .set("key", problems[i].key)
                .set("message", problems[i].message);
        }
        return answer(400, JsonObject().set("error", "no command was applied").set("problems", listed));
    }
};

// Null if there are none.
std::shared_ptr<BatchProblems> problems_of(World& world, const std::vector<TimedCommand>& batch) {
    std::vector<Problem> problems;
    std::vector<size_t> commands;
    ExpectedNames spawned;
    for (size_t index = 0; index < batch.size(); ++index) {
        const auto& [tick, command] = batch[index];
        std::ranges::move(check_command(world, command, spawned), std::back_inserter(problems));
        if (tick && *tick <= world.tick()) problems.push_back({"tick", joined("tick ", *tick, " has passed")});
        if (tick != batch.front().tick) problems.push_back({"tick", "the commands of a request must be for one tick"});
        commands.resize(problems.size(), index);
        expect_spawned(command, spawned);
    }
    if (problems.empty()) return nullptr;
    Suggestions suggestions(world, problems, spawned);
    return std::make_shared<BatchProblems>(
        BatchProblems{std::move(problems), std::move(commands), std::move(suggestions)});
}

JsonObject outcome_of(const World& world) {
    std::vector<std::string> refused;
    for (const Act& act : world.acts()) {
        if (const std::optional<Refused> refusal = act.as<Refused>()) refused.emplace_back(refusal->reason.view());
    }
    return JsonObject().set("tick", world.tick()).set("refused", refused);
}

// The answer waits until what it promises would survive a failure.
Leadership::Committed when_committed(const Reply& reply, int status, const JsonObject& body) {
    return [reply, response = answer(status, body)](const Status& kept) {
        reply(kept ? response : failure(500, "it applies, but may not survive a failure: " + kept.error().message));
    };
}

void submit_now(LeaderLoop& leader, std::vector<Command> commands, const Reply& reply) {
    const auto applied = [&leader, reply](const World* world) {
        if (world == nullptr) return reply(failure(503, "no command was applied, as this server has ceased to serve"));
        leader.commit_ticks(when_committed(reply, 200, outcome_of(*world)));
    };
    if (!leader.submit(std::move(commands), applied))
        reply(failure(429, joined("at most ", max_submitted_commands, " commands may wait for the next tick")));
}

void submit_batch(ServerProcess& process, const std::string& body, const std::vector<TimedCommand>& batch,
                  const Reply& reply) {
    LeaderLoop& leader = *process.leader;
    if (const std::shared_ptr<BatchProblems> found = problems_of(leader.world(), batch)) {
        const auto explain = [found, reply] { reply(found->response()); };
        if (process.explainer.try_post(explain, max_explanations_waiting)) return;
        found->suggestions = Suggestions(leader.world(), {});
        return explain();
    }
    std::vector<Command> commands;
    commands.reserve(batch.size());
    for (const TimedCommand& each : batch) commands.push_back(each.command);
    const std::optional<Tick> later = batch.front().tick;
    if (!later) return submit_now(leader, std::move(commands), reply);

    const size_t most_bytes = process.cluster ? max_replicated_schedule_bytes : max_schedule_bytes;
    const Result<uint64_t> id = process.operator_state.schedule(*later, body, std::move(commands), most_bytes);
    if (!id) return reply(failure(429, id.error().message));
    leader.commit_operator_state(when_committed(reply, 202, JsonObject().set("tick", *later).set("id", *id)));
}

void list_scheduled(const OperatorState& state, const Reply& reply) {
    std::vector<JsonObject> batches;
    for (const auto& [tick, batch] : state.scheduled()) {
        std::vector<std::string> kinds;
        kinds.reserve(batch.commands.size());
        for (const Command& command : batch.commands) kinds.push_back(command.name);
        batches.emplace_back().set("id", batch.id).set("tick", tick).set("commands", kinds);
    }
    reply(answer(200, JsonObject().set("scheduled", batches)));
}

// Nothing stands for all.
std::optional<uint64_t> read_batch_id(const Request& request) {
    const std::string typed = request.parameter("id").value_or("");
    if (typed == "all") return std::nullopt;
    if (const std::optional<uint64_t> id = to_number<uint64_t>(typed)) return id;
    throw BadInput("say which to cancel, as in /commands?id=7 or /commands?id=all");
}

void cancel_scheduled(ServerProcess& process, std::optional<uint64_t> id, const Reply& reply) {
    const size_t cancelled = process.operator_state.cancel(id);
    if (id && cancelled == 0) return reply(failure(404, joined("no commands with the id ", *id, " are waiting")));
    log_info("requests cancelled from the queue of commands: ", cancelled);
    process.leader->commit_operator_state(when_committed(reply, 200, JsonObject().set("cancelled", cancelled)));
}

void add_command_routes(http::Server& http, ServerProcess& process) {
    const http::Endpoint post{.method = "POST", .path = "/commands", .max_bytes = max_commands_body_bytes};
    add_job_route(http, process, post, [&process](const Request& request) {
        return [&process, body = request.body, batch = process.hooks.read_commands(request.body).or_throw()](
                   LeaderLoop&, const Reply& reply) { submit_batch(process, body, batch, reply); };
    });
    add_job_route(http, process, {"GET", "/commands"}, [&process](const Request&) {
        return [&process](LeaderLoop&, const Reply& reply) { list_scheduled(process.operator_state, reply); };
    });
    add_job_route(http, process, {"DELETE", "/commands"}, [&process](const Request& request) {
        return [&process, id = read_batch_id(request)](LeaderLoop&, const Reply& reply) {
            cancel_scheduled(process, id, reply);
        };
    });
}

void add_elect_route(http::Server& http, ServerProcess& process) {
    const auto handle = [&process](const Request&, const Reply& reply) {
        const auto insist = [&process, reply] {
            if (process.standby == nullptr) return reply(failure(409, "this server is serving the world already"));
            process.standby->insist();
            reply(answer(202, JsonObject()));
        };
        if (!process.post(insist)) reply(failure(503, "too many requests are waiting"));
    };
    http.add({.method = "POST", .path = "/elect", .handle = handle});
}

http::Response reload_response(const ReloadOutcome& outcome) {
    using Kind = ReloadOutcome::Kind;
    if (outcome.kind == Kind::unavailable) return failure(503, outcome.lines.at(0));
    JsonObject body;
    if (outcome.kind == Kind::refused)
        return answer(400, body.set("error", "the reload is refused").set("mistakes", outcome.lines));
    body.set("tick", outcome.tick).set("changed", outcome.kind == Kind::applied);
    return answer(200, body.set("report", outcome.lines));
}

void add_reload_route(http::Server& http, ServerProcess& process) {
    const auto handle = [&process](const Request&, const Reply& reply) {
        if (!process.reloader) return reply(failure(409, "this server was started with no scenario file"));
        process.reloader->request([reply](const ReloadOutcome& outcome) { reply(reload_response(outcome)); });
    };
    http.add({.method = "POST", .path = "/reload", .handle = handle});
}

size_t expel_for(LeaderLoop& leader, const AccountRequest& target, Goodbye::Reason why) {
    const std::string verb(reason_name(why));
    log_info(verb, " the account ", in_quotes(target.account),
             target.reason.empty() ? "" : ": " + in_quotes(target.reason));
    return leader.server().expel(target.account,
                                 {why, target.reason.empty() ? verb + " by the server's operator" : target.reason});
}

void change_ban(ServerProcess& process, LeaderLoop& leader, const AccountRequest& target, bool ban,
                const Reply& reply) {
    OperatorState& state = process.operator_state;
    JsonObject result;
    if (ban) {
        if (state.bans().size() >= max_bans && !state.bans().contains(target.account))
            return reply(failure(409, joined(max_bans, " accounts are banned already")));
        state.ban(target.account);
        result.set("connections", expel_for(leader, target, Goodbye::Reason::banned));
    } else if (state.unban(target.account)) {
        log_info("unbanned the account ", in_quotes(target.account));
    } else {
        return reply(failure(404, in_quotes(target.account) + " is not banned"));
    }
    leader.commit_operator_state(when_committed(reply, 200, result));
}

void list_players(LeaderLoop& leader, const Reply& reply) {
    std::vector<JsonObject> all;
    for (const Admitted& who : leader.server().admitted()) {
        all.emplace_back()
            .set("role", who.role)
            .set("account", who.account)
            .set("name", who.name)
            .set("address", who.address);
    }
    reply(answer(200, JsonObject().set("players", all)));
}

void start_handover(LeaderLoop& leader, const Reply& reply) {
    reply(leader.request_handover() ? answer(202, JsonObject().set("tick", leader.world().tick()))
                                    : failure(409, "no standby can take over"));
}

}  // namespace

void add_operator_routes(http::Server& http, ServerProcess& process) {
    http.add({.path = "/metrics", .handle = [&process](const Request&, const Reply& reply) {
                  reply({200, process.status()->metrics.text(), "text/plain; version=0.0.4; charset=utf-8"});
              }});
    add_probe(http, process, "/healthz", false);
    add_probe(http, process, "/readyz", true);
    add_job_route(http, process, {"GET", "/players"}, [](const Request&) { return list_players; });
    add_job_route(http, process, {"POST", "/handover"}, [](const Request&) { return start_handover; });
    add_command_routes(http, process);
    add_elect_route(http, process);
    add_reload_route(http, process);
    add_job_route(http, process, {"POST", "/kick"}, [](const Request& request) {
        return [target = read_account_request(request.body).or_throw()](LeaderLoop& leader, const Reply& reply) {
            reply(answer(200, JsonObject().set("connections", expel_for(leader, target, Goodbye::Reason::kicked))));
        };
    });
    for (const bool ban : {true, false}) {
        add_job_route(http, process, {"POST", ban ? "/ban" : "/unban"}, [&process, ban](const Request& request) {
            return [&process, ban, target = read_account_request(request.body).or_throw()](
                       LeaderLoop& leader, const Reply& reply) { change_ban(process, leader, target, ban, reply); };
        });
    }
    add_job_route(http, process, {"GET", "/bans"}, [&process](const Request&) {
        return [&process](LeaderLoop&, const Reply& reply) {
            const BanList& bans = process.operator_state.bans();
            reply(answer(200, JsonObject().set("bans", std::vector(bans.begin(), bans.end()))));
        };
    });
}

}  // namespace borough
