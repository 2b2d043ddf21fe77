// The stored bytes were made from docs/security.md by a separate program, so this checks that page too.

#include <doctest/doctest.h>

#include <fstream>
#include <map>

#include "protocol/secure/exchange.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {

TEST_CASE("keys, tokens and sealed messages of version 1 are still read and written") {
    std::map<std::string, std::string> stored;
    std::ifstream file(source_dir() / "tests/protocol/transport/secure-1.txt");
    for (std::string name; file >> name >> std::ws;) std::getline(file, stored[name]);
    const auto bytes = [&](const std::string& name) {
        Bytes made;
        for (size_t i = 0; i < stored.at(name).size(); i += 2) {
            made.push_back(static_cast<uint8_t>(std::stoi(stored.at(name).substr(i, 2), nullptr, 16)));
        }
        return made;
    };

    const ServerKey key = parse_key(stored.at("key")).or_throw();
    const ConnectToken token = parse_token(stored.at("token")).or_throw();
    CHECK(token_text(token) == stored.at("token"));
    CHECK(token.servers == std::vector<std::string>{"127.0.0.1:7777"});
    const Ticket ticket = open_ticket(key, token.ticket).value();
    CHECK(ticket.identity == Identity{TokenKind::spectator, "42", "Zoë", {1, 2, 3}});
    CHECK(ticket.world == "harbour");
    CHECK(ticket.expires.count() == 4'102'444'800);

    Secret clients{};
    Secret servers{};
    clients.fill(0x11);
    servers.fill(0x22);
    CHECK(make_knock(token, clients) == bytes("knock"));
    Answer answer = answer_knock(bytes("knock"), ticket.secret, servers).value();
    CHECK(answer.message == bytes("answer"));
    Cipher client = accept_answer(bytes("answer"), bytes("knock"), token.secret, clients).value();

    const Bytes hi{'h', 'i'};
    Bytes buffer;
    const auto crosses = [&](const std::string& name, Cipher& from, Cipher& to, Channel channel, ByteView plain,
                             FrameKind frame) {
        if (!std::ranges::equal(from.seal(channel, plain, buffer, frame), bytes(name))) return false;
        const std::optional<OpenedFrame> opened = to.open(channel, bytes(name), buffer);
        return opened && opened->frame == frame && std::ranges::equal(opened->bytes, plain);
    };
    CHECK(crosses("client-proof", client, answer.cipher, Channel::control, {}, FrameKind::proof));
    CHECK(crosses("client-control", client, answer.cipher, Channel::control, hi, FrameKind::message));
    CHECK(crosses("client-datagram", client, answer.cipher, Channel::datagram, hi, FrameKind::message));
    CHECK(crosses("server-bulk", answer.cipher, client, Channel::bulk, hi, FrameKind::message));
    for (int lost = 0; lost < 258; ++lost) answer.cipher.seal(Channel::datagram, hi, buffer);
    CHECK(crosses("server-datagram-258", answer.cipher, client, Channel::datagram, hi, FrameKind::message));
}

}  // namespace borough::test
