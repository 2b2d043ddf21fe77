#include "content/scenario/script_keys.hpp"

#include "content/scenario/mesh_keys.hpp"
#include "protocol/io/text.hpp"

namespace borough::scenario {
namespace {

// So that a file has one name, whether it is listed or required.
std::string script_name(std::string written) {
    std::ranges::replace(written, '\\', '/');
    return written.starts_with("./") ? written.substr(2) : written;
}

}  // namespace

WrittenScripts read_script_keys(TableReader& root, const std::string& scenario_path, const Registry& program) {
    // A game may have a table of its own by that name.
    const Node* key = root.table().find("scripts");
    if (key != nullptr && key->kind == Node::Kind::table) return {};
    key = root.take("scripts");
    if (key == nullptr) return {};
    const std::span<const Node> listed = key->kind == Node::Kind::list ? std::span(key->items) : std::span(key, 1);
    const bool are_texts = std::ranges::all_of(listed, [](const Node& item) { return item.kind == Node::Kind::text; });
    if (!root.expect(are_texts, *key, "scripts", R"(a list of files, as in ["rules.lua"])") || listed.empty())
        return {};

    WrittenScripts written{key};
    std::map<std::string, std::string> entry_paths;
    std::vector<std::string> entries;
    for (const Node& item : listed) {
        entries.push_back(script_name(item.text));
        entry_paths.emplace(entries.back(), path_beside(scenario_path, item));
    }
    written.loaded = load_scripts(program, entries, [&](const std::string& name) {
        const auto entry = entry_paths.find(name);
        const std::string path =
            entry != entry_paths.end() ? entry->second : path_beside(scenario_path, {.text = name});
        written.paths.emplace(name, path);
        return read_text(path, max_script_bytes, script_too_long);
    });
    return written;
}

}  // namespace borough::scenario
