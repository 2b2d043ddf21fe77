#pragma once

// Who may not come in, whatever their role, and a count of those who were turned away.

#include <set>

#include "protocol/messages/handshake.hpp"
#include "protocol/transport/transport.hpp"

namespace borough {

inline constexpr size_t max_bans = 10'000;
inline constexpr uint32_t max_refusals_logged_per_second = 20;

class AdmissionControl {
public:
    // `identity` is null on a server with no key.
    std::optional<Goodbye> check(const Hello& hello, const Identity* identity) const;
    void note_refusal(const std::string& address, const Goodbye& goodbye, Time now);

    // By the number of the Goodbye's reason.
    const std::array<uint64_t, 256>& refusals() const { return refusals_; }

    std::set<std::string, std::less<>> banned;  // accounts
    // While the server drains: the only accounts that may still come in to play.
    std::optional<std::set<std::string, std::less<>>> last_players;

private:
    std::array<uint64_t, 256> refusals_{};
    Time second_began_{};
    uint32_t logged_ = 0;
};

// With no key, a peer's name is all that there is to go by.
inline const std::string& account_of(const Hello& hello, const Identity* identity) {
    return identity != nullptr ? identity->account : hello.name;
}

}  // namespace borough
