#pragma once

// Inline, since they need protocol/io, which the client SDK must not link.
// The bytes are not decoded: shells join and append to these files in mixed encodings, and the parsers take them all.

#include "protocol/io/file.hpp"
#include "protocol/secure/token.hpp"
#include "sim/core/text.hpp"

namespace borough {

inline Result<ServerKey> read_key_file(const std::string& path) {
    const Result<std::string> bytes = read_file(path, max_key_file_bytes + 1);
    Result<ServerKey> key = bytes ? parse_key(*bytes) : bytes.error();
    if (!key) return Error{"cannot use the key file " + in_quotes(path) + ": " + key.error().message};
    return key;
}

inline Result<ConnectToken> read_token_file(const std::string& path) {
    const Result<std::string> bytes = read_file(path, max_token_text_bytes + 1);
    Result<ConnectToken> token = bytes ? parse_token(*bytes) : bytes.error();
    if (!token) return Error{"cannot use the token file " + in_quotes(path) + ": " + token.error().message};
    return token;
}

}  // namespace borough
