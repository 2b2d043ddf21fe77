#include "content/bake/import/inspection.hpp"

#include <cstdio>

namespace borough::bake {
namespace {

// East, north and up are as they would be with no `facing`.
struct MeshSurvey {
    Bounds plan;
    Bounds side;  // north and up
    Vec3 flat_area;
    Vec3 net_area;  // what faces one way, less what faces the other
    double area = 0;
    size_t count = 0;
    size_t long_count = 0;  // of triangles with a side of 4 m
    bool is_finite = true;

    double height() const { return side.high.y - side.low.y; }
    double depth() const { return side.high.x - side.low.x; }
};

MeshSurvey survey_mesh(const std::vector<MeshPart>& parts, const MeshPlace& place) {
    const Vec east = heading(place.facing * degree);
    MeshSurvey survey;
    const auto add_point = [&](Vec3 p) {
        survey.is_finite = survey.is_finite && std::isfinite(p.x + p.y + p.z);
        survey.plan.add(p.plan());
        survey.side.add({cross(east, p.plan() - place.at), p.z});
    };
    for (const MeshPart& part : parts) {
        if (part.triangles.empty()) {
            add_point(part.origin - part.x_axis);
            add_point(part.origin + part.x_axis);
        }
        for (const auto& [a, b, c] : part.triangles) {
            for (const Vec3 corner : {a, b, c}) add_point(corner);
            const Vec3 turned = cross(b - a, c - a) * 0.5;
            const Vec3 normal{dot(east, turned.plan()), cross(east, turned.plan()), turned.z};
            const double area = length(normal);
            const auto if_flat = [&](double share) { return std::abs(share) > 0.95 * area ? area : 0; };
            survey.flat_area = survey.flat_area + Vec3{if_flat(normal.x), if_flat(normal.y), if_flat(normal.z)};
            survey.net_area = survey.net_area + normal;
            survey.area += area;
            survey.long_count += std::max({length(b - a), length(c - b), length(a - c)}) >= 4 ? 1 : 0;
            ++survey.count;
        }
    }
    return survey;
}

// Walls as tall as hills, and few small triangles. Real hills have no walls, and real towers have detail.
bool seems_in_centimetres(const MeshSurvey& mesh) {
    const bool has_walls = mesh.flat_area.x + mesh.flat_area.y >= 0.05 * mesh.area;
    const Vec size = mesh.plan.high - mesh.plan.low;
    const bool is_vast_and_bare = std::max(size.x, size.y) >= 1500 && mesh.height() >= 50 &&
                                  mesh.long_count == mesh.count && mesh.flat_area.x + mesh.flat_area.y > 0;
    if (is_vast_and_bare) return true;
    return mesh.height() >= 180 && has_walls && 2 * mesh.long_count > mesh.count;
}

// The floors of a level with z up face south, and its plan stands upright.
bool seems_z_up(const MeshSurvey& mesh, const MeshPlace& place, bool has_land) {
    constexpr double tallest_lone_wall = 8;
    if (mesh.height() < tallest_lone_wall || mesh.height() < 1.5 * mesh.depth()) return false;
    const double south = -mesh.net_area.y;
    if (south > 0.1 * mesh.area && south > 3 * std::abs(mesh.net_area.z)) return true;
    // Closed shapes face every way alike. On land a slab may well stand upright, but not half buried.
    const bool is_mostly_upright = mesh.flat_area.y > 1.2 * std::max(mesh.flat_area.x, mesh.flat_area.z);
    const bool is_buried = mesh.side.low.y < place.elevation.value_or(0) - mesh.height() / 4;
    return is_mostly_upright && (!has_land || is_buried);
}

std::string metres_text(double metres) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.6g m", metres);
    return text.data();
}

std::string past_a_limit(const MeshSurvey& mesh) {
    const double reach = std::max({-mesh.plan.low.x, -mesh.plan.low.y, mesh.plan.high.x, mesh.plan.high.y});
    const double extreme = std::max(-mesh.side.low.y, mesh.side.high.y);
    if (mesh.height() > max_mesh_height)
        return "it is " + metres_text(mesh.height()) + " from top to bottom, and the limit is 800 m. " +
               "Mark any sky or backdrop \"ignore\"";
    if (reach > max_coordinate)
        return "it reaches " + metres_text(reach) + " from the origin, and the limit is 15,950 m. Move it with \"at\"";
    if (extreme > to_double(max_elevation))
        return "it reaches " + metres_text(extreme) + " up or down, and the limit is 8,000 m. " +
               "Move it with \"elevation\"";
    return {};
}

}  // namespace

Status inspect_mesh(const std::vector<MeshPart>& parts, const MeshPlace& place, bool has_land) {
    const MeshSurvey mesh = survey_mesh(parts, place);
    if (!mesh.is_finite) return Error{"it is damaged: a coordinate is not a finite number. Export it again"};
    if (mesh.count == 0) return {};

    const std::string rescale = "give its [[mesh]] \"scale = 0.01\"";
    const std::string turn = "export it with y up, or give its [[mesh]] 'up = \"z\"'";
    const bool is_too_large = place.scale.value_or(1) == 1 && seems_in_centimetres(mesh);
    const bool is_on_its_side = !place.up && seems_z_up(mesh, place, has_land);
    if (std::string limit = past_a_limit(mesh); !limit.empty()) {
        if (is_too_large || mesh.height() > max_mesh_height) limit += ". If it is in centimetres, " + rescale;
        return Error{is_on_its_side ? limit + ". If it has z up, " + turn : limit};
    }
    if (is_too_large && !place.scale)
        return Error{
            "it seems to be in centimetres, as it is " + metres_text(mesh.height()) + " tall with little " +
            "detail. If so, " + rescale +
            ". If that is a sky or a backdrop, mark it \"ignore\". If it is really so large, write \"scale = 1\""};
    if (is_on_its_side)
        return Error{"it seems to have z up, as its flat faces mostly face along z. If so, " + turn +
                     ", and if not, 'up = \"y\"'"};
    return {};
}

}  // namespace borough::bake
