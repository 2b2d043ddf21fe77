#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace borough::lua {

struct Token {
    enum class Kind : uint8_t { name, word, number, text, end };  // a word is a keyword or punctuation

    Kind kind;
    std::string_view source;
    uint32_t line;
};

// For source that Lua's own parser has accepted. The last token is the end, and comments are left out.
std::vector<Token> tokens_of(std::string_view source);

}  // namespace borough::lua
