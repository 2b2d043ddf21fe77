#include "tools/viewer/edit_session.hpp"

#include "content/bake/bake.hpp"
#include "content/scenario/document.hpp"
#include "content/scenario/scenario.hpp"
#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/text.hpp"
#include "sim/city/patrol/line_patrol.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"
#include "tools/viewer/edited_file.hpp"
#include "tools/viewer/map_shapes.hpp"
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
                                        .progress = [](std::string_view stage) { log_info("map: ", stage); }};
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

// The fields that a scenario may set, with the prefab's values. Null if it lacks the component.
template <class T>
Json settings_of(const World& world, const Blueprint& blueprint) {
    if (world.find_table(schema_of<T>()) == nullptr || !blueprint.has<T>()) return {};
    const T component = blueprint.get<T>();
    std::vector<JsonObject> settings;
    for (const FieldInfo& field : schema_of<T>().fields) {
        if (field.working) continue;
        const Json value = Json::of_field(field, reinterpret_cast<const uint8_t*>(&component) + field.offset, 3);
        JsonObject& setting = settings.emplace_back().set("name", field.name).set("value", value);
        setting.set("unit", unit_suffix(field.unit));
        setting.set("choices", std::vector(field.choices.begin(), field.choices.end()));
    }
    return settings;
}

Json offered_prefabs(const Registry& registry, scenario::Loaded loaded) {
    if (!loaded.world) {
        // Mistakes elsewhere in the file leave the prefabs sound.
        static_cast<void>(
            set_up(loaded.world.emplace(loaded.registry ? *loaded.registry : registry, loaded.map), loaded.setup));
    }
    const World& world = *loaded.world;
    std::vector<JsonObject> prefabs;
    for (uint32_t row = 0; row < world.table<Prefab>().size(); ++row) {
        const Prefab prefab = prefabs_of(world).get(row);
        const Blueprint blueprint(world, Index<Prefab>{row});
        const Body body = blueprint.get<Body>();
        JsonObject& made = prefabs.emplace_back().set("name", prefab.name.view()).set("kind", prefab.kind.view());
        made.set("radius", to_float(body.radius));
        made.set("half_length", body.shape == Shape::box ? to_float(body.half_length) : 0);
        made.set("route_patrol", settings_of<RoutePatrol>(world, blueprint));
        made.set("line_patrol", settings_of<LinePatrol>(world, blueprint));
    }
    return prefabs;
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
        hello.set("prefabs", offered_prefabs(editor.registry, std::move(loaded)));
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
        const Tick last_tick = preview_seconds * loaded.setup.tick_rate;
        if (loaded.world) preview_.emplace(std::move(*loaded.world), std::move(loaded.setup), last_tick);
        std::vector<JsonObject> mistakes;
        for (const scenario::Diagnostic& mistake : loaded.mistakes) {
            if (mistakes.size() == max_listed_mistakes) break;
            mistakes.emplace_back().set("line", mistake.line).set("message", mistake.message);
        }
        send_message(page_, "check", JsonObject().set("mistakes", mistakes));
    }

    void save(const std::string& text) {
        scenario::Diagnostics mistakes;
        const Status saved = scenario::parse_document(text, mistakes)
                                 ? file_.save(text)
                                 : Error{"the text is not TOML: " + mistakes.begin()->second};
        note_unsaved(text != file_.bytes());
        if (saved) log_info("saved ", in_quotes(editor_.path));
        send_message(page_, "save", JsonObject().set("refusal", saved ? Json() : Json(saved.error().message)));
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
