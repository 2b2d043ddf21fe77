#include "content/export/crowd_svg.hpp"

#include "content/bake/drawing.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/appearance.hpp"
#include "sim/world/prefabs.hpp"

namespace borough::bake {
namespace {

const char* colour_of_kind(std::string_view kind) {
    if (kind == "pedestrian") return "#1d4ed8";
    if (kind == "dog") return "#7c3a0a";
    if (kind == "car") return "#d62828";
    if (kind == "patroller") return "#9c1fc9";
    if (kind == "player") return "#089b3f";
    return "#0e7c86";
}

Mark lead_between(Point dog, Point owner) {
    const Point span = owner - dog;
    return {dog + span / 2, "#222222", 0.04_m, std::max(length(span), 0.01_m), angle_of(span)};
}

}  // namespace

std::string draw_crowd(const World& world, std::optional<Box> crop) {
    std::vector<Appearance> shown;
    Appearances(world.registry()).collect(world, shown);
    std::vector<Mark> leads;
    std::vector<Mark> bodies;
    for (Slot slot = 0; slot < world.slot_count(); ++slot) {
        if (!world.has<Body>(world.id_of(slot))) continue;
        const Body body = world.get<Body>(world.id_of(slot));
        if (body.indoors) continue;
        const Prefab prefab = prefab_of(world, slot);
        const bool is_box = body.shape == Shape::box;
        // Characters are drawn half as large again, or they are lost among the props.
        const Metres radius = world.table<Character>().has(slot) ? body.radius * 1.5_x : body.radius;
        bodies.push_back({body.position, colour_of_kind(prefab.kind.view()), radius,
                          is_box ? body.half_length * 2 : 0_m, body.facing});
        if (shown[slot].flag && world.has<Body>(shown[slot].link))
            leads.push_back(lead_between(body.position, world.get<Body>(shown[slot].link).position));
    }
    leads.insert(leads.end(), bodies.begin(), bodies.end());
    return draw_svg(world.map(), {.crop = crop, .marks = leads});
}

}  // namespace borough::bake
