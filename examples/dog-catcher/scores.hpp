#pragma once

#include <borough/host.hpp>

struct sqlite3;

namespace catcher {

using borough::game::Result;
using borough::game::Status;

// Every score that was ever made, by account.
class Scores {
public:
    static Result<std::shared_ptr<Scores>> open(const std::string& path);

    Result<uint32_t> total(const std::string& account);
    // Once for each id, however often it is called.
    Status add(const std::string& id, const std::string& account, uint32_t points);

private:
    // Gives the first column of the first row, or 0.
    Result<uint32_t> query(const char* sql, std::initializer_list<std::string> values = {});

    std::shared_ptr<sqlite3> database_;
};

}  // namespace catcher
