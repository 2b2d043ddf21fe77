#pragma once

// From the bytes that an editor saved to text that the TOML parser can be given.

#include "content/scenario/document.hpp"

namespace borough::scenario {

// Stops soon after `most_bytes`, so that the caller can tell a file that is too large.
Result<std::string> read_source(const std::string& path, std::string_view what = "scenario",
                                size_t most_bytes = max_file_bytes);

// As UTF-8 with LF and no byte-order mark. Nothing if the bytes are not text.
std::optional<std::string> plain_text(std::string bytes);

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
std::optional<SourceText> prepare_source(std::string bytes, Diagnostics& mistakes);

}  // namespace borough::scenario
