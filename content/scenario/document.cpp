#include "content/scenario/document.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/core/text.hpp"

namespace borough::scenario {
namespace {

Result<Node*> item_named(Node& list, std::string_view name) {
    std::vector<std::string_view> known;
    for (Node& item : list.items) {
        if (item.text_of("name") == name) return &item;
        if (!item.text_of("name").empty()) known.push_back(item.text_of("name"));
    }
    size_t number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    if (error != std::errc{} || end != name.data() + name.size()) return Error{unknown_name(list.key, name, known)};
    if (number < list.items.size()) return &list.items[number];
    return Error{"there is no item " + std::string(name) + ": the list has " + std::to_string(list.items.size()) +
                 ", counted from 0"};
}

}  // namespace

void Node::set_number(double value) {
    kind = Kind::number;
    number = value;
    if (std::abs(value) < 0x1p53 && value == std::floor(value)) whole = static_cast<int64_t>(value);
}

const Node* Node::find(std::string_view name) const {
    if (kind != Kind::table) return nullptr;
    const auto found =
        std::find_if(items.begin(), items.end(), [&](const Node& n) { return same_keyword(n.key, name); });
    return found == items.end() ? nullptr : &*found;
}

std::string_view Node::text_of(std::string_view name) const {
    const Node* found = find(name);
    return found != nullptr ? std::string_view(found->text) : std::string_view();
}

std::string Node::shown() const {
    switch (kind) {
        case Kind::table: return "a table";
        case Kind::list: return "a list of " + std::to_string(items.size());
        case Kind::flag: return number != 0 ? "true" : "false";
        case Kind::text: return "the text " + in_quotes(text);
        case Kind::date: return "a date or time";
        case Kind::number: break;
    }
    std::array<char, 32> digits{};
    return whole ? std::to_string(*whole)
                 : std::string(digits.data(), std::to_chars(&digits[0], &digits[31], number).ptr);
}

Status set_key(Node& root, std::string_view path, Node value) {
    Node* node = &root;
    for (size_t begin = 0, depth = 1; begin <= path.size(); ++depth) {
        const size_t end = std::min(path.find('.', begin), path.size());
        const std::string_view key = path.substr(begin, end - begin);
        if (key.empty() || depth > max_depth)
            return Error{"the key must be 1 to " + std::to_string(max_depth) + " words with dots between"};
        if (node->kind == Node::Kind::list) {
            const Result<Node*> item = item_named(*node, key);
            if (!item) return item.error();
            node = *item;
        } else if (node->kind != Node::Kind::table) {
            return Error{in_quotes(path.substr(0, begin - 1)) + " is " + node->shown() + ", which has no keys"};
        } else if (Node* found = node->find(key)) {
            node = found;
        } else {
            node = &node->items.emplace_back(Node{.place = value.place, .key = std::string(key)});
        }
        begin = end + 1;
    }
    value.key = node->key;
    *node = std::move(value);
    return {};
}

}  // namespace borough::scenario
