#include "protocol/secure/token.hpp"

#include <doctest/doctest.h>

#include "protocol/secure/files.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;

TokenRequest full_request() {
    return {{TokenKind::spectator, "76561197960287930", "Zoë \"Z\"", {0, 1, 255}},
            {"play.example.org:7777", "127.0.0.1:7778"},
            "harbour",
            90s};
}

bool says(const Error& error, std::string_view words) { return error.message.find(words) != std::string::npos; }

std::string as_utf16(std::string_view text) {
    std::string wide = "\xff\xfe";
    for (const char c : text) wide += {c, '\0'};
    return wide;
}

}  // namespace

TEST_CASE("a key file works however an editor saved it") {
    const ServerKey key = generate_key();
    CHECK(key != generate_key());
    const std::string clean = key_text(key);
    std::string windows;
    for (const char c : clean) windows += c == '\n' ? "\r\n" : std::string(1, c);
    const std::string line = clean.substr(clean.find("borough-key-1"), 14 + 64);
    for (const std::string& saved :
         {clean, "\xef\xbb\xbf" + windows, as_utf16(windows), line, "\n  " + line + "\t# since May\n\n"}) {
        const ScratchDir folder;
        CHECK(read_key_file(folder.write("key", saved).string()).or_throw() == key);
    }
}

TEST_CASE("a bad key file is named with its fault, and none of it is repeated") {
    const ServerKey key = generate_key();
    const std::string clean = key_text(key);
    const std::string digits = clean.substr(clean.size() - 65, 64);
    const std::pair<std::string, std::string_view> cases[] = {
        {"", "holds no key"},
        {digits, "is not a key"},
        {clean.substr(0, clean.size() - 3), "64 hexadecimal digits"},
        {"borough-key-1:" + digits + "00", "64 hexadecimal digits"},
        {"borough-key-2:" + digits, "later version"},
        {clean + "oops", "entry 2 is not a key"},
        {token_text(*mint_token(key, full_request())), "is a connect token"},
        {key_text({std::vector<Secret>(max_secrets_in_key + 1)}), "more than 8"},
        {std::string(max_key_file_bytes + 1, '#'), "too long"},
    };
    const ScratchDir folder;
    for (const auto& [text, fault] : cases) {
        const Error error = read_key_file(folder.write("my.key", text).string()).error();
        CHECK_MESSAGE(says(error, fault), error.message);
        CHECK(says(error, "my.key"));
        CHECK(!says(error, digits.substr(0, 16)));
    }
    CHECK(says(read_key_file((folder / "absent").string()).error(), "No such file"));
    CHECK(says(read_key_file(folder.path().string()).error(), "Is a directory"));
}

TEST_CASE("a token carries its claims to the holder of the key, and hides them from the client") {
    const ServerKey key = generate_key();
    const ConnectToken token = mint_token(key, full_request(), 1000s).or_throw();
    CHECK(token.expires == 1090s);
    CHECK(token.servers == full_request().servers);
    const std::string text = token_text(token);
    for (const std::string& saved : {text, "\xef\xbb\xbf" + text + "\r\n", as_utf16(text + "\r\n"), text + "=="}) {
        CHECK(parse_token(saved).or_throw() == token);
    }
    const Bytes bytes = token_bytes(token);
    CHECK(std::string(bytes.begin(), bytes.end()).find("76561197960287930") == std::string::npos);

    const std::optional<Ticket> ticket = open_ticket(key, token.ticket);
    REQUIRE(ticket);
    CHECK(ticket->identity == full_request().identity);
    CHECK(ticket->world == "harbour");
    CHECK(ticket->expires == 1090s);
    CHECK(ticket->secret == token.secret);
    CHECK(mint_token(key, full_request(), 1000s)->secret != token.secret);
}

TEST_CASE("a ticket opens with no other key, and with no bit changed") {
    const ServerKey key = generate_key();
    const ConnectToken token = *mint_token(key, full_request());
    CHECK(!open_ticket(generate_key(), token.ticket));
    for (size_t bit = 0; bit < token.ticket.size() * 8; ++bit) {
        Bytes changed = token.ticket;
        changed[bit / 8] ^= static_cast<uint8_t>(1 << bit % 8);
        CHECK(!open_ticket(key, changed));
    }
    const std::string text = token_text(token);
    for (size_t size = 0; size < text.size(); ++size) CHECK(!parse_token(text.substr(0, size)));
    CHECK(says(parse_token(key_text(key)).error(), "a server's key"));
}

TEST_CASE("a token file works however it was saved or appended to") {
    const std::string clean = token_text(mint_token(generate_key(), full_request()).or_throw());
    const ScratchDir folder;
    for (const std::string& saved : {clean, "\ufeff" + clean + "\r\n", as_utf16(clean), as_utf16(clean) + "\n"})
        CHECK(token_text(read_token_file(folder.write("token", saved).string()).or_throw()) == clean);
}

TEST_CASE("key files that are joined mint with the first key and accept both") {
    const ServerKey old_key = generate_key();
    const ServerKey new_key = generate_key();
    const ServerKey both = parse_key(key_text(new_key) + "\xef\xbb\xbf" + key_text(old_key)).or_throw();
    const ScratchDir folder;
    CHECK(read_key_file(folder.write("key", as_utf16(key_text(new_key)) + key_text(old_key)).string()).or_throw() ==
          both);
    CHECK(open_ticket(both, mint_token(old_key, full_request())->ticket));
    CHECK(open_ticket(new_key, mint_token(both, full_request())->ticket));
    CHECK(!open_ticket(old_key, mint_token(both, full_request())->ticket));
}

TEST_CASE("a request beyond a token's limits is refused, and one at them is not") {
    const ServerKey key = generate_key();
    const std::string longest(max_token_name_bytes, 'a');
    const TokenRequest largest{{TokenKind::replica, longest, longest, Bytes(max_token_data_bytes)},
                               std::vector(max_token_servers, std::string(max_server_address_bytes - 2, 'h') + ":1"),
                               longest,
                               max_token_lifetime};
    CHECK(open_ticket(key, parse_token(token_text(mint_token(key, largest).or_throw())).or_throw().ticket));
    const auto refuses = [&](std::string_view words, void (*change)(TokenRequest&)) {
        TokenRequest request = largest;
        change(request);
        return says(mint_token(key, request).error(), words);
    };
    CHECK(refuses("needs an account", [](TokenRequest& r) { r.identity.account.clear(); }));
    CHECK(refuses("account must be", [](TokenRequest& r) { r.identity.account += 'a'; }));
    CHECK(refuses("name must be", [](TokenRequest& r) { r.identity.name = "two\nlines"; }));
    CHECK(refuses("world must be", [](TokenRequest& r) { r.world = "\xff"; }));
    CHECK(refuses("512 bytes", [](TokenRequest& r) { r.identity.data.push_back(0); }));
    CHECK(refuses("16 servers", [](TokenRequest& r) { r.servers.emplace_back("a:1"); }));
    CHECK(refuses("HOST:PORT", [](TokenRequest& r) { r.servers = {"host:70000"}; }));
    CHECK(refuses("lifetime", [](TokenRequest& r) { r.lifetime = 0s; }));
}

}  // namespace borough::test
