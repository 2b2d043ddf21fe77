#include "sim/world/scripts.hpp"

#include <map>

namespace borough {
namespace {

std::string script_command_name() { return full_name(NameKind::command, "script"); }

std::string text_argument(const Command& command, std::string_view key) {
    const Value* value = command.find(key);
    return value != nullptr && value->texts.size() == 1 ? value->texts[0] : std::string();
}

}  // namespace

LoadedScripts load_scripts(const Registry& program, const std::vector<std::string>& entries, ReadScript read) {
    if (!program.script_loader()) return {.mistakes = {"this program cannot run scripts"}};
    size_t files = 0;
    size_t bytes = 0;
    const auto read_within_limits = [&](const std::string& name) -> Result<std::string> {
        if (++files > max_scripts) return Error{"a world may have 256 scripts at most"};
        Result<std::string> text = read(name);
        if (!text) return text;
        if (text->size() > max_script_bytes) return Error{std::string(script_too_long)};
        bytes += text->size();
        if (bytes > max_bytes_of_all_scripts) return Error{"a world's scripts may have 4 MiB in all"};
        return text;
    };
    LoadedScripts loaded = (*program.script_loader())(entries, read_within_limits);
    if (loaded.registry) loaded.registry->derive_from(program).or_throw();
    return loaded;
}

Command script_command(const ScriptFile& file) {
    return {script_command_name(), {{"file", file.name}, {"text", file.text}, {"entry", file.is_entry}}};
}

bool has_scripts(const Setup& setup) {
    return std::ranges::count(setup.commands, script_command_name(), &Command::name) > 0;
}

Result<std::shared_ptr<const Registry>> registry_for(const Registry& any, const Setup& setup) {
    const Registry& program = any.unscripted();
    const std::string script = script_command_name();
    std::map<std::string, std::string> texts;
    std::vector<std::string> entries;
    for (const Command& command : setup.commands) {
        if (command.name != script) continue;
        const std::string name = text_argument(command, "file");
        texts[name] = text_argument(command, "text");
        if (const Value* entry = command.find("entry"); entry != nullptr && *entry == Value(true))
            entries.push_back(name);
    }
    if (entries.empty()) {
        program.check_amendments().or_throw();
        return std::shared_ptr<const Registry>(std::shared_ptr<const Registry>(), &program);
    }
    const LoadedScripts loaded = load_scripts(program, entries, [&](const std::string& name) -> Result<std::string> {
        const auto found = texts.find(name);
        if (found == texts.end()) return Error{"the set-up does not hold it"};
        return found->second;
    });
    if (!loaded.registry) return Error{"its scripts do not load: " + loaded.mistakes.at(0)};
    return std::shared_ptr<const Registry>(loaded.registry);
}

}  // namespace borough
