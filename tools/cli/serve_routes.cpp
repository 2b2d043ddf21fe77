#include "server/ops/log.hpp"
#include "sim/world/step.hpp"
#include "tools/cli/serving.hpp"
#include "tools/scenario/json_commands.hpp"

namespace borough::cli {
namespace {

using http::Reply;
using http::Request;
using scenario::TimedCommand;

constexpr size_t max_commands_body_bytes = size_t{1} << 20;
constexpr size_t max_reason_bytes = 512;

http::Response answer(int status, const JsonObject& body) { return http::json_response(status, body.text() + '\n'); }
http::Response failure(int status, const std::string& why) { return answer(status, JsonObject().set("error", why)); }

// Runs in the main loop.
using OperatorJob = std::function<void(Serving&, const Reply&)>;

// `prepare` reads the request on HTTP's thread, and may throw BadInput.
void add_job_route(http::Server& http, Station& station, http::Route route,
                   std::function<OperatorJob(const Request&)> prepare) {
    route.handle = [&station, prepare = std::move(prepare)](const Request& request, const Reply& reply) {
        try {
            const auto run = [job = prepare(request), reply](Serving* serving) {
                if (serving == nullptr) return reply(failure(503, "this server is a standby; ask the leader"));
                job(*serving, reply);
            };
            if (!station.post(run)) reply(failure(503, "too many requests are waiting"));
        } catch (const BadInput& error) {
            reply(failure(400, error.what()));
        }
    };
    http.add(std::move(route));
}

void add_probe(http::Server& http, Station& station, const std::string& path, bool must_lead) {
    const auto handle = [&station, must_lead](const Request&, const Reply& reply) {
        const std::shared_ptr<const Condition> condition = station.condition();
        const bool healthy = steady_time() - condition->at < stall_limit;
        const bool good = healthy && (!must_lead || condition->role == "leader");
        JsonObject body;
        reply(answer(good ? 200 : 503,
                     body.set("healthy", healthy).set("role", condition->role).set("tick", condition->tick)));
    };
    http.add({.path = path, .handle = handle, .needs_secret = false});
}

std::vector<JsonObject> problems_of(World& world, const std::vector<TimedCommand>& batch) {
    std::vector<JsonObject> problems;
    std::vector<std::string> spawned;
    for (size_t index = 0; index < batch.size(); ++index) {
        const auto& [tick, command] = batch[index];
        std::vector<Problem> found = check_command(world, command, spawned);
        if (tick && *tick <= world.tick()) found.push_back({"tick", joined("tick ", *tick, " has passed")});
        if (tick != batch.front().tick) found.push_back({"tick", "the commands of a request must be for one tick"});
        for (const Problem& problem : found) {
            problems.emplace_back().set("command", index).set("key", problem.key).set("message", problem.message);
        }
        const Value* name = same_keyword(command.name, "spawn") ? command.find("name") : nullptr;
        if (name != nullptr && !name->texts.empty()) spawned.push_back(name->texts[0]);
    }
    return problems;
}

JsonObject outcome_of(const World& world) {
    std::vector<std::string> refused;
    for (const Act& act : world.acts()) {
        if (const std::optional<Refused> refusal = act.as<Refused>()) refused.emplace_back(refusal->reason.view());
    }
    return JsonObject().set("tick", world.tick()).set("refused", refused);
}

void submit_batch(Serving& serving, const std::vector<TimedCommand>& batch, const Reply& reply) {
    if (const std::vector<JsonObject> problems = problems_of(serving.world(), batch); !problems.empty()) {
        return reply(answer(400, JsonObject().set("error", "no command was applied").set("problems", problems)));
    }
    std::vector<Command> commands;
    commands.reserve(batch.size());
    for (const TimedCommand& each : batch) commands.push_back(each.command);
    const std::optional<Tick> later = batch.front().tick;
    std::function<void(const World&)> applied;
    if (!later) applied = [reply](const World& world) { reply(answer(200, outcome_of(world))); };
    if (!serving.schedule(later.value_or(serving.world().tick() + 1), std::move(commands), std::move(applied))) {
        return reply(failure(429, joined("at most ", max_submitted_commands, " commands may wait")));
    }
    if (later) reply(answer(202, JsonObject().set("tick", *later)));
}

struct Sanction {
    std::string account;
    std::string reason;
};

Sanction read_sanction(const Request& request) {
    const std::vector<std::string> texts = scenario::read_json_texts(request.body, {"account", "reason"}).or_throw();
    check_account(texts[0]).or_throw();
    if (texts[1].size() > max_reason_bytes) throw BadInput(joined("a reason has at most ", max_reason_bytes, " bytes"));
    return {texts[0], texts[1]};
}

size_t expel_for(Serving& serving, const Sanction& sanction, Goodbye::Reason why) {
    const std::string verb(reason_name(why));
    log_info(verb, " the account ", in_quotes(sanction.account),
             sanction.reason.empty() ? "" : ": " + in_quotes(sanction.reason));
    return serving.server().expel(
        sanction.account, {why, sanction.reason.empty() ? verb + " by the server's operator" : sanction.reason});
}

void change_ban(Station& station, Serving& serving, const Sanction& sanction, bool ban, const Reply& reply) {
    JsonObject result;
    if (ban) {
        if (station.bans.size() >= max_bans)
            return reply(failure(409, joined(max_bans, " accounts are banned already")));
        station.bans.insert(sanction.account);
        result.set("connections", expel_for(serving, sanction, Goodbye::Reason::banned));
    } else if (station.bans.erase(sanction.account) == 0) {
        return reply(failure(404, in_quotes(sanction.account) + " is not banned"));
    }
    serving.apply_bans();
    station.save_bans([reply, result](const Status& saved) {
        reply(saved ? answer(200, result) : failure(500, "it applies, but was not saved: " + saved.error().message));
    });
}

void list_players(Serving& serving, const Reply& reply) {
    std::vector<JsonObject> all;
    for (const Admitted& who : serving.server().admitted()) {
        all.emplace_back()
            .set("role", who.role)
            .set("account", who.account)
            .set("name", who.name)
            .set("address", who.address);
    }
    reply(answer(200, JsonObject().set("players", all)));
}

void start_handover(Serving& serving, const Reply& reply) {
    reply(serving.request_handover() ? answer(202, JsonObject().set("tick", serving.world().tick()))
                                     : failure(409, "no standby can take over"));
}

}  // namespace

void add_operator_routes(http::Server& http, Station& station) {
    http.add({.path = "/metrics", .handle = [&station](const Request&, const Reply& reply) {
                  reply({200, station.condition()->metrics.text(), "text/plain; version=0.0.4; charset=utf-8"});
              }});
    add_probe(http, station, "/healthz", false);
    add_probe(http, station, "/readyz", true);
    add_job_route(http, station, {"GET", "/players"}, [](const Request&) { return list_players; });
    add_job_route(http, station, {"POST", "/handover"}, [](const Request&) { return start_handover; });
    add_job_route(http, station, {.method = "POST", .path = "/commands", .max_bytes = max_commands_body_bytes},
                  [](const Request& request) {
                      return [batch = scenario::read_json_commands(request.body).or_throw()](
                                 Serving& serving, const Reply& reply) { submit_batch(serving, batch, reply); };
                  });
    add_job_route(http, station, {"POST", "/kick"}, [](const Request& request) {
        return [sanction = read_sanction(request)](Serving& serving, const Reply& reply) {
            reply(answer(200, JsonObject().set("connections", expel_for(serving, sanction, Goodbye::Reason::kicked))));
        };
    });
    for (const bool ban : {true, false}) {
        add_job_route(http, station, {"POST", ban ? "/ban" : "/unban"}, [&station, ban](const Request& request) {
            return [&station, ban, sanction = read_sanction(request)](Serving& serving, const Reply& reply) {
                change_ban(station, serving, sanction, ban, reply);
            };
        });
    }
    add_job_route(http, station, {"GET", "/bans"}, [&station](const Request&) {
        return [&station](Serving&, const Reply& reply) {
            reply(answer(200, JsonObject().set("bans", std::vector(station.bans.begin(), station.bans.end()))));
        };
    });
}

}  // namespace borough::cli
