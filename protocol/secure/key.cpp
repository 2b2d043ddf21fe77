#include "protocol/secure/key.hpp"

#include <sodium.h>

#include "protocol/secure/primitives.hpp"

namespace borough {
namespace {

constexpr std::string_view key_family = "borough-key-";
constexpr std::string_view key_prefix = "borough-key-1:";

Result<Secret> parse_secret(std::string_view line) {
    if (line.starts_with("borough-token-")) return Error{"is a connect token, not a key"};
    if (!line.starts_with(key_family)) return Error{"is not a key; `borough keygen -o FILE` makes one"};
    if (!line.starts_with(key_prefix)) return Error{"is a key of a later version of Borough"};
    line.remove_prefix(key_prefix.size());
    Secret secret{};
    size_t size = 0;
    if (sodium_hex2bin(secret.data(), secret.size(), line.data(), line.size(), nullptr, &size, nullptr) != 0 ||
        size != secret.size()) {
        return Error{"is damaged: a key has 64 hexadecimal digits"};
    }
    return secret;
}

}  // namespace

ServerKey generate_key() {
    ServerKey key{{Secret{}}};
    secure::fill_random(key.secrets.front());
    return key;
}

std::string key_text(const ServerKey& key) {
    std::string text = "# A Borough server key. Whoever has it can let anybody in, so never ship it with a client.\n";
    for (const Secret& secret : key.secrets) {
        std::array<char, 2 * sizeof(Secret) + 1> hex{};
        text += key_prefix;
        text += sodium_bin2hex(hex.data(), hex.size(), secret.data(), secret.size());
        text += '\n';
    }
    return text;
}

Result<ServerKey> parse_key(std::string_view text) {
    if (text.size() > max_key_file_bytes) return Error{"it is too long to be a key"};
    const std::string plain = secure::plain_ascii(text);
    ServerKey key;
    for (std::string_view rest = plain; !rest.empty();) {
        const std::string_view whole = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(std::min(whole.size() + 1, rest.size()));
        const std::string line = secure::plain_ascii(whole.substr(0, whole.find('#')));
        if (line.empty()) continue;
        const Result<Secret> secret = parse_secret(line);
        if (!secret) {
            const std::string subject =
                key.secrets.empty() ? "it " : "entry " + std::to_string(key.secrets.size() + 1) + " ";
            return Error{subject + secret.error().message};
        }
        key.secrets.push_back(*secret);
    }
    if (key.secrets.empty()) return Error{"it holds no key; `borough keygen -o FILE` makes one"};
    if (key.secrets.size() > max_secrets_in_key) {
        return Error{"it holds more than " + std::to_string(max_secrets_in_key) + " keys"};
    }
    return key;
}

}  // namespace borough
