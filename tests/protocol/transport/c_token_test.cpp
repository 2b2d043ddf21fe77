#include <borough/client.h>
#include <doctest/doctest.h>

#include "protocol/secure/token.hpp"

namespace borough::test {

TEST_CASE("a back end mints tokens through the C API, and is told what is wrong") {
    const ServerKey key = generate_key();
    const std::string longest(max_token_name_bytes, 'a');
    const std::string address = std::string(max_server_address_bytes - 2, 'h') + ":1";
    const std::vector<const char*> servers(max_token_servers, address.c_str());
    const Bytes data(max_token_data_bytes, 7);
    borough_token_request request{longest.c_str(), longest.c_str(),         longest.c_str(),
                                  servers.data(),  servers.size(),          data.data(),
                                  data.size(),     BOROUGH_TOKEN_SPECTATOR, 1000};
    std::array<char, BOROUGH_MAX_TOKEN_BYTES> text{};
    const auto mints = [&](const std::string& from, size_t capacity = BOROUGH_MAX_TOKEN_BYTES) {
        return borough_mint_token(from.c_str(), &request, sizeof(request), text.data(), capacity) == 1;
    };
    const UnixTime before = unix_time();
    REQUIRE(mints(key_text(key)));
    const ConnectToken token = parse_token(text.data()).or_throw();
    const Ticket ticket = open_ticket(key, token.ticket).value();
    CHECK(token.servers == std::vector(servers.size(), address));
    CHECK(ticket.identity == Identity{TokenKind::spectator, longest, longest, data});
    CHECK(ticket.world == longest);
    CHECK((ticket.expires - before).count() >= 1000);

    CHECK(!mints(key_text(key), 23));
    CHECK(std::string(text.data()) == "the token does not fit");
    CHECK(!mints("hello"));
    CHECK(std::string_view(text.data()).starts_with("cannot use the key"));
    request.kind = 256;
    CHECK(!mints(key_text(key)));
    request = {.account = "42"};
    CHECK(mints(key_text(key)));
    CHECK(borough_mint_token(nullptr, nullptr, 0, nullptr, 0) == 0);
}

}  // namespace borough::test
