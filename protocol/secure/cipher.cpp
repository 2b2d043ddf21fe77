#include "protocol/secure/cipher.hpp"

#include <sodium.h>

#include "protocol/secure/primitives.hpp"

namespace borough {
namespace {

using MessageNonce = std::array<uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

MessageNonce message_nonce(Channel channel, uint64_t number) {
    MessageNonce nonce{static_cast<uint8_t>(channel)};
    for (size_t i = 4; i < nonce.size(); ++i, number >>= 8) nonce[i] = static_cast<uint8_t>(number);
    return nonce;
}

}  // namespace

Cipher::~Cipher() {
    sodium_memzero(sending_.data(), sending_.size());
    sodium_memzero(receiving_.data(), receiving_.size());
}

ByteView Cipher::seal(Channel channel, ByteView plain, Bytes& buffer, FrameKind frame) {
    const uint64_t number = sent_[static_cast<size_t>(channel)]++;
    buffer.clear();
    if (channel == Channel::datagram) Packer(buffer).fixed(number, 2);
    const size_t start = buffer.size();
    Packer(buffer).raw(plain);
    if (channel == Channel::control) buffer.push_back(static_cast<uint8_t>(frame));
    const size_t size = buffer.size() - start;
    buffer.resize(buffer.size() + cipher_tag_bytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(&buffer[start], nullptr, &buffer[start], size, nullptr, 0, nullptr,
                                              message_nonce(channel, number).data(), sending_.data());
    return buffer;
}

bool Cipher::decrypt(Channel channel, uint64_t number, ByteView sealed, Bytes& buffer) const {
    if (sealed.size() < cipher_tag_bytes) return false;
    buffer.resize(sealed.size());
    const bool genuine = crypto_aead_chacha20poly1305_ietf_decrypt(
                             buffer.data(), nullptr, nullptr, sealed.data(), sealed.size(), nullptr, 0,
                             message_nonce(channel, number).data(), receiving_.data()) == 0;
    buffer.resize(sealed.size() - cipher_tag_bytes);
    return genuine;
}

std::optional<OpenedFrame> Cipher::open(Channel channel, ByteView sealed, Bytes& buffer) {
    if (channel == Channel::datagram) return open_datagram(sealed, buffer);
    uint64_t& expected = expected_[static_cast<size_t>(channel)];
    if (!decrypt(channel, expected, sealed, buffer) || (channel == Channel::control && buffer.empty())) {
        return std::nullopt;
    }
    ++expected;
    if (channel != Channel::control) return OpenedFrame{FrameKind::message, buffer};
    return OpenedFrame{FrameKind{buffer.back()}, ByteView(buffer).first(buffer.size() - 1)};
}

std::optional<OpenedFrame> Cipher::open_datagram(ByteView sealed, Bytes& buffer) {
    Unpacker in(sealed);
    const uint64_t low_bits = in.fixed(2);
    uint64_t& expected = expected_[static_cast<size_t>(Channel::datagram)];
    // The first number from the window's start on that ends in those bits. An older one is misread, and fails.
    const uint64_t oldest = expected - std::min<uint64_t>(expected, replay_window);
    const uint64_t number = oldest + ((low_bits - oldest) & 0xffff);
    if (number < expected && seen_[number % replay_window]) return std::nullopt;
    if (!decrypt(Channel::datagram, number, in.rest(), buffer)) return std::nullopt;
    for (; expected <= number; ++expected) seen_[expected % replay_window] = false;
    seen_[number % replay_window] = true;
    ++datagrams_opened_;
    return OpenedFrame{FrameKind::message, buffer};
}

}  // namespace borough
