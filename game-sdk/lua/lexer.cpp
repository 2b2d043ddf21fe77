#include "game-sdk/lua/lexer.hpp"

#include <algorithm>

#include "sim/state/field_types.hpp"

namespace borough::lua {
namespace {

constexpr auto keywords =
    names("and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
          "not", "or", "repeat", "return", "then", "true", "until", "while");
constexpr auto long_symbols = names("...", "..", "::", "<<", ">>", "//", "==", "~=", "<=", ">=");

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// Each of these gives the size of what the text begins with. This one is 0 unless that is a long bracket.
size_t long_bracket_size(std::string_view text) {
    const size_t second = text.find_first_not_of('=', 1);
    if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') return 0;
    const std::string closing = "]" + std::string(second - 1, '=') + "]";
    return text.find(closing, second + 1) + closing.size();
}

size_t comment_size(std::string_view text) {
    const size_t bracketed = long_bracket_size(text.substr(2));
    return bracketed > 0 ? 2 + bracketed : std::min(text.find_first_of("\r\n"), text.size());
}

size_t quoted_size(std::string_view text) {
    size_t size = 1;
    while (text[size] != text[0]) size += text[size] == '\\' ? 2 : 1;
    return size + 1;
}

size_t name_size(std::string_view text) {
    return std::ranges::find_if_not(text, [](char c) { return is_letter(c) || is_digit(c); }) - text.begin();
}

size_t number_size(std::string_view text) {
    const std::string_view exponent = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
    size_t size = 1;
    for (; size < text.size(); ++size) {
        const char c = text[size];
        const bool is_sign = (c == '+' || c == '-') && exponent.find(text[size - 1]) != std::string_view::npos;
        if (!is_sign && !is_digit(c) && !is_letter(c) && c != '.') break;
    }
    return size;
}

std::pair<Token::Kind, size_t> first_token(std::string_view text) {
    using Kind = Token::Kind;
    if (is_letter(text[0])) {
        const size_t size = name_size(text);
        return {std::ranges::count(keywords, text.substr(0, size)) > 0 ? Kind::word : Kind::name, size};
    }
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
        return {Kind::number, number_size(text)};
    if (text[0] == '"' || text[0] == '\'') return {Kind::text, quoted_size(text)};
    if (const size_t size = long_bracket_size(text); size > 0) return {Kind::text, size};
    for (const std::string_view symbol : long_symbols) {
        if (text.starts_with(symbol)) return {Kind::word, symbol.size()};
    }
    return {Kind::word, 1};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
    std::vector<Token> tokens;
    uint32_t line = 1;
    while (!source.empty()) {
        size_t size = 1;
        if (source.starts_with("--")) {
            size = comment_size(source);
        } else if (std::string_view(" \t\n\r\f\v").find(source[0]) == std::string_view::npos) {
            const auto [kind, token_size] = first_token(source);
            size = token_size;
            tokens.push_back({kind, source.substr(0, size), line});
        }
        line += static_cast<uint32_t>(std::ranges::count(source.substr(0, size), '\n'));
        source.remove_prefix(size);
    }
    tokens.push_back({Token::Kind::end, source, line});
    return tokens;
}

}  // namespace borough::lua
