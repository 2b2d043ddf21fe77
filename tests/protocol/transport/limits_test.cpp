// The limits of docs/security.md.

#include "tests/support/limits.hpp"

#include "protocol/secure/token.hpp"

namespace borough::test {
namespace {

auto minting_with(void (*change)(TokenRequest&, size_t)) {
    return [change](int64_t size) {
        const ServerKey key = generate_key();
        TokenRequest request{{.account = "ann"}};
        change(request, size);
        const Result<ConnectToken> token = mint_token(key, request);
        if (token) CHECK(open_ticket(key, parse_token(token_text(*token)).or_throw().ticket));
        return error_in(token);
    };
}

std::string error_for_keys(int64_t count) {
    std::string file;
    for (int64_t i = 0; i < count; ++i) file += key_text(generate_key());
    return error_in(parse_key(file));
}

TEST_CASE("limits: keys and tokens") {
    check_limits({
        {"keys in a file", 8, error_for_keys, "more than 8"},
        {"account", 64, minting_with([](TokenRequest& r, size_t n) { r.identity.account.assign(n, 'a'); }), "64 bytes"},
        {"name", 64, minting_with([](TokenRequest& r, size_t n) { r.identity.name.assign(n, 'a'); }), "64 bytes"},
        {"world", 64, minting_with([](TokenRequest& r, size_t n) { r.world.assign(n, 'a'); }), "64 bytes"},
        {"data", 512, minting_with([](TokenRequest& r, size_t n) { r.identity.data.resize(n); }), "512 bytes"},
        {"servers", 16, minting_with([](TokenRequest& r, size_t n) { r.servers.assign(n, "a:1"); }), "16 servers"},
    });
}

}  // namespace
}  // namespace borough::test
