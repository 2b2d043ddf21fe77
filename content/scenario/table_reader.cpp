#include "content/scenario/table_reader.hpp"

#include <algorithm>

#include "sim/state/field_types.hpp"

namespace borough::scenario {

const Node* TableReader::take(std::string_view key) {
    asked_.push_back(key);
    return table_.find(key);
}

const Node* TableReader::need(std::string_view key) {
    const Node* node = take(key);
    if (node == nullptr) lacking_.push_back(key);
    return node;
}

void TableReader::flag(std::string_view key, bool& target) {
    const Node* node = take(key);
    if (node != nullptr && expect(node->kind == Node::Kind::flag, *node, key, "true or false"))
        target = node->number != 0;
}

void TableReader::text(std::string_view key, std::string& target) {
    const Node* node = take(key);
    if (node == nullptr || !expect(node->kind == Node::Kind::text, *node, key, "text in quotes")) return;
    const bool sound = !node->text.empty() && node->text.find('\0') == std::string::npos;
    if (expect(sound, *node, key, "at least one character, and none of them NUL")) target = node->text;
}

void TableReader::number(std::string_view key, double& target, double lowest, double highest) {
    const Node* node = take(key);
    if (node != nullptr && is_number(*node, key, lowest, highest)) target = node->number;
}

std::optional<size_t> TableReader::choice(std::string_view key, const std::vector<std::string_view>& words) {
    std::string word;
    text(key, word);
    for (size_t i = 0; i < words.size(); ++i) {
        if (same_keyword(words[i], word)) return i;
    }
    if (!word.empty()) report(*table_.find(key), in_quotes(key) + " has the " + unknown_name("value", word, words));
    return std::nullopt;
}

const Node* TableReader::subtable(std::string_view key) {
    const Node* node = take(key);
    if (node == nullptr) return nullptr;
    return expect(node->kind == Node::Kind::table, *node, key, "a table, as in [" + std::string(key) + "]") ? node
                                                                                                            : nullptr;
}

std::vector<const Node*> TableReader::tables(std::string_view key, size_t most) {
    const Node* node = take(key);
    if (node == nullptr) return {};
    if (node->kind == Node::Kind::table) return {node};
    std::vector<const Node*> found;
    if (!expect(node->kind == Node::Kind::list, *node, key, "a list of tables") ||
        !expect(node->items.size() <= most, *node, key, "a list of " + std::to_string(most) + " at most")) {
        return found;
    }
    for (const Node& item : node->items) {
        if (item.kind == Node::Kind::table) {
            found.push_back(&item);
        } else {
            report(item, "each item of " + in_quotes(key) + " must be a table, not " + item.shown());
        }
    }
    return found;
}

bool TableReader::is_number(const Node& node, std::string_view key, double lowest, double highest) {
    if (node.kind == Node::Kind::number && node.number >= lowest && node.number <= highest) return true;
    const auto shown = [](double bound) { return Node{.kind = Node::Kind::number, .number = bound}.shown(); };
    return expect(false, node, key, "a number from " + shown(lowest) + " to " + shown(highest));
}

bool TableReader::is_whole(const Node& node, std::string_view key, int64_t lowest, int64_t highest) {
    if (node.whole && *node.whole >= lowest && *node.whole <= highest) return true;
    return expect(false, node, key, "a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest));
}

bool TableReader::expect(bool holds, const Node& node, std::string_view key, const std::string& expected) {
    if (!holds) report(node, in_quotes(key) + " must be " + expected + ", not " + node.shown());
    return holds;
}

bool TableReader::was_asked_for(const Node& item) const {
    return std::any_of(asked_.begin(), asked_.end(), [&](std::string_view key) { return same_keyword(key, item.key); });
}

void TableReader::finish() {
    for (const Node& item : table_.items) {
        if (item.foreign || was_asked_for(item)) continue;
        report(item,
               unknown_name(what_.empty() ? "key" : what_ + " key", item.key, asked_) + misplaced_key_hint(item.key));
        // A misspelt key is one mistake, not two.
        std::erase(lacking_, nearest_name(item.key, asked_).value_or(""));
    }
    for (const std::string_view key : lacking_) report(table_, what_ + " needs " + in_quotes(key));
}

std::string misplaced_key_hint(std::string_view key) {
    for (const std::string_view top : names("seed", "tick_rate", "map", "drive_on")) {
        if (same_keyword(top, key)) return " (the scenario's own " + in_quotes(top) + " goes above the first [table])";
    }
    return {};
}

}  // namespace borough::scenario
