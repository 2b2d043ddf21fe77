#include "tools/viewer/edit_session.hpp"

#include <filesystem>

#include "content/bake/bake.hpp"
#include "content/scenario/document.hpp"
#include "content/scenario/scenario.hpp"
#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/text.hpp"
#include "sim/world/step.hpp"
#include "tools/viewer/edit_vocabulary.hpp"
#include "tools/viewer/edited_file.hpp"
#include "tools/viewer/map_shapes.hpp"
#include "tools/viewer/route_survey.hpp"
#include "tools/viewer/timeline.hpp"

namespace borough::viewer {
namespace {

constexpr uint32_t preview_seconds = 600;
constexpr size_t max_listed_mistakes = 50;

// The map is baked from the file as it is on disk and never from a page's text, so a page cannot name a file.
scenario::Loaded load_text(const EditorState& editor, std::string text, std::shared_ptr<const Map> map,
                           const Executor& executor) {
    const scenario::LoadRequest request{.path = editor.path,
                                        .text = std::move(text),
                                        .baked = std::move(map),
                                        .cache_folder = bake::default_cache_folder(),
                                        .progress = [](std::string_view stage) { log_info("map: ", stage); },
                                        .strict = true};
    return scenario::load_scenario(editor.registry, request, executor);
}

EditedFile opened_scenario(const std::string& path) {
    Result<EditedFile> file = EditedFile::open(path);
    if (!file) throw BadInput("cannot edit " + in_quotes(path) + ": " + file.error().message);
    return std::move(*file);
}

scenario::Loaded load_file(const EditorState& editor, const EditedFile& file) {
    scenario::Loaded loaded = load_text(editor, file.bytes(), nullptr, World::serial());
    if (!loaded.map) throw BadInput(loaded.mistakes.at(0).where() + ": " + loaded.mistakes.at(0).message);
    return loaded;
}

// Mistakes in one part of a file leave the rest sound, so they still give a world to look at.
World world_of(const EditorState& editor, scenario::Loaded& loaded, std::shared_ptr<const Map> map) {
    if (loaded.world) return std::move(*loaded.world);
    World world(loaded.registry ? *loaded.registry : editor.registry, std::move(map));
    static_cast<void>(set_up(world, loaded.setup));
    return world;
}

Json listed(const std::vector<scenario::Diagnostic>& found, const std::string& path) {
    std::vector<JsonObject> remarks;
    for (const scenario::Diagnostic& each : std::span(found).first(std::min(found.size(), max_listed_mistakes))) {
        // A line of a script or of GeoJSON is no line of the page's text.
        const bool is_own = each.source == path;
        JsonObject& remark = remarks.emplace_back().set("line", is_own ? each.line : 0);
        remark.set("message", is_own ? each.message : each.where() + ": " + each.message);
    }
    return remarks;
}

class EditSession : public PageSession {
public:
    EditSession(http::Socket& page, EditorState& editor)
        : page_(page), editor_(editor), executor_(make_executor(editor.threads)), file_(opened_scenario(editor.path)) {
        scenario::Loaded loaded = load_file(editor, file_);
        map_ = loaded.map;
        JsonObject hello;
        hello.set("mode", "edit").set("title", editor.path).set("tick_rate", loaded.setup.tick_rate);
        hello.set("first", 0).set("last", preview_seconds * loaded.setup.tick_rate);
        hello.set("file", std::filesystem::absolute(editor.path).lexically_normal().string());
        World world = world_of(editor, loaded, map_);
        hello.set("vocabulary", vocabulary_of(world));
        send_map(page, *map_);
        const DecodedText decoded = decode_text(file_.bytes());
        format_ = decoded.format;
        send_message(page, "hello", hello, decoded.text);
    }
    ~EditSession() override { note_unsaved(false); }

    void answer(const PageRequest& request) override {
        if (request.what() == "frame" && preview_) send_frame(page_, request, *preview_);
        if (request.what() == "check") check(encode_text(std::string(request.bytes()), format_));
        if (request.what() == "save") save(encode_text(std::string(request.bytes()), format_));
    }

private:
    void note_unsaved(bool unsaved) {
        if (std::exchange(unsaved_, unsaved) != unsaved) unsaved ? ++editor_.unsaved_pages : --editor_.unsaved_pages;
    }

    // Text with no mistakes becomes the preview.
    void check(const std::string& text) {
        note_unsaved(text != file_.bytes());
        scenario::Loaded loaded = load_text(editor_, text, map_, *executor_);
        World world = world_of(editor_, loaded, map_);
        JsonObject found = survey_routes(world, loaded.setup);
        found.set("mistakes", listed(loaded.mistakes, editor_.path)).set("mistake_count", loaded.mistakes.size());
        found.set("warnings", listed(loaded.warnings, editor_.path));
        send_message(page_, "check", found);
        const Tick last_tick = preview_seconds * loaded.setup.tick_rate;
        if (loaded.mistakes.empty()) preview_.emplace(std::move(world), std::move(loaded.setup), last_tick);
    }

    void save(const std::string& text) {
        scenario::Diagnostics mistakes;
        const Status saved = scenario::parse_document(text, mistakes)
                                 ? file_.save(text)
                                 : Error{"the text is not TOML: " + mistakes.begin()->second};
        note_unsaved(text != file_.bytes());
        if (saved) log_info("saved ", in_quotes(editor_.path));
        send_message(page_, "save", saved ? JsonObject().set("refusal", Json()) : refusal_for(saved.error()));
    }

    // A page reads a changed file by connecting again, so it is told to only if that would work.
    JsonObject refusal_for(const Error& error) const {
        if (!file_.has_changed()) return JsonObject().set("refusal", error.message);
        try {
            load_file(editor_, opened_scenario(editor_.path));
        } catch (const BadInput& problem) {
            return JsonObject().set("refusal", joined("the file has changed on disk, and no longer opens (",
                                                      problem.what(), "). Mend it there, and save again"));
        }
        return JsonObject().set("refusal", error.message).set("reread", true);
    }

    http::Socket& page_;
    EditorState& editor_;
    std::unique_ptr<Executor> executor_;
    EditedFile file_;
    TextFormat format_;  // the file's; the page has UTF-8
    std::shared_ptr<const Map> map_;
    std::optional<Timeline> preview_;
    bool unsaved_ = false;
};

}  // namespace

OpenSession edit_sessions(EditorState& editor) {
    load_file(editor, opened_scenario(editor.path));
    if (!file_exists(editor.path)) log_info(in_quotes(editor.path), " is new: saving makes it");
    return [&editor](http::Socket& page) { return std::make_unique<EditSession>(page, editor); };
}

// Two bytes of UTF-16 may be three of UTF-8.
size_t max_edit_request_bytes() { return scenario::max_file_bytes / 2 * 3 + 64; }

}  // namespace borough::viewer
