// The host's bridge, between a server and a client on a simulated network.

#include <doctest/doctest.h>
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <set>
#include <thread>

#include "client-sdk/src/session.hpp"
#include "content/scenario/scenario.hpp"
#include "game-sdk/host/host_bridge.hpp"
#include "game-sdk/host/host_jobs.hpp"
#include "game-sdk/src/game_definition.hpp"
#include "protocol/io/log.hpp"
#include "protocol/transport/memory_network.hpp"
#include "server/session/server.hpp"

namespace borough::game {
namespace {

struct Gift {
    uint32_t size = 0;

    static constexpr std::string_view label = "gift";
    static constexpr auto fields() { return field_list(field("size", &Gift::size)); }
};

// A join gives an act with what was loaded, and so does the command.
Registry gift_registry() {
    Game game("gifts", 1, {});
    game.act<Gift>();
    game.command<Gift>([](World& world, const Gift& gift) {
        world.emit(gift);
        return Status{};
    });
    game.on_joining([](World& world, Joining& joining) {
        world.emit(joining.data<Gift>().or_throw());
        return Status{};
    });
    game.on_leave([](World& world, const Player& player) { world.emit(Gift{99}, player.entity); });
    return Access::definition(game).registry();
}

class Served {
public:
    explicit Served(const std::function<Status(Host&)>& open) : bridge(open_host_bridge(registry_, {open})) {
        bridge->attach(server_);
        set_log_level(LogLevel::off);
    }

    sdk::Session& connect(const std::string& name) {
        const sdk::ServerCandidate route{"here",
                                         [this]() -> Result<std::unique_ptr<Transport>> { return network_.connect(); }};
        return clients_.emplace_back(std::vector{route}, sdk::Options{.name = name},
                                     Bytes(16, static_cast<uint8_t>(clients_.size())));
    }

    // The host's thread runs in real time, so the simulated clock is held back as the wait grows.
    void run_until(FunctionRef<bool()> done) {
        for (int tick = 0; !done(); ++tick) {
            REQUIRE(tick < 600);
            std::this_thread::sleep_for(std::chrono::microseconds(tick * tick / 2));
            now_ += std::chrono::milliseconds(33);
            server_.poll(now_);
            server_.tick(now_);
            for (sdk::Session& client : clients_) client.update(now_);
        }
    }

private:
    Registry registry_ = gift_registry();
    scenario::Loaded loaded_ = scenario::load_scenario(registry_, {.text = "map = 'open'"});
    MemoryNetwork network_{1};
    std::unique_ptr<Transport> transport_ = network_.listen(transport_limits({}));
    Server server_{*loaded_.world, loaded_.setup, *transport_};
    std::deque<sdk::Session> clients_;
    Time now_ = std::chrono::seconds(1000);

public:
    std::unique_ptr<HostBridge> bridge;
};

}  // namespace

TEST_CASE("a host admits and refuses players, hears acts and messages in order, and answers") {
    std::string heard;
    std::atomic<int> acts = 0;
    Served served([&](Host& host) {
        host.on_join([](const Applicant& applicant, const Admission& admission) {
            if (applicant.name == "Cy") throw BadInput("the database has gone");
            if (applicant.name == "Bob") return admission.refuse("you are banned");
            admission.accept({{"size", 7}});
        });
        host.on_message([host](const Player& player, std::span<const uint8_t> message) {
            host.command("gift", {{"size", uint32_t{message[0]}}}).or_throw();
            host.send(player.id, message).or_throw();
        });
        host.on_act<Gift>([&, host](const Gift& gift, const Delivery& delivery) {
            heard += joined(gift.size, delivery.player ? delivery.player->name : "", ";");
            ++acts;
            return gift.size == 5 ? host.kick(1, "enough") : Status{};
        });
        CHECK_FALSE(host.command("leave", {{"player", 1}}));
        return Status{};
    });
    sdk::Session& ann = served.connect("Ann");
    const sdk::Session& bob = served.connect("Bob");
    const sdk::Session& cy = served.connect("Cy");
    served.run_until(
        [&] { return ann.self() != nullptr && bob.state() == sdk::State::closed && cy.state() == sdk::State::closed; });
    CHECK(bob.close_message().find("you are banned") != std::string::npos);
    CHECK(cy.close_message().find("could not admit") != std::string::npos);

    REQUIRE(ann.send(Bytes{3}));
    served.run_until([&] { return !ann.messages().empty(); });
    CHECK(ann.messages()[0][0] == 3);
    REQUIRE(ann.send(Bytes{5}));
    served.run_until([&] { return acts == 4 && ann.close_reason() == sdk::CloseReason::kicked; });
    CHECK(served.bridge->finish().acts_lost == 0);
    CHECK(heard == "7;3;5;99Ann;");
}

TEST_CASE("an act that the host fails at comes again with its id, and no other act ever has that id") {
    std::vector<std::string> tried;
    for (int run = 0; run < 2; ++run) {
        std::optional<Host> kept;
        std::atomic<int> tries = 0;
        Served served([&](Host& host) {
            kept = host;
            host.on_act("gift", [&](const Delivery& delivery) -> Status {
                tried.push_back(delivery.id);
                if (++tries == 1) return Error{"the database is locked"};
                return {};
            });
            host.command("gift").or_throw();
            return host.command("gift");
        });
        served.run_until([&] { return tries > 0; });
        const HostTotals totals = served.bridge->finish();
        CHECK(totals.acts == 2);
        CHECK(totals.acts_lost == 0);
        CHECK_FALSE(kept->command("gift"));
    }
    REQUIRE(tried.size() == 6);
    CHECK(tried[0] == tried[1]);
    CHECK(std::set(tried.begin(), tried.end()).size() == 4);
}

TEST_CASE("a host's handlers have the scheduling policy and the signals of the program") {
    const auto conditions = [] {
        int policy = 0;
        sched_param priority{};
        pthread_getschedparam(pthread_self(), &policy, &priority);
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
        return std::pair(policy, sigismember(&blocked, SIGPIPE));
    };
    std::pair in_handler(-1, -1);
    const auto handler = [&] {
        in_handler = conditions();
        return Status{};
    };
    HostJobs jobs;
    CHECK(jobs.add({"a", handler}));
    jobs.finish({});
    CHECK(in_handler == conditions());
}

TEST_CASE("acts that a host never takes are counted") {
    set_log_level(LogLevel::off);
    HostJobs jobs;
    CHECK(jobs.add({"a", [] { return Status{Error{"no"}}; }, true}));
    size_t queued = 0;
    while (jobs.add({"b", [] { return Status{}; }, true})) ++queued;
    CHECK(queued >= max_waiting_host_jobs - 1);
    jobs.finish({});
    CHECK(jobs.acts_lost() == 2);
    CHECK(jobs.acts_done() == queued);
}

}  // namespace borough::game
