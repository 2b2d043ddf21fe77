#pragma once

// The page edits a scenario's text itself. Its session checks that text, previews it and saves it.

#include <atomic>

#include "tools/viewer/session.hpp"

namespace borough {
class Registry;
}  // namespace borough

namespace borough::viewer {

struct EditorState {
    const Registry& registry;
    std::string path;
    uint32_t threads = 0;
    std::atomic<uint32_t> unsaved_pages = 0;
};

// Throws BadInput if the file is not TOML or its map cannot be made. Other mistakes can be mended in the editor.
OpenSession edit_sessions(EditorState& editor);

size_t max_edit_request_bytes();

}  // namespace borough::viewer
