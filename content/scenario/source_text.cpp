#include "content/scenario/source_text.hpp"

#include <algorithm>

#include "protocol/io/text.hpp"
#include "sim/core/text.hpp"

namespace borough::scenario {
namespace {

// Just past the string that starts at `begin`, or at the end of the line that leaves it open.
size_t end_of_string(std::string_view text, size_t begin) {
    const char quote = text[begin];
    const bool multiline = text.substr(begin, 3) == std::string(3, quote);
    const std::string closing(multiline ? 3 : 1, quote);
    for (size_t i = begin + closing.size(); i < text.size(); ++i) {
        if (text[i] == '\n' && !multiline) return i;
        if (text.substr(i).starts_with(closing))
            return multiline ? std::min(text.find_first_not_of(quote, i), text.size()) : i + 1;
        if (text[i] == '\\' && quote == '"' && !text.substr(i).starts_with("\\\n")) ++i;
    }
    return text.size();
}

std::string stray_character(std::string_view rest) {
    if (rest.starts_with("\xe2\x80") && rest[2] >= '\x98' && rest[2] <= '\x9f')
        return "a curly quotation mark: use straight ones";
    if (rest.starts_with("\xe2\x88\x92") || rest.starts_with("\xe2\x80\x93"))
        return "a typographic minus sign or dash: use -";
    if (rest.starts_with("\xc2\xa0")) return "a no-break space: use a plain one";
    return "a character that is not plain ASCII: text and keys that hold one go in quotes";
}

// Also finds what the parser would describe badly, or not survive: it recurses once for each dot of a key.
void scan_statements(SourceText& source, Diagnostics& mistakes) {
    std::string& text = source.text;
    Statement statement;
    uint32_t line = 1;
    uint32_t faulty_line = 0;
    size_t line_begin = 0;
    size_t open_brackets = 0;
    size_t dots = 0;
    for (size_t i = 0, next = 1; i < text.size(); i = next++) {
        const auto report = [&](std::string message) {
            if (std::exchange(faulty_line, line) == line) return;
            const auto column = std::count_if(&text[line_begin], &text[i], [](char c) { return (c & 0xc0) != 0x80; });
            mistakes.emplace(SourceLocation{0, line, static_cast<uint32_t>(column + 1)}, std::move(message));
        };
        const char c = text[i];
        if (c == '#') {
            next = text.find('\n', i);
            std::fill(&text[i], &text[next], ' ');
        } else if (c == '"' || c == '\'') {
            next = end_of_string(text, i);
            if (!is_utf8(std::string_view(text).substr(i, next - i)))
                report("this is not UTF-8: save the file as UTF-8");
        } else if ((c & 0x80) != 0) {
            report("here is " + stray_character(std::string_view(text).substr(i)));
        } else if (c == '[' || c == '{') {
            ++open_brackets;
        } else if ((c == ']' || c == '}') && open_brackets > 0) {
            --open_brackets;
        }
        dots = c == ',' || c == '=' || c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
        if (dots == max_depth) report("a key may have " + std::to_string(max_depth) + " parts at most");
        for (size_t j = i; j < next; ++j) {
            if (text[j] != '\n') continue;
            ++line;
            line_begin = j + 1;
        }
        if ((c == '\n' && open_brackets == 0) || next == text.size()) {
            source.statements.push_back({statement.begin, next, statement.line});
            statement = {next, next, line};
        }
    }
}

}  // namespace

std::optional<SourceText> prepare_source(std::string_view bytes, Diagnostics& mistakes) {
    const auto refuse = [&mistakes](std::string message) {
        mistakes.emplace(SourceLocation{}, std::move(message));
        return std::nullopt;
    };
    Result<std::string> text = plain_text(bytes);
    if (!text || text->starts_with('<') || text->starts_with('{')) {
        const std::string reason = text ? "" : ": " + text.error().message;
        return refuse("this is not a scenario, which is TOML text" + reason + ". If it is a map, give it with --map");
    }
    if (bytes.size() > max_file_bytes)
        return refuse("a scenario may have " + std::to_string(max_file_bytes >> 20) + " MiB at most");
    if (!text->empty() && !text->ends_with('\n')) text->push_back('\n');
    SourceText source{std::move(*text)};
    const size_t earlier = mistakes.size();
    scan_statements(source, mistakes);
    return mistakes.size() == earlier ? std::optional(std::move(source)) : std::nullopt;
}

}  // namespace borough::scenario
