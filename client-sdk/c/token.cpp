#include "protocol/secure/token.hpp"

#include "client-sdk/c/boundary.hpp"

namespace borough::sdk {
namespace {

Result<ConnectToken> mint_for_c(const char* key_text, const borough_token_request& given) {
    const Result<ServerKey> key = parse_key(or_empty(key_text));
    if (!key) return Error{"cannot use the key: " + key.error().message};
    if (given.kind < BOROUGH_TOKEN_PLAYER || given.kind > BOROUGH_TOKEN_REPLICA)
        return Error{"there is no such kind of token"};
    TokenRequest request{{static_cast<TokenKind>(given.kind), or_empty(given.account), or_empty(given.name)}};
    if (const auto* data = static_cast<const uint8_t*>(given.data)) {
        // One byte too many is enough to be refused.
        request.identity.data.assign(data, data + std::min(given.data_length, max_token_data_bytes + 1));
    }
    for (size_t i = 0; given.servers != nullptr && i < std::min(given.server_count, max_token_servers + 1); ++i) {
        request.servers.emplace_back(or_empty(given.servers[i]));
    }
    request.world = or_empty(given.world);
    if (given.lifetime_seconds != 0) request.lifetime = std::chrono::seconds(given.lifetime_seconds);
    return mint_token(*key, request);
}

// Whether all of it fitted.
bool copy_out(std::string_view from, char* text, size_t capacity) {
    if (text == nullptr || capacity == 0) return false;
    text[from.copy(text, capacity - 1)] = '\0';
    return from.size() < capacity;
}

}  // namespace
}  // namespace borough::sdk

int32_t borough_mint_token(const char* key, const borough_token_request* request, size_t size, char* text,
                           size_t capacity) {
    using namespace borough;
    try {
        const Result<ConnectToken> token = sdk::mint_for_c(key, sdk::read_sized(request, size));
        if (token && sdk::copy_out(token_text(*token), text, capacity)) return 1;
        sdk::copy_out(token ? "the token does not fit in the buffer" : token.error().message, text, capacity);
    } catch (...) {
        sdk::copy_out("there is not enough memory", text, capacity);
    }
    return 0;
}
