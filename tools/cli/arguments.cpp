// The only file that includes CLI11.

#include "tools/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "sim/core/text.hpp"
#include "tools/cli/reserved_options.hpp"

namespace borough::cli {
namespace {

void add_to_parser(CLI::App& parser, const Option& option) {
    const size_t space = option.usage.find(' ');
    const std::string names = option.usage.substr(0, space);
    const auto take = [&option, name = names.substr(names.rfind(',') + 1)](const CLI::results_t& values) {
        for (const std::string& typed : values) {
            if (const Status taken = option.take(typed); !taken) throw BadInput(name + " " + taken.error().message);
        }
        return true;
    };
    if (names.starts_with('-') && space == std::string::npos) {
        parser.add_flag_callback(
            names, [take] { take({""}); }, option.help);
        return;
    }
    CLI::Option* added = parser.add_option(names, take, option.help)->required(option.is_required);
    if (space != std::string::npos) added->type_name(option.usage.substr(space + 1));
    // A later value replaces an earlier one, so that a script's defaults can be overridden.
    added->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
}

std::string typed_path(const CLI::App& parser) {
    return (parser.get_parent() != nullptr ? typed_path(*parser.get_parent()) + " " : "") + parser.get_name();
}

const CLI::App& chosen_parser(const CLI::App& parser) {
    const std::vector<CLI::App*> chosen = parser.get_subcommands();
    return chosen.empty() ? parser : chosen_parser(*chosen.front());
}

std::vector<std::string> command_names(const CLI::App& parser) {
    std::vector<std::string> found;
    for (const CLI::App* command : parser.get_subcommands({})) found.push_back(command->get_name());
    return found;
}

std::string unexpected_word(const CLI::App& parser, const std::string& word) {
    const bool is_option = word.size() > 1 && word.starts_with('-');
    std::vector<std::string> known = is_option ? std::vector<std::string>{} : command_names(parser);
    for (const CLI::App* level = &parser; is_option && level != nullptr; level = level->get_parent()) {
        for (const CLI::Option* option : level->get_options()) {
            for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
        }
    }
    if (known.empty()) return "unexpected argument " + in_quotes(word);
    return unknown_name(is_option ? "option" : "command", word.substr(0, is_option ? word.find('=') : word.size()),
                        std::vector<std::string_view>(known.begin(), known.end()));
}

Error usage_error(const CLI::App& root, std::string cause) {
    const CLI::App& parser = chosen_parser(root);
    // A misspelt option is the likeliest cause of any other complaint.
    for (const std::string& word : root.remaining(true)) {
        if (word == "--") continue;
        cause = unexpected_word(parser, word);
        break;
    }
    return {cause + "\nSee `" + typed_path(parser) + " --help`."};
}

std::string help_text(const CLI::App& root) {
    if (root.get_subcommands().empty()) return root.help();
    return root.help() + "`" + root.get_name() +
           " --help` lists the options that every command takes, such as --json.\n";
}

}  // namespace

Result<Parsed> parse_arguments(const Options& global, const std::string& version, Subcommands& commands, int argc,
                               const char* const* argv) {
    const std::string program = argc > 0 ? argv[0] : "borough";
    CLI::App root("A deterministic city, simulated, served over UDP, recorded and verified.",
                  program.substr(program.rfind('/') + 1));
    root.fallthrough()->require_subcommand(0, 1)->set_version_flag("--version", version, "Print the version and exit");
    for (const Option& option : global.all()) add_to_parser(root, option);

    std::vector<const CLI::App*> parsers;
    for (SubcommandEntry& entry : commands.entries) {
        const size_t space = entry.name.find(' ');
        CLI::App* parent = space == std::string::npos ? &root : root.get_subcommand(entry.name.substr(0, space));
        CLI::App* parser = parent->add_subcommand(entry.name.substr(space + 1), entry.summary);
        if (entry.command) entry.command->declare(entry.options);
        for (const Option& option : entry.options.all()) {
            if (!gives_way(entry.name, option, global)) add_to_parser(*parser, option);
        }
        parsers.push_back(parser);
    }

    try {
        root.parse(argc, argv);
    } catch (const CLI::CallForVersion&) {
        return Parsed{nullptr, version + '\n'};
    } catch (const CLI::CallForHelp&) {
        return Parsed{nullptr, help_text(root)};
    } catch (const CLI::ParseError& error) {
        return usage_error(root, error.what());
    } catch (const BadInput& error) {
        return usage_error(root, error.what());
    }
    const CLI::App& chosen = chosen_parser(root);
    for (size_t i = 0; i < parsers.size(); ++i) {
        if (parsers[i] == &chosen && commands.entries[i].command) return Parsed{commands.entries[i].command.get()};
    }
    std::string offered;
    for (const std::string& name : command_names(chosen)) offered += (offered.empty() ? "" : ", ") + name;
    return usage_error(root, "a command is needed: " + offered);
}

}  // namespace borough::cli
