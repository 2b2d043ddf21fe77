#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "server/session/admission_control.hpp"
#include "server/session/arrivals.hpp"
#include "server/session/extensions.hpp"

namespace borough {

struct ServerSettings {
    uint32_t max_clients = 1024;  // players
    Metres view_radius = 100_m;
    uint32_t kbit_per_client = 256;
};

// Connections beside the players: replicas, those that have not said who they are, and those being told of a refusal.
inline constexpr uint32_t spare_connections = 64;
inline constexpr Time hello_timeout = std::chrono::seconds(10);
inline constexpr size_t max_submitted_commands = 4096;  // for one tick

// What a server's transport should be opened with.
TransportLimits transport_limits(const ServerSettings& settings);

struct ServerCounts {
    uint32_t players = 0;  // now
    uint64_t joins = 0;
    uint64_t refusals = 0;
    uint64_t bad_messages = 0;  // damaged, or over the rate limit
    uint64_t snapshots = 0;
    uint64_t records = 0;
    uint64_t deferred_records = 0;  // put off to a later snapshot by the budget
    uint64_t dropped_acts = 0;      // over one client's limit for a tick
    uint32_t spectators = 0;        // now
    uint64_t failed_tries = 0;      // whole views that were written and did not fit
};

struct Admitted {
    std::string role;
    std::string account;
    std::string name;
    std::string address;
};

class Players;

// Serves one world. It has no clock and no thread: its owner calls poll() often and tick() at the tick rate.
class Server {
public:
    // The world may be at any tick; players that it has from an earlier server have 30 s to return. It, the set-up
    // (for its events) and the transport must outlive the server, as must observers and role handlers.
    Server(World& world, const Setup& setup, Transport& transport, const ServerSettings& settings = {});
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    void add_observer(TickObserver& observer) { observers_.push_back(&observer); }
    void add_role(std::string_view role, RoleHandler& handler) { roles_.emplace_back(role, &handler); }

    // Told when a tick begins, and when each of tick_parts() has ended.
    void set_stopwatch(std::function<void(std::optional<size_t> part)> lap) { lap_ = std::move(lap); }
    // The systems, and then the server's own work.
    std::vector<std::string> tick_parts() const;

    // Reads the network and answers what needs no tick.
    void poll(Time now);
    // Makes the next tick. A server that is behind can save time by leaving its snapshots out.
    void tick(Time now, bool with_snapshots = true);
    // After the last tick: whether every role has finished what it was doing. Keep polling until it is true.
    bool wind_down(Time now);
    // Tells every peer that the server is going, and refuses new ones. Keep polling until connections() is 0.
    void stop(Time now, const Goodbye& goodbye = {Goodbye::Reason::shutdown, "the server is shutting down"});

    // For the next tick, after the scenario's events. False if too many are waiting.
    bool submit(Command command);
    // The same, whatever is waiting, for commands that have a limit of their own.
    void submit_all(std::vector<Command> commands);
    // Ends every connection of an account, but for replicas, with this Goodbye, and says how many there were.
    size_t expel(std::string_view account, const Goodbye& goodbye);

    std::vector<Admitted> admitted() const;

    AdmissionControl& admission() { return admission_; }
    const AdmissionControl& admission() const { return admission_; }
    Players& players() { return *players_; }
    const World& world() const { return world_; }
    Transport& transport() const { return transport_; }
    size_t connections() const;
    ServerCounts counts() const;

private:
    void handle(const TransportEvent& event, Time now);
    std::optional<Goodbye> greet(PeerId peer, ByteView bytes, Time now);
    void refuse(PeerId peer, const Goodbye& goodbye, Time now);
    void pump_and_flush(Time now);

    World& world_;
    const Setup& setup_;
    Transport& transport_;
    std::unique_ptr<Players> players_;
    std::unordered_map<PeerId, RoleHandler*> handlers_;  // null until the peer is admitted
    std::map<PeerId, Time> hello_due_;
    std::map<PeerId, Admitted> admitted_;
    std::vector<TickObserver*> observers_;
    std::vector<std::pair<std::string, RoleHandler*>> roles_;
    TickInputs inputs_;
    Arrivals arrivals_;
    std::function<void(std::optional<size_t>)> lap_ = [](std::optional<size_t>) {};
    AdmissionControl admission_;
    std::optional<Goodbye> farewell_;  // once it has stopped
};

}  // namespace borough
