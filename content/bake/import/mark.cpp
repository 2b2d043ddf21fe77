#include "content/bake/import/mark.hpp"

#include "protocol/io/text.hpp"

namespace borough::bake {
namespace {

constexpr auto mark_words =
    names("solid", "road", "pavement", "door", "gate", "prop", "start", "ignore");  // by NodeMark::Kind

bool begins_with_word(std::string_view text, std::string_view word) {
    if (!same_keyword(text.substr(0, word.size()), word)) return false;
    if (text.size() == word.size()) return true;
    const auto next = static_cast<uint8_t>(text[word.size()]);
    const bool is_letter = next >= 0x80 || ((next | 0x20U) >= 'a' && (next | 0x20U) <= 'z');
    return !is_letter;
}

// Blender names copies "tree.001", and Unity "tree (1)".
std::string_view without_copy_number(std::string_view name) {
    const bool in_brackets = name.ends_with(')');
    const std::string_view numbered = name.substr(0, name.size() - (in_brackets ? 1 : 0));
    const size_t before = numbered.find_last_not_of("0123456789");
    if (before == std::string_view::npos || before + 1 == numbered.size()) return name;
    return numbered[before] == (in_brackets ? '(' : '.') ? trimmed(name.substr(0, before)) : name;
}

NodeMark as_prop_of_kind(const NodeMark& mark, const std::vector<std::string>& kinds) {
    std::string longest;
    for (const std::string& kind : kinds) {
        if (kind.size() > longest.size() && begins_with_word(mark.detail, kind)) longest = kind;
    }
    return longest.empty() ? NodeMark{NodeMark::Kind::unknown_prop, mark.detail, mark.node}
                           : NodeMark{NodeMark::Kind::prop, longest, mark.node};
}

std::optional<NodeMark> parse_mark(std::string_view typed, uint32_t node, const std::vector<std::string>& prop_kinds) {
    const std::string_view text = without_copy_number(trimmed(typed));
    for (size_t i = 0; i < mark_words.size(); ++i) {
        if (!begins_with_word(text, mark_words[i])) continue;
        const size_t rest = std::min(text.find_first_not_of(" _-.:", mark_words[i].size()), text.size());
        const NodeMark mark{static_cast<NodeMark::Kind>(i), std::string(text.substr(rest)), node};
        // "Start_Platform" is an ordinary name.
        if (mark.kind == NodeMark::Kind::start && !mark.detail.empty()) return std::nullopt;
        return mark.kind == NodeMark::Kind::prop ? as_prop_of_kind(mark, prop_kinds) : mark;
    }
    return std::nullopt;
}

}  // namespace

NodeMark mark_by_name(std::string_view name, uint32_t node, const NodeMark& parent,
                      const std::vector<std::string>& prop_kinds) {
    const std::optional<NodeMark> own = parse_mark(name, node, prop_kinds);
    if (!own || parent.kind == NodeMark::Kind::ignore) return parent;
    // "gate_bar" is a part of its gate, and no gate of its own.
    const bool is_part = parent.is_fixture() && own->kind == parent.kind && own->kind != NodeMark::Kind::prop;
    return is_part ? parent : *own;
}

Result<NodeMark> stated_mark(std::string_view text, uint32_t node, const std::vector<std::string>& prop_kinds) {
    std::optional<NodeMark> mark = parse_mark(text, node, prop_kinds);
    if (!mark) return Error{"the " + unknown_name("mark", text, mark_words)};
    if (mark->kind == NodeMark::Kind::unknown_prop) {
        const std::vector<std::string_view> kinds(prop_kinds.begin(), prop_kinds.end());
        return Error{"the " + unknown_name("kind of prop", mark->detail, kinds) + ". A [[prop_kind]] adds one"};
    }
    mark->is_stated = true;
    return *mark;
}

}  // namespace borough::bake
