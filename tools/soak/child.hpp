#pragma once

#include <optional>
#include <string>
#include <vector>

namespace borough::soak {

// This program again, with other arguments. It is killed if it would outlive its parent.
class Child {
public:
    // Standard output replaces STEM.json, and standard error is added to STEM.log.
    Child(std::string stem, std::vector<std::string> arguments);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    // As a shell gives it. Nothing while it runs.
    std::optional<int> status();
    void terminate() const;

    int id() const { return id_; }
    const std::string& stem() const { return stem_; }

private:
    std::string stem_;
    int id_ = 0;
    std::optional<int> status_;
};

}  // namespace borough::soak
