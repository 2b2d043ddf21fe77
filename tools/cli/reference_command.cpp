#include "content/export/reference.hpp"
#include "tools/cli/subcommands.hpp"

namespace borough::cli {
namespace {

class ReferenceCommand : public Subcommand {
public:
    void declare(Options& /*options*/) override {}

    ExitStatus run(Context& context) override {
        const std::string markdown = reference_of(context.registry);
        context.report.set("markdown", markdown);
        context.say(std::string_view(markdown).substr(0, markdown.size() - 1));
        return ExitStatus::fine;
    }
};

}  // namespace

void add_reference(Subcommands& commands) {
    commands.add<ReferenceCommand>("reference", "List every component, field, command and act, as Markdown");
}

}  // namespace borough::cli
