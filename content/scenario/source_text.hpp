#pragma once

// From the bytes that an editor saved to text that the TOML parser can be given.

#include "content/scenario/document.hpp"

namespace borough::scenario {

// A header, or a key and its value, which may span lines.
struct Statement {
    size_t begin = 0;
    size_t end = 0;
    uint32_t line = 1;
};

struct SourceText {
    std::string text;  // UTF-8 with LF, and blanks where the comments were
    std::vector<Statement> statements;
};

// Nothing after a mistake.
std::optional<SourceText> prepare_source(std::string_view bytes, Diagnostics& mistakes);

}  // namespace borough::scenario
