#include "server/session/admission_control.hpp"

#include "protocol/io/log.hpp"
#include "sim/core/text.hpp"

namespace borough {

std::optional<Goodbye> AdmissionControl::check(const Hello& hello, const Identity* identity) const {
    if (identity != nullptr) {
        const std::string_view kind = token_kind_names[static_cast<size_t>(identity->kind)];
        if (kind != hello.role) {
            return Goodbye{Goodbye::Reason::token, joined("the connect token is a ", kind,
                                                          "'s, and not good for the role ", in_quotes(hello.role))};
        }
    }
    if (hello.role == replica_role) return std::nullopt;
    if (last_players && !last_players->contains(account_of(hello, identity))) {
        return Goodbye{Goodbye::Reason::shutdown, "the server is shutting down, and takes nobody new"};
    }
    if (banned.contains(account_of(hello, identity))) return Goodbye{Goodbye::Reason::banned, "this account is banned"};
    return std::nullopt;
}

void AdmissionControl::note_refusal(const std::string& address, const Goodbye& goodbye, Time now) {
    ++refusals_[static_cast<size_t>(goodbye.reason)];
    if (now - second_began_ >= std::chrono::seconds(1)) {
        second_began_ = now;
        logged_ = 0;
    }
    // Strangers must not be able to fill a disk.
    if (++logged_ <= max_refusals_logged_per_second) log_info("refused ", address, ": ", goodbye.text);
}

}  // namespace borough
