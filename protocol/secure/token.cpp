#include "protocol/secure/token.hpp"

#include <sodium.h>

#include <algorithm>
#include <charconv>

#include "protocol/secure/primitives.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

using secure::count_size;

constexpr std::string_view token_family = "borough-token-";
constexpr std::string_view token_prefix = "borough-token-1.";
constexpr std::string_view ticket_context = "borough-ticket-1";
constexpr size_t ticket_nonce_bytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr size_t ticket_tag_bytes = crypto_aead_xchacha20poly1305_ietf_ABYTES;
constexpr int token_base64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

bool is_short_text(std::string_view text, size_t longest) {
    const auto is_control = [](uint8_t c) { return c < ' ' || c == 0x7f; };
    return text.size() <= longest && is_utf8(text) && std::none_of(text.begin(), text.end(), is_control);
}

bool is_host_and_port(std::string_view text) {
    const size_t colon = text.find(':');
    if (colon == 0 || colon == std::string_view::npos || !is_short_text(text, max_server_address_bytes)) return false;
    uint16_t port = 0;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data() + colon + 1, end, port).ptr == end && port != 0;
}

Status check_claims(const Identity& identity, std::string_view world) {
    if (static_cast<size_t>(identity.kind) >= token_kind_names.size()) return Error{"there is no such kind of token"};
    if (identity.account.empty()) return Error{"a token needs an account"};
    using Named = std::pair<std::string, std::string_view>;
    for (const auto& [what, text] : {Named{"name", identity.name}, {"account", identity.account}, {"world", world}}) {
        if (is_short_text(text, max_token_name_bytes)) continue;
        return Error{"a token's " + what + " must be UTF-8 text of at most " + std::to_string(max_token_name_bytes) +
                     " bytes, with no control characters"};
    }
    if (!is_account(identity.account)) return Error{"a token's account may not start or end with a space"};
    if (identity.data.size() > max_token_data_bytes) {
        return Error{"a token carries at most " + std::to_string(max_token_data_bytes) + " bytes of data"};
    }
    return {};
}

Status check_servers(const std::vector<std::string>& servers) {
    if (servers.size() > max_token_servers) {
        return Error{"a token names at most " + std::to_string(max_token_servers) + " servers"};
    }
    for (const std::string& server : servers) {
        if (!is_host_and_port(server)) return Error{in_quotes(server) + " is not HOST:PORT, such as 127.0.0.1:7777"};
    }
    return {};
}

// Tokens and tickets begin alike.
void write_token_head(Packer& out, const ConnectToken& token) {
    out.fixed(static_cast<uint8_t>(token.kind), 1);
    out.fixed(static_cast<uint64_t>(token.expires.count()), 8);
    out.raw(token.secret);
}

void read_token_head(Unpacker& in, TokenKind& kind, UnixTime& expires, Secret& secret) {
    kind = static_cast<TokenKind>(in.fixed(1));
    // So that no sum of times overflows.
    expires = UnixTime(std::min(in.fixed(8), uint64_t{1} << 40));
    std::ranges::copy(in.raw(secret.size()), secret.begin());
}

Bytes seal_ticket(const Secret& key, const ConnectToken& token, const TokenRequest& request) {
    Bytes plain;
    Packer out(plain);
    write_token_head(out, token);
    for (const std::string& text : {request.identity.account, request.identity.name, request.world})
        out.text(text, count_size);
    out.bytes(request.identity.data, count_size);
    Bytes sealed(ticket_nonce_bytes + plain.size() + ticket_tag_bytes);
    secure::fill_random({sealed.data(), ticket_nonce_bytes});
    crypto_aead_xchacha20poly1305_ietf_encrypt(&sealed[ticket_nonce_bytes], nullptr, plain.data(), plain.size(),
                                               text_bytes(ticket_context).data(), ticket_context.size(), nullptr,
                                               sealed.data(), key.data());
    return sealed;
}

}  // namespace

bool is_account(std::string_view text) {
    return !text.empty() && text.front() != ' ' && text.back() != ' ' && is_short_text(text, max_token_name_bytes);
}

UnixTime unix_time() { return std::chrono::floor<UnixTime>(std::chrono::system_clock::now().time_since_epoch()); }

Result<ConnectToken> mint_token(const ServerKey& key, const TokenRequest& request, UnixTime now) {
    if (key.secrets.empty()) return Error{"the key is empty"};
    if (const Status fine = check_claims(request.identity, request.world); !fine) return fine.error();
    if (const Status fine = check_servers(request.servers); !fine) return fine.error();
    if (request.lifetime.count() < 1 || request.lifetime > max_token_lifetime) {
        return Error{"a token's lifetime must be from a second to ten years"};
    }
    ConnectToken token{request.identity.kind, now + request.lifetime, request.servers};
    secure::fill_random(token.secret);
    token.ticket = seal_ticket(key.secrets.front(), token, request);
    return token;
}

std::optional<Ticket> open_ticket(const ServerKey& key, ByteView sealed) {
    if (sealed.size() <= ticket_nonce_bytes + ticket_tag_bytes || sealed.size() > max_ticket_bytes) return std::nullopt;
    secure::start_sodium();
    Bytes plain(sealed.size() - ticket_nonce_bytes - ticket_tag_bytes);
    const auto opens_with = [&](const Secret& secret) {
        return crypto_aead_xchacha20poly1305_ietf_decrypt(
                   plain.data(), nullptr, nullptr, &sealed[ticket_nonce_bytes], sealed.size() - ticket_nonce_bytes,
                   text_bytes(ticket_context).data(), ticket_context.size(), sealed.data(), secret.data()) == 0;
    };
    if (std::none_of(key.secrets.begin(), key.secrets.end(), opens_with)) return std::nullopt;
    Unpacker in(plain);
    Ticket ticket;
    read_token_head(in, ticket.identity.kind, ticket.expires, ticket.secret);
    ticket.identity.account = in.text(count_size);
    ticket.identity.name = in.text(count_size);
    ticket.world = in.text(count_size);
    ticket.identity.data = in.copied_bytes(count_size);
    // A back end may have minted it with code of its own.
    if (in.failed() || !check_claims(ticket.identity, ticket.world)) return std::nullopt;
    return ticket;
}

Bytes token_bytes(const ConnectToken& token) {
    Bytes bytes;
    Packer out(bytes);
    write_token_head(out, token);
    out.fixed(token.servers.size(), 1);
    for (const std::string& server : token.servers) out.text(server, count_size);
    out.bytes(token.ticket, count_size);
    return bytes;
}

std::optional<ConnectToken> read_token(ByteView bytes) {
    Unpacker in(bytes);
    ConnectToken token;
    read_token_head(in, token.kind, token.expires, token.secret);
    token.servers.resize(static_cast<size_t>(in.fixed(1)));
    for (std::string& server : token.servers) server = in.text(count_size);
    token.ticket = in.copied_bytes(count_size);
    const bool sound = !in.failed() && static_cast<size_t>(token.kind) < token_kind_names.size() &&
                       token.ticket.size() <= max_ticket_bytes && check_servers(token.servers);
    return sound ? std::optional(std::move(token)) : std::nullopt;
}

std::string token_text(const ConnectToken& token) {
    const Bytes bytes = token_bytes(token);
    std::string digits(sodium_base64_encoded_len(bytes.size(), token_base64), '\0');
    return std::string(token_prefix) +
           sodium_bin2base64(digits.data(), digits.size(), bytes.data(), bytes.size(), token_base64);
}

Result<ConnectToken> parse_token(std::string_view text) {
    if (text.size() > max_token_text_bytes) return Error{"the connect token is too long to be one"};
    const std::string plain = secure::plain_ascii(text);
    if (plain.find("borough-key-") != std::string::npos) {
        return Error{"that is a server's key, not a connect token; `borough token` makes one from it"};
    }
    if (!plain.starts_with(token_family)) return Error{"a connect token starts with " + in_quotes(token_family)};
    if (!plain.starts_with(token_prefix)) return Error{"the connect token is of a later version of Borough"};
    const std::string_view digits = std::string_view(plain).substr(token_prefix.size());
    Bytes bytes(digits.size() + 1);
    size_t size = 0;
    // Some encoders pad, and mail wraps lines.
    const bool decoded = sodium_base642bin(bytes.data(), bytes.size(), digits.data(), digits.size(), "= \t\r\n", &size,
                                           nullptr, token_base64) == 0;
    std::optional<ConnectToken> token = decoded ? read_token({bytes.data(), size}) : std::nullopt;
    if (!token) return Error{"the connect token is damaged or cut short"};
    return std::move(*token);
}

}  // namespace borough
