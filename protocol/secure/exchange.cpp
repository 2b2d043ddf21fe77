#include "protocol/secure/exchange.hpp"

#include <sodium.h>

#include "protocol/secure/primitives.hpp"

namespace borough {
namespace {

// As the offset that starts a FlatBuffer it would point beyond any message, so neither is taken for the other.
constexpr std::string_view exchange_magic = "BSEC";
constexpr size_t public_key_at = exchange_magic.size() + 1;
constexpr size_t exchange_head_bytes = public_key_at + crypto_scalarmult_BYTES;

Bytes exchange_head(const Secret& private_key) {
    secure::start_sodium();
    Bytes head(exchange_magic.begin(), exchange_magic.end());
    head.push_back(exchange_version);
    head.resize(exchange_head_bytes);
    crypto_scalarmult_base(&head[public_key_at], private_key.data());
    return head;
}

enum class ExchangeSide : uint8_t { client, server };

std::optional<Cipher> agree(ExchangeSide side, ByteView knock, ByteView answer_head, const Secret& secret,
                            const Secret& private_key) {
    const ByteView theirs = side == ExchangeSide::server ? knock : answer_head;
    Secret shared{};
    if (crypto_scalarmult(shared.data(), private_key.data(), &theirs[public_key_at]) != 0) return std::nullopt;
    std::array<Secret, 2> keys{};  // towards the server, and towards the client
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, secret.data(), secret.size(), sizeof(keys));
    for (const ByteView part : {ByteView(shared), answer_head, knock}) {
        crypto_generichash_update(&hash, part.data(), part.size());
    }
    crypto_generichash_final(&hash, reinterpret_cast<uint8_t*>(keys.data()), sizeof(keys));
    Cipher cipher = side == ExchangeSide::client ? Cipher(keys[0], keys[1]) : Cipher(keys[1], keys[0]);
    sodium_memzero(shared.data(), shared.size());
    sodium_memzero(keys.data(), sizeof(keys));
    return cipher;
}

}  // namespace

std::optional<uint8_t> knock_version(ByteView message) {
    if (message.size() < public_key_at) return std::nullopt;
    if (!std::equal(exchange_magic.begin(), exchange_magic.end(), message.begin())) return std::nullopt;
    return message[exchange_magic.size()];
}

ByteView ticket_in(ByteView knock) { return knock.subspan(std::min(knock.size(), exchange_head_bytes)); }

Secret new_private_key() {
    Secret key{};
    secure::fill_random(key);
    return key;
}

Bytes make_knock(const ConnectToken& token, const Secret& private_key) {
    Bytes knock = exchange_head(private_key);
    Packer(knock).raw(token.ticket);
    return knock;
}

std::optional<Answer> answer_knock(ByteView knock, const Secret& secret, const Secret& private_key) {
    if (knock.size() < exchange_head_bytes) return std::nullopt;
    Bytes message = exchange_head(private_key);
    std::optional<Cipher> cipher = agree(ExchangeSide::server, knock, message, secret, private_key);
    if (!cipher) return std::nullopt;
    Bytes proof;
    Packer(message).raw(cipher->seal(Channel::control, {}, proof, FrameKind::proof));
    return Answer{std::move(message), std::move(*cipher)};
}

std::optional<Cipher> accept_answer(ByteView answer, ByteView knock, const Secret& secret, const Secret& private_key) {
    if (answer.size() < exchange_head_bytes || knock_version(answer) != exchange_version) return std::nullopt;
    std::optional<Cipher> cipher =
        agree(ExchangeSide::client, knock, answer.first(exchange_head_bytes), secret, private_key);
    Bytes proof;
    if (!cipher || !cipher->open(Channel::control, answer.subspan(exchange_head_bytes), proof)) return std::nullopt;
    return cipher;
}

}  // namespace borough
