#include "server/app/replica_loop.hpp"

#include <unistd.h>

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "protocol/transport/udp.hpp"

namespace borough {

using namespace std::chrono_literals;

ReplicaOptions replica_of(const std::string& server, const ClientCredentials& credentials) {
    const Address address = Address::resolve(server).or_throw();
    ReplicaOptions options;
    options.dial = [address, secure = securer_for(credentials, {TokenKind::replica, "replica"})] {
        return secure(connect_udp(address, {.limits = {.timeout = 5s}}).or_throw());
    };
    options.id = static_cast<uint64_t>(steady_time().count()) << 22 ^ static_cast<uint64_t>(getpid());
    return options;
}

void run_replica(Replica& replica, std::optional<uint64_t> ticks) {
    Time next_status = steady_time() + 10s;
    while (replica.outcome() == Replica::Outcome::running) {
        replica.wait(20ms);
        const Time now = steady_time();
        replica.poll(now);
        // With no world it is still joining, or waiting for the server's side of a mismatch.
        const bool has_world = replica.world() != nullptr;
        const bool has_checked_enough = has_world && ticks && replica.ticks_checked() >= *ticks;
        if (stop_requested() || has_checked_enough) replica.stop();
        if (now < next_status || replica.world() == nullptr) continue;
        next_status = now + 10s;
        log_info("agrees at tick ", replica.world()->tick(), ", ", replica.behind(), " behind; ",
                 replica.ticks_checked(), " checked");
    }
    const Time give_up_at = steady_time() + 500ms;
    while (!replica.hung_up() && steady_time() < give_up_at) {
        replica.poll(steady_time());
        replica.wait(5ms);
    }
}

}  // namespace borough
