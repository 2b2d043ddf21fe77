#pragma once

// The two messages that give a connection its keys: the client's knock and the server's answer. The keys depend on
// the token's secret, which shows who each side is, and on X25519 between two new key pairs, which makes them fresh.

#include "protocol/secure/cipher.hpp"
#include "protocol/secure/token.hpp"

namespace borough {

inline constexpr uint8_t exchange_version = 1;

// The version that it asks for, if it is a knock at all.
std::optional<uint8_t> knock_version(ByteView message);
// Empty if the knock is cut short.
ByteView ticket_in(ByteView knock);

// The private half of a key pair, to be used for one connection.
Secret new_private_key();

Bytes make_knock(const ConnectToken& token, const Secret& private_key);

struct Answer {
    Bytes message;
    Cipher cipher;
};

// `secret` is that of the knock's ticket. Nothing if the client's public key is unusable.
std::optional<Answer> answer_knock(ByteView knock, const Secret& secret, const Secret& private_key);
// Nothing unless the answer comes from one who could open the ticket.
std::optional<Cipher> accept_answer(ByteView answer, ByteView knock, const Secret& secret, const Secret& private_key);

}  // namespace borough
