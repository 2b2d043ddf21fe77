#include "content/scenario/commands.hpp"

#include <cmath>
#include <functional>
#include <map>

#include "sim/mechanics/audiences.hpp"
#include "sim/world/prefabs.hpp"

namespace borough::scenario {
namespace {

// In millionths this still fits 64 bits.
constexpr double largest_number = 1e12;

Result<Value> value_of(const Node& node) {
    if (node.kind == Node::Kind::table) return Value{};
    if (node.kind == Node::Kind::flag) return Value(node.number != 0);
    if (node.kind == Node::Kind::text) return Value(node.text);
    if (node.kind == Node::Kind::date) return Error{"cannot be a date or time: times are in seconds"};
    if (node.kind == Node::Kind::number) {
        if (!(std::abs(node.number) <= largest_number))
            return Error{"must be a finite number of 1e12 at most, not " + node.shown()};
        return Value(Value::Kind::number,
                     {node.whole ? *node.whole * millionths : std::llround(node.number * millionths)});
    }
    const bool of_numbers = !node.items.empty() && node.items[0].kind == Node::Kind::number;
    Value list(of_numbers ? Value::Kind::numbers : Value::Kind::texts, {});
    for (const Node& item : node.items) {
        if (item.kind != (of_numbers ? Node::Kind::number : Node::Kind::text))
            return Error{"may list only numbers or only texts, but holds " + item.shown()};
        const Result<Value> one = value_of(item);
        if (!one) return one.error();
        if (of_numbers) list.numbers.push_back(one->numbers[0]);
        if (!of_numbers) list.texts.push_back(item.text);
    }
    return list;
}

using RefuseValue = FunctionRef<void(const Node&, std::string)>;

// Inner tables become dotted keys. A value that is refused still leaves an argument, so that it is not missed as well.
void flatten(const Node& node, const std::string& key, std::vector<Argument>& arguments, RefuseValue refuse) {
    if (node.kind == Node::Kind::table && !node.items.empty()) {
        for (const Node& item : node.items) flatten(item, key + "." + item.key, arguments, refuse);
        return;
    }
    const Result<Value> value = value_of(node);
    if (!value) refuse(node, in_quotes(key) + " " + value.error().message);
    arguments.push_back({key, value ? *value : Value(Value::Kind::numbers, {})});
}

std::vector<Argument> read_arguments(const Node& table, std::initializer_list<std::string_view> left_out,
                                     RefuseValue refuse) {
    std::vector<Argument> arguments;
    for (const Node& item : table.items) {
        const auto is_it = [&item](std::string_view key) { return same_keyword(key, item.key); };
        if (std::ranges::none_of(left_out, is_it)) flatten(item, item.key, arguments, refuse);
    }
    return arguments;
}

class CommandReader {
public:
    CommandReader(const Registry& registry, TableReader& root, Diagnostics& mistakes)
        : registry_(registry), root_(root), mistakes_(mistakes) {}

    WrittenSetup read() {
        written_.root = &root_.table();
        read_singles();
        read_weapons();
        read_abilities();
        read_exposures();
        read_prefabs();
        read_routes();
        for (const Node* entity : root_.tables("entity", max_placed_entities))
            add({"spawn", arguments_of(*entity)}, *entity);
        read_mixes();
        read_events();
        return std::move(written_);
    }

private:
    void add(Command command, const Node& table) {
        written_.setup.commands.push_back(std::move(command));
        written_.command_tables.push_back(&table);
    }

    std::vector<Argument> arguments_of(const Node& table, std::initializer_list<std::string_view> left_out = {}) {
        return read_arguments(table, left_out, std::bind_front(&CommandReader::refuse, this));
    }

    // For a table whose place in the file gives one of its command's arguments.
    std::vector<Argument> arguments_with(const Argument& implied, const Node& table) {
        if (const Node* again = table.find(implied.key))
            refuse(*again,
                   in_quotes(again->key) + " is " + in_quotes(implied.value.texts[0]) + " already: leave it out");
        std::vector<Argument> arguments = arguments_of(table, {implied.key});
        arguments.insert(arguments.begin(), implied);
        return arguments;
    }

    void refuse(const Node& node, std::string message) {
        root_.report(node, std::move(message));
        written_.unsound.insert(&node);
    }

    void read_singles() {
        std::set<std::string_view> headings;
        for (const TableInfo& table : registry_.tables()) {
            if (!table.is_single() || editable_fields(*table.schema).empty()) continue;
            for (const std::string_view name : {table.schema->name, std::string_view(table.stored_name)})
                headings.insert(name.substr(0, name.find('.')));
        }
        for (const std::string_view heading : headings) {
            const Node* table = root_.subtable(heading);
            if (table == nullptr || table->items.empty()) continue;
            Command tune{"tune"};
            flatten(*table, std::string(heading), tune.arguments, std::bind_front(&CommandReader::refuse, this));
            add(std::move(tune), root_.table());
        }
    }

    void read_weapons() {
        const Node* weapons = root_.subtable("weapon");
        if (weapons == nullptr) return;
        for (const Node& weapon : weapons->items) add_named("weapon", "rifle", weapon);
    }

    // A game's own table of tuning keeps a heading that a built-in has taken since.
    const Node* built_in_subtable(std::string_view plain) {
        const auto has_heading = [plain](const TableInfo& table) {
            return table.is_single() && same_keyword(table.schema->name.substr(0, table.schema->name.find('.')), plain);
        };
        if (const Node* in_full = root_.table().find(full_name(NameKind::command, plain)))
            return root_.subtable(in_full->key);
        return std::ranges::any_of(registry_.tables(), has_heading) ? nullptr : root_.subtable(plain);
    }

    void read_abilities() {
        const Node* abilities = built_in_subtable("ability");
        if (abilities == nullptr) return;
        for (const Node& ability : abilities->items) add_named("ability", "dash", ability);
    }

    // Each key is an audience, with a list of fields.
    void read_exposures() {
        const Node* exposures = built_in_subtable("expose");
        if (exposures == nullptr) return;
        for (const Node& audience : exposures->items) {
            const auto is_it = [&](std::string_view name) { return same_keyword(name, audience.key); };
            if (std::ranges::none_of(choices(Audience{}), is_it)) {
                refuse(audience, unknown_name("audience", audience.key, choices(Audience{})));
                continue;
            }
            const Result<Value> paths = value_of(audience);
            if (!paths || (paths->kind != Value::Kind::text && paths->kind != Value::Kind::texts)) {
                refuse(audience, in_quotes(audience.key) + R"( must be a list of fields, such as ["health.points"])");
                continue;
            }
            for (const std::string& path : paths->texts)
                add({full_name(NameKind::command, "expose"), {{"field", path}, {"to", audience.key}}}, audience);
        }
    }

    void read_mixes() {
        const Node* mix = built_in_subtable("mix");
        if (mix == nullptr) return;
        const std::string command = full_name(NameKind::command, "mix");
        add({command, arguments_of(*mix, {"regions"})}, *mix);
        const Node* regions = TableReader(*mix, "mix", mistakes_).subtable("regions");
        if (regions == nullptr) return;
        for (const Node& region : regions->items) {
            if (region.kind == Node::Kind::table) {
                add({command, arguments_with({"region", region.key}, region)}, region);
            } else {
                refuse(region, "a region's mix is a table with its name, as in [mix.regions.docks]");
            }
        }
    }

    // A prefab that extends itself alters the built-in one of that name, if there is one.
    bool is_built_in(std::string_view name) const {
        return std::any_of(registry_.set_up_commands().begin(), registry_.set_up_commands().end(),
                           [name](const Command& command) {
                               return command.name == "prefab" && same_keyword(command.find("name")->texts[0], name);
                           });
    }

    // Bases come first, so that no entity is made from a prefab that still waits for one.
    void read_prefabs() {
        const Node* prefabs = root_.subtable("prefab");
        if (prefabs == nullptr) return;
        if (prefabs->items.size() > max_prefabs)
            return root_.report(*prefabs, "there may be " + std::to_string(max_prefabs) + " prefabs at most");
        std::set<const Node*> seen;
        for (const Node& first : prefabs->items) {
            std::vector<const Node*> chain;
            const Node* next = &first;
            while (next != nullptr && seen.insert(next).second) {
                chain.push_back(next);
                const std::string_view base = next->text_of("extends");
                const bool alters = same_keyword(base, next->key) && is_built_in(base);
                next = base.empty() || alters ? nullptr : prefabs->find(base);
            }
            const auto circle = std::find(chain.begin(), chain.end(), next);
            if (circle != chain.end()) {
                std::string path;
                for (auto link = circle; link != chain.end(); ++link) path += in_quotes((*link)->key) + " extends ";
                refuse(*chain.back()->find("extends"),
                       "prefabs extend each other in a cycle: " + path + in_quotes(next->key));
            }
            for (; !chain.empty(); chain.pop_back()) add_named("prefab", "cat", *chain.back());
        }
    }

    void add_named(const std::string& what, const std::string& example, const Node& table) {
        if (table.kind == Node::Kind::table && !table.key.empty())
            return add({full_name(NameKind::command, what), arguments_with({"name", table.key}, table)}, table);
        root_.report(table, "a " + what + " is a table with a name, as in [" + what + "." + example + "]; " +
                                in_quotes(table.key) + " is " + table.shown());
    }

    void read_routes() {
        size_t number = 0;
        for (const Node* route : root_.tables("route")) {
            Command command{"route", arguments_of(*route, {"points"})};
            // With no name it can still be somebody's nearest route.
            const std::string own_name = "route " + std::to_string(++number);
            if (route->find("name") == nullptr) command.arguments.push_back({"name", own_name});
            const Argument name{"route",
                                route->find("name") != nullptr ? route->text_of("name") : std::string_view(own_name)};
            add(std::move(command), *route);
            uint32_t index = 0;
            for (const Node* point : TableReader(*route, "route", mistakes_).tables("points")) {
                Command addition{"route_add", arguments_with(name, *point)};
                // A point on an entity waits for that entity, and must still take its own place in the order.
                addition.arguments.push_back({"index", index++});
                add(std::move(addition), *point);
            }
        }
    }

    void read_events() {
        std::multimap<Tick, std::pair<Command, const Node*>> by_tick;
        for (const Node* event : root_.tables("event")) {
            TableReader reader(*event, "event", mistakes_);
            Tick tick = 1;
            std::string name;
            reader.whole("tick", tick, 1, INT32_MAX);
            reader.text("do", name);
            if (event->find("do") == nullptr) reader.report(*event, R"(event needs "do", the name of a command)");
            if (name.empty()) continue;
            by_tick.emplace(tick, std::pair(Command{name, arguments_of(*event, {"tick", "do"})}, event));
        }
        for (auto& [tick, event] : by_tick) {
            written_.setup.events.push_back({tick, std::move(event.first)});
            written_.event_tables.push_back(event.second);
        }
    }

    const Registry& registry_;
    TableReader& root_;
    Diagnostics& mistakes_;
    WrittenSetup written_;
};

}  // namespace

Result<std::vector<Argument>> read_event_arguments(const Node& event) {
    std::optional<Error> mistake;
    std::vector<Argument> arguments = read_arguments(event, {"tick", "do"}, [&](const Node&, std::string message) {
        if (!mistake) mistake = Error{std::move(message)};
    });
    if (mistake) return *mistake;
    return arguments;
}

WrittenSetup read_commands(const Registry& registry, TableReader& root, Diagnostics& mistakes) {
    return CommandReader(registry, root, mistakes).read();
}

}  // namespace borough::scenario
