// From Wavefront OBJ to triangles. Materials are never read.

#include <tiny_obj_loader.h>

#include <sstream>

#include "content/bake/geometry/cover.hpp"
#include "content/bake/import/mesh_file.hpp"
#include "protocol/io/text.hpp"

namespace borough::bake {
namespace {

constexpr size_t max_face_corners = 4096;

// Whether a `v` or an `f` is followed by three or more words that are made like numbers.
bool has_three_numbers(std::string_view line) {
    const std::string_view allowed = line[0] == 'v' ? "0123456789+-.eE \t" : "0123456789+-/ \t";
    size_t words = 0;
    for (size_t i = 2; i < line.size(); ++i) words += line[i - 1] <= ' ' && line[i] > ' ' ? 1 : 0;
    return words >= 3 && line.find_first_not_of(allowed, 1) == std::string_view::npos;
}

// tinyobjloader reads what is not a number as 0, and knows neither continued lines nor comments after a face.
std::string checked_obj_lines(std::string_view text) {
    std::string checked;
    std::string statement;
    for (size_t start = 0, number = 1; start < text.size(); ++number) {
        const size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        start = end + 1;
        statement += trimmed(line.substr(0, line.find('#')));
        if (statement.ends_with('\\')) {
            statement.back() = ' ';
            continue;
        }
        const std::string_view keyword = std::string_view(statement).substr(0, statement.find_first_of(" \t"));
        if ((keyword == "v" || keyword == "f") && !has_three_numbers(statement))
            throw BadInput("line " + std::to_string(number) + " needs at least three numbers, with a point for " +
                           "decimals, and is " + in_quotes(statement.substr(0, 60)));
        if (keyword == "g" && statement.size() == 1) statement = "g default";
        checked.append(statement).push_back('\n');
        statement.clear();
    }
    return checked;
}

// Seen from the side that it faces.
Line flattened_face(const std::vector<Vec3>& corners) {
    Vec3 normal;
    for (size_t i = 2; i < corners.size(); ++i)
        normal = normal + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    normal = normal * (1 / std::max(length(normal), 1e-30));
    const Vec3 across = cross(std::abs(normal.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, normal);
    const Vec3 along = cross(normal, across);
    Line ring;
    for (const Vec3 corner : corners) ring.push_back({dot(corner, across), dot(corner, along)});
    return ring;
}

class ObjCollector {
public:
    explicit ObjCollector(const MeshRules& rules) : rules_(rules) { begin_part({}); }

    void add_vertex(Vec3 vertex) { vertices_.push_back(vertex); }

    void begin_object(std::string_view name) {
        object_ = mark_by_name(name, count_of(file_.parts), {}, rules_.prop_kinds);
        begin_part(object_);
    }

    void begin_group(std::span<const char*> words) {
        std::string name;
        for (const char* word : words) name.append(word).push_back(' ');
        begin_part(mark_by_name(name, count_of(file_.parts), object_, rules_.prop_kinds));
    }

    void add_face(std::span<const tinyobj::index_t> indices) {
        if (file_.parts.back().mark.kind == NodeMark::Kind::ignore) return;
        if (indices.size() > max_face_corners)
            throw BadInput("a face has more than 4096 corners. Export it with its faces triangulated");
        triangle_count_ += std::max<size_t>(indices.size(), 2) - 2;
        check_triangle_count(triangle_count_, rules_).or_throw();
        faces_.push_back({file_.parts.size() - 1, corners_.size(), indices.size()});
        for (const tinyobj::index_t& index : indices)
            corners_.push_back(index.vertex_index + (index.vertex_index < 0 ? std::ssize(vertices_) : -1));
    }

    // Only now, as a face may come before its vertices.
    MeshFile finish() {
        for (const ObjFace& face : faces_) triangulate(face);
        for (const MeshPart& part : file_.parts) {
            if (part.mark.kind == NodeMark::Kind::ignore)
                ++file_.skipped["part of a mesh that is marked to be ignored"];
        }
        std::erase_if(file_.parts, [](const MeshPart& part) { return part.triangles.empty(); });
        return std::move(file_);
    }

private:
    struct ObjFace {
        size_t part = 0;
        size_t first = 0;
        size_t count = 0;
    };

    void begin_part(const NodeMark& mark) { file_.parts.push_back({mark}); }

    void triangulate(const ObjFace& face) {
        std::vector<Vec3> corners;
        for (const int64_t index : std::span(corners_).subspan(face.first, face.count)) {
            if (index < 0 || index >= std::ssize(vertices_))
                throw BadInput("it is damaged: a face names a vertex that it does not have. Export it again");
            corners.push_back(vertices_[index]);
        }
        std::vector<Corners3>& triangles = file_.parts[face.part].triangles;
        for (const auto& [a, b, c] : cover_with_triangles({flattened_face(corners)}))
            triangles.push_back({corners[a], corners[b], corners[c]});
    }

    const MeshRules& rules_;
    std::vector<Vec3> vertices_;
    std::vector<int64_t> corners_;
    std::vector<ObjFace> faces_;
    size_t triangle_count_ = 0;
    NodeMark object_;
    MeshFile file_;
};

}  // namespace

MeshFile read_obj(const std::string& bytes, const MeshRules& rules) {
    using Real = tinyobj::real_t;
    tinyobj::callback_t calls;
    calls.vertex_cb = [](void* to, Real x, Real y, Real z, Real) {
        static_cast<ObjCollector*>(to)->add_vertex({x, y, z});
    };
    calls.index_cb = [](void* to, tinyobj::index_t* indices, int count) {
        static_cast<ObjCollector*>(to)->add_face({indices, static_cast<size_t>(count)});
    };
    calls.group_cb = [](void* to, const char** words, int count) {
        static_cast<ObjCollector*>(to)->begin_group({words, static_cast<size_t>(count)});
    };
    calls.object_cb = [](void* to, const char* name) { static_cast<ObjCollector*>(to)->begin_object(name); };

    ObjCollector collector(rules);
    std::istringstream lines(checked_obj_lines(plain_text(bytes).or_throw()));
    if (!tinyobj::LoadObjWithCallback(lines, calls, &collector)) throw BadInput("it is not OBJ");
    return collector.finish();
}

}  // namespace borough::bake
