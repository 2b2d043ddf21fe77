#include "game-sdk/host/script_tests.hpp"
#include "protocol/io/log.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"

namespace borough::cli {
namespace {

class TestCommand : public Subcommand {
public:
    void declare(Options& options) override {
        world_.declare(options, true);
        options.text("FILE", path_, "The tests, in Lua").required();
    }

    ExitStatus run(Context& context) override {
        scenario::LoadRequest request = world_.request();
        request.baked = open_world(context, world_).world.shared_map();
        std::vector<JsonObject> listed;
        size_t failed = 0;
        for (const auto& [name, verdict] : lua::run_script_tests(context.registry, request, path_)) {
            listed.emplace_back().set("name", name).set("error", verdict ? Json() : Json(verdict.error().message));
            context.say(verdict ? joined("ok      ", in_quotes(name))
                                : joined("FAILED  ", in_quotes(name), "\n", verdict.error().message));
            failed += verdict ? 0 : 1;
        }
        context.report.set("tests", listed).set("failed", failed);
        context.say(joined(listed.size() - failed, " passed, ", failed, " failed"));
        return failed == 0 ? ExitStatus::fine : ExitStatus::failed;
    }

private:
    WorldOptions world_;
    std::string path_;
};

}  // namespace

void add_test(Subcommands& commands) {
    commands.add<TestCommand>("test", "Run a game's tests in Lua, each on a new world");
}

}  // namespace borough::cli
