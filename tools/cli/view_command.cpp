#include <thread>

#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/secure/files.hpp"
#include "tools/bisect/worker_protocol.hpp"
#include "tools/cli/network_options.hpp"
#include "tools/cli/runner_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/viewer/edit_session.hpp"
#include "tools/viewer/live_session.hpp"
#include "tools/viewer/pages.hpp"
#include "tools/viewer/replay_session.hpp"

namespace borough::cli {
namespace {

constexpr unsigned page_closing_seconds = 3;

void wait_while(FunctionRef<bool()> status) {
    while (status()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

// What `view` and `edit` share.
class PageCommand : public Subcommand {
protected:
    void declare_page(Options& options) {
        declare_http(options, http_);
        options.text("--ready-file FILE", ready_file_, "Write the address here, as JSON, once the page can be opened");
        declare_threads(options, threads_);
    }

    // Until Ctrl-C, and then for as long as `hold_on` takes.
    ExitStatus serve_page(Context& context, const viewer::OpenSession& open, size_t max_request_bytes,
                          const std::function<void()>& hold_on = {}) const {
        if (same_file(ready_file_, path_)) throw BadInput("--ready-file would overwrite " + in_quotes(path_));
        const std::unique_ptr<http::Server> server = http::listen(http_);
        if (!server) throw BadInput("--http: the page needs a port");
        std::optional<StopDeadline> deadline;  // outlives the pages, whose threads may be baking or seeking
        const viewer::Pages pages(*server, open, max_request_bytes);
        server->start();
        catch_stop_signals();
        context.report.set("http", server->address().text());
        if (!ready_file_.empty()) write_whole_file(ready_file_, context.report.text() + "\n");
        log_info("open ", page_url(http_, *server), " in a browser; Ctrl-C stops");
        wait_while([] { return !stop_requested(); });
        if (hold_on) hold_on();
        deadline.emplace(page_closing_seconds);
        return ExitStatus::fine;
    }

    std::string path_;
    uint32_t threads_ = 0;

private:
    http::HttpOptions http_;
    std::string ready_file_;
};

class ViewCommand : public PageCommand {
public:
    void declare(Options& options) override {
        options.text("RECORDING", path_, "A recording, or a replica's evidence folder");
        options.text("--connect HOST:PORT", connect_, "Watch a running server, or play on it");
        declare_credentials(options, credentials_);
        declare_runners(options, runners_);
        declare_page(options);
    }

    ExitStatus run(Context& context) override {
        if (path_.empty() == connect_.empty()) throw BadInput("give either a recording or --connect HOST:PORT");
        return serve_page(context, path_.empty() ? live() : recorded(context), viewer::max_page_request_bytes);
    }

private:
    viewer::OpenSession recorded(Context& context) const {
        const std::vector<std::string> folders = evidence_folders(path_);
        const std::string first = folders.empty() ? path_ : joined(folders[0], "/", server_evidence_file);
        // What cannot be opened is refused below.
        if (const Replayed<Recording> recording = Recording::open(first))
            defer_to_runner(context, runners_, *recording);
        if (!context.runner_advice.empty()) log_warning(context.runner_advice);
        return viewer::replay_sessions(context.registry, path_, threads_,
                                       process_simulators(context.shared_options, threads_));
    }

    viewer::OpenSession live() const {
        const auto& [key_file, token_file] = credentials_;
        if (!key_file.empty() && !token_file.empty()) throw BadInput("give --key-file or --token-file, not both");
        if (connect_.find(',') == std::string::npos) {
            if (const Result<Address> address = Address::resolve(connect_); !address)
                throw BadInput("--connect: " + address.error().message);
        }
        viewer::LiveServer server{connect_};
        if (!key_file.empty()) server.key = load_key(key_file);
        if (!token_file.empty()) server.token = read_token_file(token_file).or_throw();
        return viewer::live_sessions(server);
    }

    std::string connect_;
    ClientCredentials credentials_;
    RunnerOptions runners_;
};

class EditCommand : public PageCommand {
public:
    void declare(Options& options) override {
        options.text("SCENARIO", path_, "A TOML file, which need not exist yet").required();
        declare_page(options);
    }

    ExitStatus run(Context& context) override {
        viewer::EditorState bench{context.registry, path_, threads_};
        return serve_page(context, viewer::edit_sessions(bench), viewer::max_edit_request_bytes(), [&bench] {
            if (bench.unsaved_pages == 0) return;
            log_warning("a page has unsaved work: save it within a minute, or press Ctrl-C again to quit now");
            const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
            wait_while([&] { return bench.unsaved_pages > 0 && std::chrono::steady_clock::now() < deadline; });
        });
    }
};

}  // namespace

void add_view(Subcommands& commands) {
    commands.add<ViewCommand>("view", "Watch or play on a server, or play a recording, in a browser");
    commands.add<EditCommand>("edit", "Edit a scenario's routes and patrollers in a browser");
}

}  // namespace borough::cli
