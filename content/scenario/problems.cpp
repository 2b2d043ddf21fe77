#include "content/scenario/problems.hpp"

#include <map>

namespace borough::scenario {
namespace {

using Subject = std::pair<SetupProblem::In, size_t>;

// Enough for an entity that names another, whose prefab extends one with a mistake.
constexpr int most_rounds = 4;

bool mentions(std::string_view message, std::string_view part) { return message.find(part) != std::string_view::npos; }

std::string last_word(const std::string& message) { return message.substr(message.rfind(' ') + 1); }

// Such as `entity "rex"`, from a message that calls it unknown.
std::string_view unknown_thing(std::string_view message) {
    constexpr std::string_view lead = "unknown ";
    if (!mentions(message, lead)) return {};
    message.remove_prefix(message.find(lead) + lead.size());
    return message.substr(0, message.rfind("; the nearest is "));
}

// What others may call the command's result, in the same form.
std::string thing_made_by(const Command& command) {
    const Value* name = command.find("name");
    if (name == nullptr || name->texts.empty()) return {};
    return as_keyword((command.name == "spawn" ? "entity" : command.name) + " " + in_quotes(name->texts[0]));
}

const Node* node_with_text(const Node& node, std::string_view ending_in_quotes) {
    if (node.kind == Node::Kind::text && ending_in_quotes.ends_with(" " + in_quotes(node.text))) return &node;
    for (const Node& item : node.items) {
        const Node* found = same_keyword(item.key, "name") ? nullptr : node_with_text(item, ending_in_quotes);
        if (found != nullptr) return found;
    }
    return nullptr;
}

// The key that the problem is about, or the table round it if it is that table's name which is unknown.
const Node& node_of(const Node& table, const Problem& problem) {
    const std::string_view key = problem.key;
    const std::string_view unknown = unknown_thing(problem.message);
    if (const Node* naming = key.empty() && !unknown.empty() ? node_with_text(table, unknown) : nullptr) return *naming;
    const Node* node = &table;
    for (size_t begin = 0; begin < key.size();) {
        const size_t end = std::min(key.find('.', begin), key.size());
        const Node* inner = node->find(key.substr(begin, end - begin));
        if (inner == nullptr) break;
        node = inner;
        if (unknown.ends_with(in_quotes(key.substr(0, end)))) break;
        begin = end + 1;
    }
    return *node;
}

bool is_about_wording(const SetupProblem& found) {
    const std::string& message = found.problem.message;
    // The missing map may be what would have made an entity, such as a gate.
    if (found.in == SetupProblem::In::world || unknown_thing(message).starts_with("entity ")) return false;
    return mentions(message, "unknown ") || mentions(message, " must ") || mentions(message, " needs \"");
}

class ProblemReporter {
public:
    ProblemReporter(const WrittenSetup& written, bool map_is_stand_in, Diagnostics& mistakes)
        : mended(written.setup), written_(written), map_is_stand_in_(map_is_stand_in), mistakes_(mistakes) {}

    // The set-up without the arguments that were reported, which lets what waited for them be checked.
    Setup mended;

    // Whether another round may find more.
    bool report_round(const std::vector<SetupProblem>& problems) {
        std::map<std::string, size_t> unmade;
        std::set<std::pair<Subject, std::string>> misspelt;
        for (const SetupProblem& found : problems) {
            if (found.in == SetupProblem::In::command) unmade.emplace(thing_made_by(command_of(found)), found.index);
            if (found.problem.message.starts_with("unknown key"))
                misspelt.emplace(Subject{found.in, found.index}, last_word(found.problem.message));
        }
        unmade.erase("");
        const std::set<Subject> mended_earlier = mended_subjects_;
        bool some_wait = false;
        bool progress = false;
        for (const SetupProblem& found : problems) {
            const Subject subject{found.in, found.index};
            const auto maker = unmade.find(as_keyword(unknown_thing(found.problem.message)));
            if (maker != unmade.end() && subject != Subject{SetupProblem::In::command, maker->second} &&
                !written_.unsound.contains(&node_of(table_of(found), found.problem))) {
                some_wait = true;
                continue;
            }
            // A key that was misspelt, or taken out here, is missed as well.
            const bool echo =
                found.problem.key.empty() &&
                (mended_earlier.contains(subject) || misspelt.contains({subject, last_word(found.problem.message)}));
            if (!echo && (!map_is_stand_in_ || is_about_wording(found))) report(found);
            // Until everything of that kind is made, the nearest name may not be among those offered.
            const std::string_view unknown = unknown_thing(found.problem.message);
            const std::string kind = as_keyword(unknown.substr(0, unknown.find('"')));
            const auto sibling = unmade.lower_bound(kind);
            const bool ask_again = !kind.empty() && sibling != unmade.end() && sibling->first.starts_with(kind);
            // The sim stops reading a prefab whose base is unknown.
            const bool cut_short = same_keyword(found.problem.key, "extends");
            some_wait = some_wait || ask_again || cut_short;
            if (cut_short || !ask_again) progress = mend(found) || progress;
        }
        return some_wait && progress;
    }

    void report(const SetupProblem& found) {
        const Node& node = node_of(table_of(found), found.problem);
        if (written_.unsound.contains(&node)) return;
        // A later round knows more names to offer.
        const std::string_view unknown = unknown_thing(found.problem.message);
        auto earlier = mistakes_.lower_bound({node.place, ""});
        while (!unknown.empty() && earlier != mistakes_.end() && earlier->first == node.place)
            earlier = unknown_thing(earlier->second) == unknown ? mistakes_.erase(earlier) : std::next(earlier);
        const bool unknown_key = unknown.ends_with("key " + in_quotes(node.key));
        mistakes_.emplace(node.place, found.problem.message + (unknown_key ? misplaced_key_hint(node.key) : ""));
    }

private:
    Command& command_of(const SetupProblem& found) {
        return found.in == SetupProblem::In::event ? mended.events[found.index].command : mended.commands[found.index];
    }

    const Node& table_of(const SetupProblem& found) const {
        if (found.in == SetupProblem::In::world) return *written_.root;
        return *(found.in == SetupProblem::In::event ? written_.event_tables : written_.command_tables)[found.index];
    }

    bool mend(const SetupProblem& found) {
        if (found.in == SetupProblem::In::world || same_keyword(found.problem.key, "name")) return false;
        mended_subjects_.emplace(found.in, found.index);
        const auto is_it = [&found](const Argument& argument) { return same_keyword(argument.key, found.problem.key); };
        return std::erase_if(command_of(found).arguments, is_it) > 0;
    }

    const WrittenSetup& written_;
    bool map_is_stand_in_;
    Diagnostics& mistakes_;
    std::set<Subject> mended_subjects_;
};

}  // namespace

void report_problems(const World& failed, const WrittenSetup& written, std::vector<SetupProblem> problems,
                     bool map_is_stand_in, Diagnostics& mistakes) {
    ProblemReporter reporter(written, map_is_stand_in, mistakes);
    for (int round = 1; reporter.report_round(problems) && round < most_rounds; ++round) {
        World world(failed.registry(), failed.shared_map(), failed.executor());
        problems = set_up(world, reporter.mended);
    }
    // Things that only wait for each other.
    if (!mistakes.empty()) return;
    for (const SetupProblem& found : problems) reporter.report(found);
}

}  // namespace borough::scenario
