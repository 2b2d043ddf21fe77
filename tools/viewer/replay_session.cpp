#include "tools/viewer/replay_session.hpp"

#include "protocol/io/executors/executors.hpp"
#include "server/replication/evidence.hpp"
#include "sim/state/value_text.hpp"
#include "tools/bisect/bisect.hpp"
#include "tools/viewer/map_shapes.hpp"
#include "tools/viewer/timeline.hpp"

namespace borough::viewer {
namespace {

struct ReplaySource {
    std::string title;
    std::string path;
    std::string other_path;  // this and the findings are for evidence
    Json findings;
};

// Values go as text, as the page's numbers cannot hold 64 bits.
JsonObject findings_json(const Findings& findings) {
    std::vector<JsonObject> rows;
    for (const FieldDifferences* group : {&findings.causes, &findings.effects}) {
        for (const FieldDifference& each : group->listed) {
            JsonObject& row = rows.emplace_back().set("entity", each.entity).set("row", each.row);
            row.set("name", each.name ? each.name : each.prefab).set("field", each.field);
            row.set("a", each.a).set("b", each.b).set("unit", unit_suffix(each.unit));
            row.set("cause", group == &findings.causes);
        }
    }
    JsonObject made;
    made.set("tick", findings.diverged() ? Json(findings.tick) : Json()).set("system", findings.system);
    made.set("differences", rows).set("total", findings.causes.total + findings.effects.total);
    return made.set("notes", findings.notes);
}

ReplaySource evidence_reel(const Registry& registry, const std::string& folder, const Simulators& simulators) {
    ReplaySource reel{folder, folder + "/" + std::string(server_evidence_file),
                      folder + "/" + std::string(replica_evidence_file)};
    Recording server = Recording::open(reel.path).or_throw();
    Recording replica = Recording::open(reel.other_path).or_throw();
    reel.findings =
        findings_json(bisect_evidence(server, replica, {.registry = registry, .any_rules = true}, simulators));
    return reel;
}

class ReplaySession : public PageSession {
public:
    // Each page opens the file anew, and so gets all that has been recorded by then.
    ReplaySession(http::Socket& page, const Registry& registry, const ReplaySource& reel, uint32_t threads)
        : page_(page),
          executor_(make_executor(threads)),
          timeline_(Recording::open(reel.path).or_throw(), registry, *executor_) {
        if (!reel.other_path.empty()) other_.emplace(Recording::open(reel.other_path).or_throw(), registry, *executor_);
        JsonObject hello;
        hello.set("mode", "replay").set("title", reel.title).set("tick_rate", timeline_.world().tick_rate());
        hello.set("first", timeline_.first_tick()).set("last", timeline_.last_tick()).set("findings", reel.findings);
        send_map(page, timeline_.world().map());
        send_message(page, "hello", hello);
    }

    void answer(const PageRequest& request) override {
        if (request.what() == "frame") send_frame(page_, request, timeline_, other_ ? &*other_ : nullptr);
    }

private:
    http::Socket& page_;
    std::unique_ptr<Executor> executor_;
    Timeline timeline_;
    std::optional<Timeline> other_;
};

}  // namespace

OpenSession replay_sessions(const Registry& registry, const std::string& path, uint32_t threads,
                            const Simulators& simulators) {
    const std::vector<std::string> folders = evidence_folders(path);
    if (folders.empty() && file_exists(path + "/."))
        throw BadInput("the folder " + in_quotes(path) + " holds no evidence");
    const ReplaySource reel =
        folders.empty() ? ReplaySource{path, path} : evidence_reel(registry, folders[0], simulators);
    // So that a file which cannot be shown is refused on the command line.
    const Timeline trial(Recording::open(reel.path).or_throw(), registry, World::serial());
    return [&registry, reel, threads](http::Socket& page) {
        return std::make_unique<ReplaySession>(page, registry, reel, threads);
    };
}

}  // namespace borough::viewer
