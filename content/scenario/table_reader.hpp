#pragma once

#include "content/scenario/document.hpp"

namespace borough::scenario {

inline constexpr size_t max_list_items = 100'000;

// Reads the keys of a table that the sim does not check. After a mistake a target keeps its value.
class TableReader {
public:
    // `what` names the table in messages, as in "street".
    TableReader(const Node& table, std::string_view what, Diagnostics& mistakes)
        : table_(table), what_(what), mistakes_(mistakes) {}

    const Node& table() const { return table_; }
    // Null if it is absent. The key must outlive the reader.
    const Node* take(std::string_view key);
    const Node* need(std::string_view key);

    void flag(std::string_view key, bool& target);
    void text(std::string_view key, std::string& target);
    void number(std::string_view key, double& target, double lowest, double highest);
    template <class T>
    void whole(std::string_view key, T& target, int64_t lowest, int64_t highest) {
        const Node* node = take(key);
        if (node != nullptr && is_whole(*node, key, lowest, highest)) target = static_cast<T>(*node->whole);
    }
    // The place of the word in the list.
    std::optional<size_t> choice(std::string_view key, const std::vector<std::string_view>& words);
    // Null if it is absent or something else.
    const Node* subtable(std::string_view key);
    // Those of [[key]]. A lone [key] counts as one.
    std::vector<const Node*> tables(std::string_view key, size_t most = max_list_items);

    // These report under the name `key` if the answer is no.
    bool is_number(const Node& node, std::string_view key, double lowest, double highest);
    bool is_whole(const Node& node, std::string_view key, int64_t lowest, int64_t highest);
    bool expect(bool holds, const Node& node, std::string_view key, const std::string& expected);

    void report(const Node& node, std::string message) { mistakes_.emplace(node.place, std::move(message)); }
    bool was_asked_for(const Node& item) const;
    // Reports the keys that were never asked for, and those that are needed and absent.
    void finish();

private:
    const Node& table_;
    std::string what_;
    Diagnostics& mistakes_;
    std::vector<std::string_view> asked_;
    std::vector<std::string_view> lacking_;
};

// For a key such as `seed` that was written below a table's header, and so fell into that table.
std::string misplaced_key_hint(std::string_view key);

}  // namespace borough::scenario
