#include "content/bake/import/placement.hpp"

#include "content/bake/import/fixtures.hpp"
#include "content/bake/import/inspection.hpp"
#include "content/bake/import/transform.hpp"

namespace borough::bake {
namespace {

Transform file_to_world(const MeshPlace& place) {
    const double scale = place.scale.value_or(1);
    const Vec3 east = raised(heading(place.facing * degree), 0) * scale;
    const Vec3 north = raised(left_of(east.plan()), 0);
    const Vec3 up{0, 0, scale};
    const Vec3 origin = raised(place.at, place.elevation.value_or(0));
    return place.up == MeshPlace::Up::z ? Transform{east, north, up, origin} : Transform{east, up, north * -1, origin};
}

std::vector<MeshPart> placed_parts(std::vector<MeshPart> parts, const Transform& transform) {
    for (MeshPart& part : parts) {
        for (Corners3& triangle : part.triangles) {
            for (Vec3& corner : triangle) corner = transform.point(corner);
        }
        part.origin = transform.point(part.origin);
        part.x_axis = transform.direction(part.x_axis);
    }
    return parts;
}

Facets solid_facets(const std::vector<MeshPart>& parts) {
    Facets facets;
    for (const MeshPart& part : parts) {
        const NodeMark::Kind kind = part.mark.kind;
        if (kind == NodeMark::Kind::gate || kind == NodeMark::Kind::prop) continue;
        Facet facet;
        if (kind == NodeMark::Kind::road) facet.surface = Surface::carriageway;
        if (kind == NodeMark::Kind::pavement) facet.surface = Surface::pavement;
        for (const Corners3& triangle : part.triangles) {
            facet.corners = triangle;
            if (facet.normal() != Vec3{}) facets.push_back(facet);
        }
    }
    return facets;
}

}  // namespace

MeshImporter::MeshImporter(Layout& layout, MeshRules rules) : layout_(layout), rules_(std::move(rules)) {
    for (const std::vector<PropType>& kinds : {built_in_prop_kinds(), layout.prop_kinds}) {
        for (const PropType& kind : kinds) rules_.prop_kinds.push_back(kind.name);
    }
}

Status MeshImporter::add(const MeshPlace& place) {
    const Status added = read_and_add(place);
    return added ? added : Error{"cannot use the mesh " + in_quotes(place.path) + ": " + added.error().message};
}

Status MeshImporter::read_and_add(const MeshPlace& place) {
    if (!files_.contains(place.path)) {
        Result<MeshFile> read = read_mesh_file(place.path, rules_);
        if (!read) return read.error();
        files_[place.path] = std::move(*read);
    }
    const MeshFile& file = files_[place.path];
    triangle_count_ += file.triangle_count();
    if (Status few = check_triangle_count(triangle_count_, rules_); !few) return few;

    std::vector<MeshPart> parts = placed_parts(file.parts, file_to_world(place));
    if (Status sound = inspect_mesh(parts, place, layout_.has_land); !sound) return sound;
    Result<std::vector<Fixture>> fixtures = find_fixtures(parts, layout_.skipped);
    if (!fixtures) return fixtures.error();
    Model model{file.name, solid_facets(parts), std::nullopt, std::move(*fixtures)};
    if (model.facets.empty())
        return Error{"it has no solid triangles. Export objects that have faces, and are not marked to be ignored"};
    if (layout_.has_land && !place.elevation) model.stands_at = place.at;

    for (const auto& [reason, count] : file.skipped) layout_.skipped[reason] += count;
    layout_.models.push_back(std::make_shared<const Model>(std::move(model)));
    return {};
}

}  // namespace borough::bake
