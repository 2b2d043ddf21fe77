#include "game-sdk/host/host_bridge.hpp"

#include <deque>
#include <mutex>
#include <random>

#include "game-sdk/host/host_jobs.hpp"
#include "protocol/io/log.hpp"
#include "protocol/messages/session.hpp"
#include "server/session/players.hpp"
#include "sim/mechanics/player_index.hpp"
#include "sim/world/serving.hpp"

namespace borough::game {
namespace {

constexpr size_t max_waiting_requests = 16'384;
// The rest of a tick's room is for operators.
constexpr size_t requests_per_tick = max_submitted_commands / 4;

}  // namespace

struct Host::Shared {
    // False if the server has no room for it yet.
    using Request = std::function<bool(Server&)>;

    const Registry* registry = nullptr;
    bool is_opening = true;
    std::function<void(const Applicant&, Admission)> admit;
    std::vector<std::pair<const Schema*, std::function<Status(const Delivery&)>>> takers;
    std::function<void(const Player&, std::span<const uint8_t>)> take_message;
    std::vector<std::string> commands;  // those that a host may give

    std::mutex mutex;
    std::deque<Request> requests;
    bool has_stopped = false;

    Shared& opening() {
        if (!is_opening) throw BadInput("a host's handlers are set inside Game::host(), and not later");
        return *this;
    }

    Status ask(Request request) {
        const std::lock_guard lock(mutex);
        if (has_stopped) return Error{"the server has stopped"};
        if (requests.size() >= max_waiting_requests) return Error{"too much is waiting for the server"};
        requests.push_back(std::move(request));
        return {};
    }
};

void Host::on_join(std::function<void(const Applicant&, Admission)> admit) {
    shared_->opening().admit = std::move(admit);
}

void Host::on_act(const std::string& name, std::function<Status(const Delivery&)> take) {
    Shared& shared = shared_->opening();
    shared.takers.emplace_back(shared.registry->find_act(name).or_throw(), std::move(take));
}

void Host::on_message(std::function<void(const Player&, std::span<const uint8_t>)> take) {
    shared_->opening().take_message = std::move(take);
}

Status Host::command(const std::string& name, const Arguments& arguments) const {
    const std::vector<std::string_view> known(shared_->commands.begin(), shared_->commands.end());
    if (std::count(known.begin(), known.end(), as_keyword(name)) == 0)
        return Error{unknown_name("command", name, known)};
    return shared_->ask(
        [command = Command{name, sim_arguments(arguments)}](Server& server) { return server.submit(command); });
}

Status Host::send(uint32_t player, std::span<const uint8_t> message) const {
    if (message.size() > max_game_message_bytes)
        return Error{joined("a message may have ", max_game_message_bytes, " bytes at most")};
    return shared_->ask([player, bytes = Bytes(message.begin(), message.end())](Server& server) {
        server.players().send(player, bytes);
        return true;
    });
}

Status Host::kick(uint32_t player, const std::string& why) const {
    return shared_->ask([player, why](Server& server) {
        server.players().kick(player, why);
        return true;
    });
}

namespace {

class GameHostBridge final : public HostBridge, public TickObserver {
public:
    explicit GameHostBridge(std::shared_ptr<Access::SharedHost> host) : host_(std::move(host)) {}
    ~GameHostBridge() override { close(); }
    GameHostBridge(const GameHostBridge&) = delete;
    GameHostBridge& operator=(const GameHostBridge&) = delete;

    void attach(Server& server) override {
        server_ = &server;
        std::random_device chance;
        server.submit(serving_command(uint64_t{chance()} << 32 | chance()));
        player_index_.update(server.world());
        PlayerHooks hooks;
        if (host_->admit)
            hooks.admit = [this](const borough::Applicant& applicant, const JoinReply& reply) {
                admit(applicant, reply);
            };
        if (host_->take_message)
            hooks.message = [this](uint32_t player, ByteView bytes) { pass_message(player, bytes); };
        server.players().set_hooks(std::move(hooks));
        server.add_observer(*this);
    }

    void after_tick(const SimWorld& world, const TickInputs& /*inputs*/, uint64_t /*hash*/) override {
        if (!host_->takers.empty()) player_index_.update(world);
        for (size_t i = 0; i < world.acts().size(); ++i) {
            for (const auto& [kind, take] : host_->takers) {
                if (kind == world.acts()[i].type) deliver(world, i, take);
            }
        }
        const std::lock_guard lock(host_->mutex);
        for (size_t left = std::min(host_->requests.size(), requests_per_tick); left > 0; --left) {
            if (!host_->requests.front()(*server_)) break;
            host_->requests.pop_front();
        }
    }

    HostTotals finish() override {
        close();
        return {jobs_.acts_done(), jobs_.acts_lost()};
    }

private:
    void admit(const borough::Applicant& applicant, const JoinReply& reply) {
        const Admission admission = Access::admission([reply](const Arguments& data, const std::string* refusal) {
            refusal != nullptr ? reply.refuse(*refusal) : reply.accept(sim_arguments(data));
        });
        const auto ask = [this, admission, who = Applicant{applicant.name, applicant.account, applicant.data}] {
            try {
                host_->admit(who, admission);
            } catch (const std::exception&) {
                admission.refuse("the game could not admit you");
                throw;
            }
            return Status{};
        };
        if (!jobs_.add({"the join of " + in_quotes(applicant.name), ask})) reply.refuse("the game is too busy");
    }

    void pass_message(uint32_t id, ByteView bytes) {
        const uint32_t row = player_row(server_->world(), id);
        if (row == no_row) return;
        const Player player = public_player(server_->world().table<borough::Player>().get(row));
        const auto pass = [this, player, message = Bytes(bytes.begin(), bytes.end())] {
            host_->take_message(player, message);
            return Status{};
        };
        // Clients are promised that messages arrive, so one that cannot ends the session.
        if (!jobs_.add({"a message of " + in_quotes(player.name), pass}))
            (void)Access::host(host_).kick(id, "the game is too busy");
    }

    void deliver(const SimWorld& world, size_t index, const std::function<Status(const Delivery&)>& take) {
        Delivery delivery{act_id(world, index), world.tick(), Access::act(world.acts()[index]), {}};
        if (const PlayerIndex::Member* member = player_index_.find(delivery.act.by()))
            delivery.player = public_player(
                {.id = member->id, .name = member->name, .entity = member->entity, .account = member->account});
        jobs_.add({joined("the act ", delivery.act.name(), " ", delivery.id),
                   [&take, delivery] { return take(delivery); }, true});
    }

    // A handler may hold a copy of its Host, so they are dropped here, and with them whatever they keep open.
    void close() {
        {
            const std::lock_guard lock(host_->mutex);
            host_->has_stopped = true;
        }
        jobs_.finish(parting_patience);
        host_->admit = nullptr;
        host_->takers.clear();
        host_->take_message = nullptr;
    }

    Server* server_ = nullptr;
    std::shared_ptr<Access::SharedHost> host_;
    PlayerIndex player_index_;
    HostJobs jobs_;
};

}  // namespace

std::unique_ptr<HostBridge> open_host_bridge(const Registry& registry,
                                             const std::vector<std::function<Status(Host&)>>& hosts) {
    const auto shared = std::make_shared<Access::SharedHost>();
    shared->registry = &registry;
    for (const CommandInfo& command : shared->registry->commands()) {
        if (command.use == CommandUse::any) shared->commands.push_back(command.name);
    }
    Host host = Access::host(shared);
    for (const auto& open : hosts) open(host).or_throw();
    shared->is_opening = false;
    return std::make_unique<GameHostBridge>(shared);
}

}  // namespace borough::game
