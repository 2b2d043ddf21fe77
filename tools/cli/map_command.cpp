#include "content/bake/bake.hpp"
#include "content/bake/drawing.hpp"
#include "content/bake/summary.hpp"
#include "content/export/map_model.hpp"
#include "content/scenario/scenario.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "sim/state/digest.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"

namespace borough::cli {
namespace {

// What every map command takes.
class MapCommand : public Subcommand {
protected:
    void declare_input(Options& options, const std::string& name) {
        options
            .text(name, source_.path, "OpenStreetMap, GeoJSON, a mesh, a scenario, a baked map, \"city\" or \"open\"")
            .required();
        options.add("--bbox W,S,E,N", "Keep only this part of an OpenStreetMap file, in degrees",
                    [this](const std::string& typed) -> Status {
                        const Result<std::vector<double>> sides = parse_numbers(typed, 4);
                        if (!sides) return sides.error();
                        box_ = {(*sides)[0], (*sides)[1], (*sides)[2], (*sides)[3]};
                        return {};
                    });
        declare_terrain(options, terrain_);
        options.choice("--drive-on SIDE", side_, {"right", "left"}, "left or right (default: from where the map is)");
    }

    std::shared_ptr<const Map> load(Context& context, bool cached) {
        if (same_keyword(source_.path, "city")) source_.kind = bake::MapSource::Kind::city;
        if (same_keyword(source_.path, "open")) source_.kind = bake::MapSource::Kind::open;
        bake::BakeOptions options{.bbox = box_, .cache_folder = cached ? bake::default_cache_folder() : ""};
        if (side_) options.drive_on = static_cast<Side>(*side_);
        if (source_.kind == bake::MapSource::Kind::file && scenario::is_level_file(source_.path)) {
            if (box_) throw BadInput("--bbox is for OpenStreetMap files");
            scenario::LoadRequest request = scenario::level_request(source_.path);
            request.terrain = terrain_;
            if (options.drive_on) request.settings.push_back(joined("drive_on=", name_of(*options.drive_on)));
            return open_level(context, std::move(request), output_);
        }
        if (source_.kind == bake::MapSource::Kind::file)
            options.progress = [](std::string_view stage) { log_info("baking: ", stage); };
        bake::Layout extra;
        if (!terrain_.empty()) extra.terrain = {terrain_};
        return bake::load_map(source_, extra, options).or_throw();
    }

    void refuse_to_overwrite_input() const {
        if (same_file(output_, source_.path))
            throw BadInput(joined("-o would overwrite the map ", in_quotes(source_.path)));
        for (const std::string& path : terrain_) {
            if (same_file(output_, path)) throw BadInput(joined("-o would overwrite the terrain ", in_quotes(path)));
        }
    }

    std::string output_;

private:
    bake::MapSource source_{.kind = bake::MapSource::Kind::file};
    std::vector<std::string> terrain_;
    std::optional<bake::GeoBox> box_;
    std::optional<size_t> side_;
};

// Aloud, it names only the longest stretch for each reason.
void describe_omissions(const bake::MapSummary& summary, Context& context, bool aloud) {
    const auto way_of = [](const Omission* omission) { return omission->way != 0 ? Json(omission->way) : Json(); };
    JsonObject reasons;
    for (const auto& [reason, total] : summary.omissions) {
        std::vector<Json> stretches;
        stretches.reserve(total.stretches.size());
        for (const Omission* each : total.stretches)
            stretches.emplace_back(
                JsonObject().set("way", way_of(each)).set("metres", std::lround(bake::to_double(each->length))));
        const long metres = std::lround(total.metres);
        reasons.set(reason,
                    JsonObject().set("count", stretches.size()).set("metres", metres).set("stretches", stretches));
        if (!aloud) continue;
        const int64_t way = total.stretches[0]->way;
        context.say(joined("left_out        ", std::to_string(stretches.size()), " ", in_quotes(reason), ", ",
                           std::to_string(metres), " m", way != 0 ? ", such as way " + std::to_string(way) : ""));
    }
    context.report.set("left_out", reasons);
}

void describe_map(const Map& map, Context& context, bool aloud) {
    const auto tell = [&](std::string_view key, const Json& value) {
        context.report.set(key, value);
        if (aloud) context.say(joined(key, std::string(16 - key.size(), ' '), value.text()));
    };
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
    const bake::MapSummary summary = bake::summarise(map);
    const bake::Vec size = bake::to_vec(map.facts.high) - bake::to_vec(map.facts.low);
    tell("size", std::vector{size.x, size.y});
    tell("origin",
         map.facts.on_earth
             ? Json(JsonObject().set("latitude", map.facts.latitude / 1e7).set("longitude", map.facts.longitude / 1e7))
             : Json());
    tell("drive_on", name_of(map.facts.drive_on));
    tell("lane_km", rounded(summary.lane_km));
    tell("pavement_km", rounded(summary.pavement_km));
    tell("junctions", map.junctions.size());
    tell("entrances", summary.entrances);
    tell("exits", summary.exits);
    tell("signals", summary.signalled_junctions);
    tell("crossings", map.crossings.size());
    tell("parking_places", map.parking_places.size());
    tell("bus_lane_km", rounded(summary.bus_lane_km));
    tell("bus_stops", map.bus_stops.size());
    tell("bus_lines", map.bus_lines.size());
    tell("buildings", summary.buildings);
    tell("doors", map.doors.size());
    tell("gates", map.gateways.size());
    tell("props", map.props.size());
    tell("levels", summary.levels);
    if (const std::optional<bake::ReliefSummary>& relief = summary.relief) {
        tell("triangles", relief->triangles);
        tell("elevation", std::vector{rounded(relief->lowest), rounded(relief->highest)});
        tell("walkable_m2", std::lround(relief->walkable_area));
        tell("reachable_m2", std::lround(relief->reachable_area));
    }
    tell("mesh_cells", map.nav_cells.size());
    tell("bytes", map.bytes().size());
    tell("hash", hash_text(map.hash()));
    tell("credit", map.facts.credit.empty() ? Json() : Json(map.facts.credit.view()));
    JsonObject skipped;
    for (const Skipped& row : map.skipped) {
        skipped.set(row.reason.view(), row.count);
        if (aloud)
            context.say(joined("skipped         ", std::to_string(row.count), " ", in_quotes(row.reason.view())));
    }
    context.report.set("skipped", skipped);
    describe_omissions(summary, context, aloud);
}

class MapBakeCommand : public MapCommand {
public:
    void declare(Options& options) override {
        declare_input(options, "IN");
        options.text("-o,--output OUT", output_, "The baked map to write").required();
    }

    ExitStatus run(Context& context) override {
        refuse_to_overwrite_input();
        const std::shared_ptr<const Map> map = load(context, false);
        write_whole_file(output_, map->bytes());
        describe_map(*map, context, output_ != "-");
        return ExitStatus::fine;
    }
};

class MapInfoCommand : public MapCommand {
public:
    void declare(Options& options) override { declare_input(options, "MAP"); }

    ExitStatus run(Context& context) override {
        describe_map(*load(context, true), context, true);
        return ExitStatus::fine;
    }
};

class MapDrawCommand : public MapCommand {
public:
    void declare(Options& options) override {
        declare_input(options, "MAP");
        options.text("-o,--output OUT.svg", output_, "The picture to write").required();
        options.add("--crop X0,Y0,X1,Y1", "Draw only this box, in the map's metres",
                    [this](const std::string& typed) { return take_crop(typed); });
        options.add("--level N", "Draw only this level (default: all, with tunnels faint)",
                    [this](const std::string& typed) -> Status {
                        const Result<double> level = parse_number(typed, -bake::max_level, INT8_MAX);
                        if (!level) return level.error();
                        if (*level != std::floor(*level)) return Error{"must be a whole number"};
                        drawing_.level = static_cast<Level>(*level);
                        return {};
                    });
        options.number("--elevation METRES", drawing_.cut, -bake::to_double(max_elevation),
                       bake::to_double(max_elevation), "Cut the map here, and draw only the floors beneath");
        options.whole("--width N", drawing_.width, 16, 30000, "In pixels (default 1600)");
        options.flag("--networks", drawing_.networks, "Also draw lanes, walkways, doors and ramps");
        options.flag("--mesh", drawing_.mesh, "Also draw the navigation mesh");
    }

    ExitStatus run(Context& context) override {
        refuse_to_overwrite_input();
        const std::shared_ptr<const Map> map = load(context, true);
        check_floor_asked_for(*map);
        write_whole_file(output_, bake::draw_svg(*map, drawing_));
        describe_map(*map, context, false);
        return ExitStatus::fine;
    }

private:
    void check_floor_asked_for(const Map& map) const {
        if (!drawing_.cut) return;
        const std::optional<bake::ReliefSummary> relief = bake::summarise(map).relief;
        if (!relief) throw BadInput("--elevation is for a map with height, and this one is flat. Use --level");
        if (*drawing_.cut < relief->lowest)
            throw BadInput(joined("--elevation is beneath every floor. Give at least ",
                                  std::to_string(std::lround(std::ceil(relief->lowest)))));
    }

    Status take_crop(const std::string& typed) {
        const Result<std::vector<double>> numbers = parse_numbers(typed, 4);
        if (!numbers) return numbers.error();
        const bake::Bounds box = bake::Bounds::of({(*numbers)[0], (*numbers)[1]}, {(*numbers)[2], (*numbers)[3]});
        const bake::Bounds world = bake::Bounds::around({}, bake::to_double(world_limit));
        if (box.grown(-0.5).empty() || !world.contains(box.low) || !world.contains(box.high))
            return Error{"must be at least 1 m each way, and within 16,000 m of the origin"};
        drawing_.crop = {bake::to_point(box.low), bake::to_point(box.high)};
        return {};
    }

    bake::DrawOptions drawing_;
};

class MapExportCommand : public MapCommand {
public:
    void declare(Options& options) override {
        declare_input(options, "MAP");
        options.text("-o,--output OUT.glb", output_, "The binary glTF file to write").required();
        options.number("--level-height METRES", level_height_, 0, 100,
                       "How far apart the levels of a flat map are (default 5)");
    }

    ExitStatus run(Context& context) override {
        refuse_to_overwrite_input();
        if (as_keyword(output_).ends_with(".gltf")) throw BadInput("the file is binary glTF, so name it .glb");
        const std::shared_ptr<const Map> map = load(context, true);
        const gltf::Model model = gltf::model_of(*map, level_height_);
        write_whole_file(output_, model.glb().or_throw());
        describe_map(*map, context, false);
        context.report.set("triangles", model.triangles());
        return ExitStatus::fine;
    }

private:
    double level_height_ = 5;
};

}  // namespace

void add_map(Subcommands& commands) {
    commands.group("map", "Bake, describe, draw or export a map");
    commands.add<MapBakeCommand>("map bake", "Turn an OpenStreetMap file into a baked map");
    commands.add<MapInfoCommand>("map info", "Say what a map holds, and what was left out of it");
    commands.add<MapDrawCommand>("map draw", "Draw a map as SVG");
    commands.add<MapExportCommand>("map export", "Write a map as glTF, for an engine");
}

}  // namespace borough::cli
