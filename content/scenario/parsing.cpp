// The only file that includes toml++.

#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "content/scenario/source_text.hpp"
#include "sim/core/text.hpp"

namespace borough::scenario {
namespace {

constexpr size_t max_syntax_mistakes = 100;

bool comes_earlier(const Node& a, const Node& b) { return a.place < b.place; }

bool is_list_of_tables(const Node& node) {
    return node.kind == Node::Kind::list && !node.items.empty() && node.items[0].kind == Node::Kind::table;
}

// [[Entity]] and [[entity]] are one list, and [Population] and [population] one table.
void merge_same_keywords(Node& table, Diagnostics& mistakes) {
    std::stable_sort(table.items.begin(), table.items.end(), comes_earlier);
    std::map<std::string, size_t> known;
    std::vector<Node> merged;
    for (Node& item : table.items) {
        const auto [found, is_new] = known.emplace(as_keyword(item.key), merged.size());
        if (is_new) {
            merged.push_back(std::move(item));
            continue;
        }
        Node& first = merged[found->second];
        const bool tables = first.kind == Node::Kind::table && item.kind == Node::Kind::table;
        if (!tables && !(is_list_of_tables(first) && is_list_of_tables(item))) {
            mistakes.emplace(item.place, in_quotes(item.key) + " was given already, as " + in_quotes(first.key) +
                                             " on line " + std::to_string(first.place.line));
            continue;
        }
        std::move(item.items.begin(), item.items.end(), std::back_inserter(first.items));
        std::stable_sort(first.items.begin(), first.items.end(), comes_earlier);
        if (tables) merge_same_keywords(first, mistakes);
    }
    table.items = std::move(merged);
}

Node to_node(const toml::node& from, SourceLocation place, size_t depth, Diagnostics& mistakes) {
    const auto place_of = [&place](const toml::source_region& region) {
        return SourceLocation{place.override_number, region.begin.line, region.begin.column};
    };
    Node node{.place = place};
    if (depth > max_depth) {
        mistakes.emplace(place, "tables and lists may be " + std::to_string(max_depth) + " deep at most");
    } else if (const toml::table* table = from.as_table()) {
        for (const auto& [key, value] : *table)
            node.items.emplace_back(to_node(value, place_of(key.source()), depth + 1, mistakes)).key = key.str();
        merge_same_keywords(node, mistakes);
    } else if (const toml::array* list = from.as_array()) {
        node.kind = Node::Kind::list;
        for (const toml::node& item : *list)
            node.items.push_back(to_node(item, place_of(item.source()), depth + 1, mistakes));
    } else if (const auto* text = from.as_string()) {
        node.kind = Node::Kind::text;
        node.text = text->get();
    } else if (const auto* flag = from.as_boolean()) {
        node.kind = Node::Kind::flag;
        node.number = flag->get() ? 1 : 0;
    } else if (const auto* whole = from.as_integer()) {
        node.kind = Node::Kind::number;
        node.whole = whole->get();
        node.number = static_cast<double>(whole->get());
    } else if (const auto* number = from.as_floating_point()) {
        node.set_number(number->get());
    } else {
        node.kind = Node::Kind::date;
    }
    return node;
}

std::string_view syntax_hint(std::string_view cause, std::string_view statement) {
    if (cause.find("escape sequence") != std::string::npos) return " (write a path with /, or in single quotes)";
    if (cause.find("control characters") != std::string::npos) return " (is a closing quote missing?)";
    if (cause.find("redefine") != std::string::npos) return "";
    const size_t value = statement.find_first_not_of(" \t=", statement.find('='));
    const bool bare_word = value < statement.size() && std::isalpha(static_cast<unsigned char>(statement[value])) != 0;
    return bare_word ? " (text goes in quotes, and true and false in lower case)" : "";
}

std::string syntax_message(const toml::parse_error& error, std::string_view statement) {
    constexpr std::string_view lead = "Error while parsing ";
    std::string cause(error.description().substr(error.description().starts_with(lead) ? lead.size() : 0));
    for (char& c : cause) c = c < ' ' || c > '~' ? '?' : c;
    return "not a valid TOML " + cause + std::string(syntax_hint(cause, statement));
}

// The parser stops at its first error, so each later statement is then parsed alone.
void report_syntax(const SourceText& source, const toml::parse_error& first, Diagnostics& mistakes) {
    const toml::source_position at = first.source().begin;
    for (size_t i = 0; i < source.statements.size() && mistakes.size() < max_syntax_mistakes; ++i) {
        const Statement& statement = source.statements[i];
        const std::string_view text =
            std::string_view(source.text).substr(statement.begin, statement.end - statement.begin);
        if (statement.line <= at.line) {
            if (i + 1 < source.statements.size() && source.statements[i + 1].line <= at.line) continue;
            const std::string start =
                statement.line < at.line ? " (in what starts on line " + std::to_string(statement.line) + ")" : "";
            mistakes.emplace(SourceLocation{0, at.line, at.column}, syntax_message(first, text) + start);
            continue;
        }
        try {
            (void)toml::parse(text);
        } catch (const toml::parse_error& error) {
            const toml::source_position within = error.source().begin;
            mistakes.emplace(SourceLocation{0, statement.line + within.line - 1, within.column},
                             syntax_message(error, text));
        }
    }
}

std::optional<Node> parse_numbered(std::string_view bytes, uint32_t override_number, Diagnostics& mistakes) {
    const std::optional<SourceText> source = prepare_source(bytes, mistakes);
    if (!source) return std::nullopt;
    try {
        return to_node(toml::parse(source->text), {override_number}, 0, mistakes);
    } catch (const toml::parse_error& error) {
        report_syntax(*source, error, mistakes);
        return std::nullopt;
    }
}

}  // namespace

std::optional<Node> parse_document(std::string_view bytes, Diagnostics& mistakes) {
    return parse_numbered(bytes, 0, mistakes);
}

Result<Node> parse_value(const std::string& typed, SourceLocation place) {
    const bool structured = typed.find_first_of("[{\"'") == 0;
    // 4,4 is a list, so that no brackets need hiding from a shell.
    const bool bare_list = !structured && typed.find(',') != std::string::npos;
    if (structured || typed.find_first_of("#\n") == std::string::npos) {
        Diagnostics mistakes;
        std::optional<Node> parsed =
            parse_numbered("value = " + (bare_list ? "[" + typed + "]" : typed), place.override_number, mistakes);
        if (parsed && mistakes.empty() && parsed->items.size() == 1 && parsed->items[0].kind != Node::Kind::date)
            return std::move(parsed->items[0]);
        if (structured) return Error{mistakes.empty() ? "this is more than one value" : mistakes.begin()->second};
    }
    if (same_keyword(typed, "true") || same_keyword(typed, "false")) return parse_value(as_keyword(typed), place);
    return Node{.kind = Node::Kind::text, .place = place, .text = typed};
}

}  // namespace borough::scenario
