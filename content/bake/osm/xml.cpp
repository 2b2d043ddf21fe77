// OpenStreetMap XML as editors and Overpass write it. libosmium's own parser keeps what JOSM marks as deleted,
// refuses some of its user ids, and ignores the coordinates that Overpass puts inside ways and members.

#include <expat.h>

#include <charconv>

#include "content/bake/osm/extract.hpp"

namespace borough::bake {
namespace {

constexpr size_t max_object_parts = 1'000'000;
constexpr uint64_t max_xml_bytes = uint64_t{64} << 30;

class XmlReader {
public:
    explicit XmlReader(const OsmSink& take) : take_(take) {
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(
            parser_.get(),
            [](void* self, const char* name, const char** attributes) {
                guarded(self, [&](XmlReader& reader) { reader.open(name, attributes); });
            },
            [](void* self, const char*) { guarded(self, [](XmlReader& reader) { reader.close(); }); });
        XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
            guarded(self, [&](XmlReader& reader) { reader.read_text({text, static_cast<size_t>(size)}); });
        });
        XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
            guarded(self, [](XmlReader&) { throw BadInput("it declares XML entities, which map files never do"); });
        });
    }

    // An empty chunk is the end.
    void feed(std::string_view chunk) {
        bytes_ += chunk.size();
        if (bytes_ > max_xml_bytes) throw BadInput("it unpacks to more than 64 GB");
        if (XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()), chunk.empty() ? 1 : 0) ==
            XML_STATUS_OK)
            return;
        if (failure_) std::rethrow_exception(failure_);
        if (depth_ == 0)
            throw BadInput("it is not OpenStreetMap XML: " + here() + XML_ErrorString(XML_GetErrorCode(parser_.get())));
        throw BadInput(chunk.empty() ? "it is cut short"
                                     : "it is damaged: " + here() + XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }

private:
    // An exception must not pass through Expat, which is C.
    template <class F>
    static void guarded(void* self, F handle) {
        XmlReader& reader = *static_cast<XmlReader*>(self);
        try {
            if (!reader.failure_) handle(reader);
        } catch (...) {
            reader.failure_ = std::current_exception();
            XML_StopParser(reader.parser_.get(), XML_FALSE);
        }
    }

    std::string here() const {
        // Expat 2.9 deprecates the only call that older versions have.
#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
        const uint64_t line = XML_GetCurrentLineNumber(parser_.get());
#else
        const uint64_t line = XML_GetCurrentLineNumber64(parser_.get());
#endif
        return "line " + std::to_string(line) + ": ";
    }

    std::string_view text(std::string_view name) const {
        for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
            if (name == pair[0]) return pair[1];
        }
        return {};
    }

    template <class T>
    T number(std::string_view name) const {
        const std::string_view typed = text(name);
        T value{};
        const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), value);
        if (error != std::errc{} || end != typed.data() + typed.size())
            throw BadInput("it is damaged: " + here() + std::string(name) + " is " + in_quotes(typed.substr(0, 40)) +
                           ", not a number");
        return value;
    }

    // To seven decimals, as a PBF file holds it.
    std::optional<GeoPoint> place() const {
        if (text("lat").empty() || text("lon").empty()) return std::nullopt;
        const GeoPoint p{std::round(number<double>("lon") * 1e7) / 1e7, std::round(number<double>("lat") * 1e7) / 1e7};
        return std::abs(p.longitude) <= 180 && std::abs(p.latitude) <= 90 ? std::optional(p) : std::nullopt;
    }

    static std::optional<OsmKind> kind_named(std::string_view name) {
        if (name == "node") return OsmKind::node;
        if (name == "way") return OsmKind::way;
        return name == "relation" ? std::optional(OsmKind::relation) : std::nullopt;
    }

    void open(std::string_view name, const char** attributes) {
        attributes_ = attributes;
        if (++depth_ > 16) throw BadInput("it is damaged: " + here() + "elements are nested too deeply");
        if (depth_ == 1 && name != "osm")
            throw BadInput("it is not OpenStreetMap XML: it holds " + in_quotes(name.substr(0, 40)) + ", not \"osm\"");
        in_remark_ = name == "remark";
        if (const std::optional<OsmKind> kind = kind_named(name); kind && depth_ == 2) {
            object_ = {*kind, number<OsmId>("id"),
                       text("version").empty() ? 0 : static_cast<uint32_t>(number<int64_t>("version")),
                       text("action") == "delete" || text("visible") == "false", place()};
        }
        if (depth_ == 4 && member_way_ && name == "nd") add_node(*member_way_);
        if (depth_ != 3 || !object_) return;
        check_size(*object_);
        if (name == "tag") object_->tags.add(text("k").substr(0, 255), text("v").substr(0, 255));
        if (const std::optional<OsmKind> kind = kind_named(text("type")); kind && name == "member") add_member(*kind);
        if (name == "nd") add_node(*object_);
    }

    void check_size(const OsmObject& object) const {
        if (object.tags.size() + object.nodes.size() + object.members.size() > max_object_parts)
            throw BadInput("it is damaged: " + here() + "an object has over a million parts");
    }

    void add_member(OsmKind kind) {
        const auto id = number<OsmId>("ref");
        object_->members.push_back({kind, id, std::string(text("role").substr(0, 255))});
        if (kind == OsmKind::way) member_way_ = {kind, id};
        if (OsmObject node{.id = id, .place = place()}; kind == OsmKind::node && node.place) take_(node);
    }

    // It may have an id, a place, both, or neither if it lies outside the box of a query.
    void add_node(OsmObject& way) {
        check_size(way);
        OsmObject node{.id = unknown_node, .place = place()};
        if (node.place) node.id = id_for_place(*node.place);
        if (!text("ref").empty()) node.id = number<OsmId>("ref");
        way.nodes.push_back(node.id);
        if (node.place) take_(node);
    }

    void close() {
        in_remark_ = false;
        if (--depth_ == 2 && member_way_) {
            if (!member_way_->nodes.empty()) take_(*member_way_);
            member_way_.reset();
        }
        if (depth_ != 1 || !object_) return;
        take_(*object_);
        object_.reset();
    }

    void read_text(std::string_view words) const {
        if (in_remark_ && words.find("runtime error") != std::string_view::npos)
            throw BadInput("it is cut short, as the server that made it says: " + in_quotes(words.substr(0, 200)));
    }

    const OsmSink& take_;
    std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
    std::exception_ptr failure_;
    const char** attributes_ = nullptr;
    std::optional<OsmObject> object_;
    std::optional<OsmObject> member_way_;
    uint64_t bytes_ = 0;
    int depth_ = 0;
    bool in_remark_ = false;
};

}  // namespace

void read_xml(const std::string& path, Packing packing, const OsmSink& take) {
    XmlReader reader(take);
    read_unpacked(path, packing, [&](std::string_view chunk) { reader.feed(chunk); });
    reader.feed({});
}

}  // namespace borough::bake
