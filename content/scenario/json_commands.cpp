#include "content/scenario/json_commands.hpp"

#include <nlohmann/json.hpp>

#include "content/scenario/commands.hpp"
#include "protocol/io/json.hpp"

namespace borough::scenario {
namespace {

using OrderedJson = nlohmann::ordered_json;

Node node_of_json(const OrderedJson& json, std::string key) {
    Node node{.key = std::move(key)};
    if (json.is_boolean()) {
        node.kind = Node::Kind::flag;
        node.number = json.get<bool>() ? 1 : 0;
    } else if (json.is_number()) {
        node.set_number(json.get<double>());
    } else if (json.is_string()) {
        node.kind = Node::Kind::text;
        node.text = json.get<std::string>();
    } else {
        node.kind = json.is_array() ? Node::Kind::list : Node::Kind::table;
        for (const auto& item : json.items()) {
            // As serialisers write an option that is not set.
            if (item.value().is_null() && json.is_object()) continue;
            node.items.push_back(node_of_json(item.value(), json.is_object() ? item.key() : ""));
        }
    }
    return node;
}

Result<TimedCommand> timed_command(const Node& node) {
    const std::string_view name = node.kind == Node::Kind::table ? node.text_of("do") : "";
    if (name.empty()) return Error{R"(a command is an object with "do", such as {"do": "gunshot", "at": [0, 0]})"};
    TimedCommand made;
    if (const Node* tick = node.find("tick")) {
        if (!tick->whole || *tick->whole < 1 || *tick->whole > UINT32_MAX) {
            return Error{R"("tick" must be a whole number from 1 on, not )" + tick->shown()};
        }
        made.tick = static_cast<Tick>(*tick->whole);
    }
    Result<std::vector<Argument>> arguments = read_event_arguments(node);
    if (!arguments) return arguments.error();
    made.command = {std::string(name), std::move(*arguments)};
    return made;
}

}  // namespace

Result<std::vector<TimedCommand>> read_json_commands(std::string_view text) {
    const Result<OrderedJson> json = parse_json_body(text);
    if (!json) return json.error();
    const Node root = node_of_json(*json, "");
    const std::span<const Node> nodes = json->is_array() ? std::span(root.items) : std::span(&root, 1);
    if (nodes.empty() || nodes.size() > max_json_commands) {
        return Error{"a list must have from 1 to " + std::to_string(max_json_commands) + " commands"};
    }
    std::vector<TimedCommand> commands;
    for (const Node& node : nodes) {
        Result<TimedCommand> command = timed_command(node);
        if (!command) return Error{"command " + std::to_string(commands.size()) + ": " + command.error().message};
        commands.push_back(std::move(*command));
    }
    return commands;
}

}  // namespace borough::scenario
