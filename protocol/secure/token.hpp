#pragma once

// Connect tokens. A game's back end mints one and hands it to a client over its own secure channel, such as HTTPS.

#include <chrono>

#include "protocol/secure/key.hpp"
#include "protocol/transport/identity.hpp"

namespace borough {

// Since 1970, in UTC.
using UnixTime = std::chrono::seconds;
UnixTime unix_time();

inline constexpr size_t max_token_name_bytes = 64;  // each of the account, the name and the world
inline constexpr size_t max_token_text_bytes = size_t{32} << 10;
inline constexpr size_t max_token_data_bytes = 512;
inline constexpr size_t max_token_servers = 16;
inline constexpr size_t max_server_address_bytes = 260;
inline constexpr size_t max_ticket_bytes = 2048;
inline constexpr std::chrono::seconds max_token_lifetime = std::chrono::hours(24 * 3660);

struct TokenRequest {
    Identity identity;                 // only the account is required
    std::vector<std::string> servers;  // "HOST:PORT" of the leader and its standbys, for the client to try
    std::string world;                 // only servers of this name take it; if empty, all that have the key
    std::chrono::seconds lifetime = std::chrono::minutes(5);  // in which to connect; a session may outlast it
};

// What a client holds. Only the ticket crosses the game's wire, and it is of no use without the secret.
struct ConnectToken {
    TokenKind kind = TokenKind::player;
    UnixTime expires{};
    std::vector<std::string> servers;
    Secret secret{};
    Bytes ticket;

    friend bool operator==(const ConnectToken&, const ConnectToken&) = default;
};

// What a server finds in a ticket.
struct Ticket {
    Identity identity;
    std::string world;
    UnixTime expires{};
    Secret secret{};
};

// Short text that is not empty, with no space at either end.
bool is_account(std::string_view text);

Result<ConnectToken> mint_token(const ServerKey& key, const TokenRequest& request, UnixTime now = unix_time());

// One line of ASCII, safe in JSON and URLs.
std::string token_text(const ConnectToken& token);
// No error repeats the text.
Result<ConnectToken> parse_token(std::string_view text);

Bytes token_bytes(const ConnectToken& token);
std::optional<ConnectToken> read_token(ByteView bytes);

// Nothing if it is damaged or was made with another key. The caller judges the expiry and the world.
std::optional<Ticket> open_ticket(const ServerKey& key, ByteView sealed);

}  // namespace borough
