#include "content/scenario/json_document.hpp"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace borough::scenario {
namespace {

// The parser does not say where it is, so it is given a stream that does.
class PlacedText : public std::streambuf {
public:
    PlacedText(const std::string& text, uint32_t source) : counted_(text.data()), place_{source, 1, 0} {
        char* begin = const_cast<char*>(text.data());
        setg(begin, begin, begin + text.size());
    }

    // Of the last character but one that was read, as the parser reads one past a number.
    SourceLocation place() {
        for (; counted_ + 1 < gptr(); ++counted_) {
            if (*counted_ == '\n') ++place_.line;
            place_.column = *counted_ == '\n' ? 0 : place_.column + ((*counted_ & 0xc0) != 0x80 ? 1 : 0);
        }
        return {place_.override_number, place_.line, place_.column + 1};
    }

private:
    const char* counted_;
    SourceLocation place_;
};

// The handler of nlohmann's SAX parser.
class TreeBuilder {
public:
    TreeBuilder(PlacedText& text, Diagnostics& mistakes) : text_(text), mistakes_(mistakes) {}

    bool null() { return add({.kind = Node::Kind::text}); }
    bool boolean(bool flag) { return add({.kind = Node::Kind::flag, .number = flag ? 1.0 : 0.0}); }
    bool number_integer(int64_t whole) { return number_float(static_cast<double>(whole), {}); }
    bool number_unsigned(uint64_t whole) { return number_float(static_cast<double>(whole), {}); }
    bool number_float(double number, const std::string& /*written*/) {
        Node node;
        node.set_number(number);
        return add(std::move(node));
    }
    bool string(std::string& text) { return add({.kind = Node::Kind::text, .text = std::move(text)}); }
    static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(size_t /*size*/) { return open(Node::Kind::table); }
    bool start_array(size_t /*size*/) { return open(Node::Kind::list); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool key(std::string& key) {
        key_ = std::move(key);
        return true;
    }
    bool parse_error(size_t /*at*/, const std::string& /*token*/, const std::exception& error) {
        std::string cause = error.what();
        const size_t lead = cause.find(" - ");
        cause.erase(0, lead != std::string::npos ? lead + 3 : cause.find("] ") + 2);
        cause = cause.substr(0, std::min<size_t>(cause.find("; last read"), 200));
        for (char& c : cause) c = c < ' ' || c > '~' ? '?' : c;
        if (cause.find("UTF-8") != std::string::npos) cause += " (save the file as UTF-8)";
        if (cause.starts_with("unexpected ']'") || cause.starts_with("unexpected '}'"))
            cause += " (is there a comma before it?)";
        return refuse("not valid JSON: " + cause);
    }

    Node result() && { return std::move(open_.front().items.front()); }

private:
    bool add(Node node) {
        if (++values_ > max_json_values)
            return refuse("the file may have " + std::to_string(max_json_values) + " values at most");
        node.place = text_.place();
        node.key = std::exchange(key_, {});
        open_.back().items.push_back(std::move(node));
        return true;
    }
    bool open(Node::Kind kind) {
        if (open_.size() > max_depth)
            return refuse("objects and lists may be " + std::to_string(max_depth) + " deep at most");
        if (!add({.kind = kind})) return false;
        Node opened = std::move(open_.back().items.back());
        open_.push_back(std::move(opened));
        return true;
    }
    bool close() {
        open_[open_.size() - 2].items.back() = std::move(open_.back());
        open_.pop_back();
        return true;
    }
    bool refuse(std::string message) {
        mistakes_.emplace(text_.place(), std::move(message));
        return false;
    }

    PlacedText& text_;
    Diagnostics& mistakes_;
    std::vector<Node> open_{Node{}};
    std::string key_;
    size_t values_ = 0;
};

}  // namespace

void unquote_number(Node& node) {
    if (node.kind != Node::Kind::text) return;
    double number = 0;
    const char* last = node.text.data() + node.text.size();
    const auto [end, error] = std::from_chars(node.text.data(), last, number);
    if (error == std::errc{} && end == last && std::isfinite(number)) node.set_number(number);
}

std::optional<Node> parse_json(const std::string& text, uint32_t source, Diagnostics& mistakes) {
    PlacedText placed(text, source);
    std::istream stream(&placed);
    TreeBuilder builder(placed, mistakes);
    constexpr bool to_the_end = true;
    constexpr bool with_comments = true;
    if (!nlohmann::json::sax_parse(stream, &builder, nlohmann::json::input_format_t::json, to_the_end, with_comments))
        return std::nullopt;
    return std::move(builder).result();
}

}  // namespace borough::scenario
