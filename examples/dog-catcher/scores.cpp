#include "scores.hpp"

#include <sqlite3.h>

namespace catcher {

using borough::game::Error;

Result<std::shared_ptr<Scores>> Scores::open(const std::string& path) {
    const auto scores = std::make_shared<Scores>();
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    scores->database_.reset(database, sqlite3_close);
    sqlite3_busy_timeout(database, 1000);
    const Result<uint32_t> made =
        scores->query("CREATE TABLE IF NOT EXISTS scores (act TEXT PRIMARY KEY, account TEXT, points INTEGER)");
    if (!made) return Error{"cannot keep scores in " + path + ": " + made.error().message};
    return scores;
}

Result<uint32_t> Scores::total(const std::string& account) {
    return query("SELECT sum(points) FROM scores WHERE account = ?", {account});
}

Status Scores::add(const std::string& id, const std::string& account, uint32_t points) {
    const Result<uint32_t> added =
        query("INSERT OR IGNORE INTO scores VALUES (?, ?, ?)", {id, account, std::to_string(points)});
    return added ? Status{} : added.error();
}

Result<uint32_t> Scores::query(const char* sql, std::initializer_list<std::string> values) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK)
        return Error{sqlite3_errmsg(database_.get())};
    const std::shared_ptr<sqlite3_stmt> statement(prepared, sqlite3_finalize);
    int place = 0;
    for (const std::string& value : values) sqlite3_bind_text(prepared, ++place, value.c_str(), -1, nullptr);
    const int outcome = sqlite3_step(prepared);
    if (outcome != SQLITE_ROW && outcome != SQLITE_DONE) return Error{sqlite3_errmsg(database_.get())};
    return static_cast<uint32_t>(outcome == SQLITE_ROW ? sqlite3_column_int64(prepared, 0) : 0);
}

}  // namespace catcher
