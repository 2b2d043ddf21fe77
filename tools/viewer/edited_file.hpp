#pragma once

#include <optional>
#include <string>

#include "sim/core/result.hpp"

namespace borough::viewer {

// A file that is replaced whole, and only if nobody else has changed it.
class EditedFile {
public:
    // It need not exist yet.
    static Result<EditedFile> open(const std::string& path);

    // As it was opened or last saved.
    std::string bytes() const { return bytes_.value_or(""); }
    // On disk, since then.
    bool has_changed() const;
    // A failure leaves the file as it was. A link stays a link, and the permissions stay too.
    Status save(const std::string& bytes);

private:
    std::string path_;
    std::optional<std::string> bytes_;
};

}  // namespace borough::viewer
