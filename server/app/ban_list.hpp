#pragma once

#include <optional>
#include <set>
#include <string>

#include "sim/core/result.hpp"

namespace borough {

using BanList = std::set<std::string, std::less<>>;

inline constexpr size_t max_reason_bytes = 512;

// The body of POST /kick, /ban or /unban.
struct AccountRequest {
    std::string account;
    std::string reason;
};

// Any bytes are safe to pass.
Result<AccountRequest> read_account_request(std::string_view body);

// One account a line.
std::string ban_text(const BanList& bans);
Result<BanList> parse_bans(std::string_view text);

// Nothing if there is no such file. One that could not be made is found out now.
std::optional<BanList> open_ban_file(const std::string& path);

}  // namespace borough
