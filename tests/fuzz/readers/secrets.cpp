// Keys, tokens, both ends of the encrypting transport, and what operators send.

#include <sodium.h>

#include "content/scenario/json_commands.hpp"
#include "protocol/secure/exchange.hpp"
#include "protocol/secure/secure_client.hpp"
#include "protocol/secure/secure_server.hpp"
#include "server/app/ban_list.hpp"
#include "sim/city/city.hpp"
#include "tests/fuzz/readers/readers.hpp"
#include "tests/fuzz/readers/script.hpp"
#include "tests/support/runs.hpp"

namespace borough::test {
namespace {

const ServerKey fuzzed_key{{Secret{1}}};

ConnectToken fuzzed_token() {
    return *mint_token(fuzzed_key, {{TokenKind::player, "42", "Ada", {1, 2}}, {"a:1", "b:2"}, "w"}, UnixTime{});
}

Bytes as_bytes(std::string_view text) { return {text.begin(), text.end()}; }

// A good tag lets mutations through to what is inside a ticket.
Bytes sealed_as_ticket(ByteView plain) {
    const ByteView context = text_bytes("borough-ticket-1");
    constexpr size_t nonce_bytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
    Bytes sealed(nonce_bytes + plain.size() + cipher_tag_bytes);
    secure::start_sodium();
    crypto_aead_xchacha20poly1305_ietf_encrypt(&sealed[nonce_bytes], nullptr, plain.data(), plain.size(),
                                               context.data(), context.size(), nullptr, sealed.data(),
                                               fuzzed_key.secrets[0].data());
    return sealed;
}

bool read_as_token(ByteView input) {
    const std::string text(input.begin(), input.end());
    const Result<ConnectToken> token = parse_token(text);
    if (token) BOROUGH_ASSERT(*parse_token(token_text(*token)) == *token);
    const Result<ServerKey> key = parse_key(text);
    if (key) BOROUGH_ASSERT(*parse_key(key_text(*key)) == *key);
    const std::optional<Ticket> ticket = open_ticket(fuzzed_key, sealed_as_ticket(input));
    // The server counts on being able to renew whatever it accepts.
    if (ticket) BOROUGH_ASSERT(mint_token(fuzzed_key, {ticket->identity, {}, ticket->world}));
    return token || key || ticket || read_token(input);
}

std::vector<Bytes> token_seeds() {
    Bytes ticket(41);
    for (const std::string_view text : {"42", "Ada", "w", "data"}) Packer(ticket).text(text, 2);
    return {as_bytes(token_text(fuzzed_token())), as_bytes(key_text(fuzzed_key)), token_bytes(fuzzed_token()), ticket};
}

// The script is read by each end of the transport, and as the answer and the messages of a known connection.
bool read_as_sealed(ByteView script) {
    const auto ignore = [](const TransportEvent&) {};
    const auto clock = [] { return UnixTime{}; };
    auto owned = std::make_unique<ScriptedTransport>(script);
    const ScriptedTransport& peer = *owned;
    const auto server = secure_server(std::move(owned), {.key = fuzzed_key, .world = "w", .clock = clock});
    const auto client =
        secure_client(std::make_unique<ScriptedTransport>(script), std::make_shared<ConnectToken>(fuzzed_token()));
    for (Time now{}; !peer.is_over(); now += script_pause) {
        // A script cannot know a connection's keys, so it never gets in.
        server->receive(now, [](const TransportEvent&) { BOROUGH_ASSERT(false); });
        client->receive(now, ignore);
    }

    Cipher cipher(Secret{2}, Secret{3});
    ScriptedTransport sealed(script);
    Bytes buffer;
    bool opened = false;
    while (!sealed.is_over()) {
        sealed.receive({}, [&](const TransportEvent& event) {
            opened = cipher.open(event.channel, event.bytes, buffer).has_value();
        });
    }
    return opened || !peer.was_hung_up_on();
}

std::vector<Bytes> sealed_seeds() {
    Bytes knock;
    add_step(knock, Channel::control, make_knock(fuzzed_token(), Secret{4}));
    add_step(knock, Channel::datagram, Bytes(24));
    knock.push_back(pause_step);
    Bytes messages;
    Bytes buffer;
    Cipher cipher(Secret{3}, Secret{2});
    for (const Channel channel : {Channel::control, Channel::datagram, Channel::bulk, Channel::datagram}) {
        add_step(messages, channel, cipher.seal(channel, Bytes{1, 2, 3}, buffer));
    }
    messages.push_back(pause_step);
    return {knock, messages};
}

bool read_as_commands(ByteView input) {
    static const Registry registry = city_registry();
    const std::string text(input.begin(), input.end());
    if (read_account_request(text)) return true;
    const auto batch = scenario::read_json_commands(text);
    if (!batch) return false;
    World world = world_of(registry, two_people());
    TickInputs inputs;
    for (const TimedCommand& each : *batch) {
        if (check_command(world, each.command).empty()) inputs.commands.push_back(each.command);
    }
    step(world, inputs);
    return inputs.commands.size() == batch->size();
}

std::vector<Bytes> commands_seeds() {
    return {as_bytes(R"({"account": "42", "reason": "why"})"),
            as_bytes(R"([{"do": "spawn", "prefab": "dog", "at": [1.5, 2], "health": {"points": 7}, "name": null},
                         {"do": "blast", "at": [0, 0], "radius": 5, "damage": 20, "tick": 9}])")};
}

}  // namespace

std::vector<FuzzTarget> secret_targets() {
    return {{"token", read_as_token, token_seeds},
            {"sealed", read_as_sealed, sealed_seeds, 100},
            {"commands", read_as_commands, commands_seeds}};
}

}  // namespace borough::test
