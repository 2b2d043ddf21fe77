// From glTF's tree of nodes to triangles.

#include <set>

#include "content/bake/import/gltf_accessor.hpp"
#include "content/bake/import/mesh_file.hpp"
#include "content/bake/import/transform.hpp"

namespace borough::bake {
namespace {

struct NodePose {
    Vec3 translation;
    Vec3 axis;  // with `w`, a quaternion
    double w = 1;
    Vec3 scale{1, 1, 1};

    Transform transform() const {
        // Quantised rotations are not quite of unit length.
        const double twice = 2 / std::max(dot(axis, axis) + w * w, 1e-12);
        const auto turned = [&](Vec3 v) { return v + cross(axis, cross(axis, v) + v * w) * twice; };
        return {turned({scale.x, 0, 0}), turned({0, scale.y, 0}), turned({0, 0, scale.z}), translation};
    }
};

Transform local_transform(const tinygltf::Node& node) {
    const auto has = [&](const std::vector<double>& numbers, size_t count) {
        if (!numbers.empty() && numbers.size() != count)
            refuse_damaged("the transform of the node " + in_quotes(node.name) + " has too many or too few numbers");
        return !numbers.empty();
    };
    const auto three = [](const std::vector<double>& n, size_t i) { return Vec3{n[i], n[i + 1], n[i + 2]}; };
    if (const auto& m = node.matrix; has(m, 16)) return {three(m, 0), three(m, 4), three(m, 8), three(m, 12)};
    NodePose pose;
    if (has(node.rotation, 4)) pose = {{}, three(node.rotation, 0), node.rotation[3]};
    if (has(node.translation, 3)) pose.translation = three(node.translation, 0);
    if (has(node.scale, 3)) pose.scale = three(node.scale, 0);
    return pose.transform();
}

class GltfWalker {
public:
    GltfWalker(const GltfDocument& document, const MeshRules& rules)
        : document_(document), model_(document.model), rules_(rules), seen_(model_.nodes.size()) {}

    MeshFile walk() {
        wait_for(roots(), {});
        while (!waiting_.empty()) {
            const Visit next = std::move(waiting_.back());
            waiting_.pop_back();
            visit(next);
        }
        return std::move(file_);
    }

private:
    struct Visit {
        int node = 0;
        Transform outer;
        NodeMark inherited;
    };

    std::vector<int> roots() {
        if (model_.scenes.size() > 1) file_.skipped["scene of a mesh but its default"] = count_of(model_.scenes) - 1;
        if (!model_.scenes.empty()) return gltf_item(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes;
        std::set<int> orphans;
        for (int i = 0; i < std::ssize(model_.nodes); ++i) orphans.insert(i);
        for (const tinygltf::Node& node : model_.nodes) {
            for (const int child : node.children) orphans.erase(child);
        }
        return {orphans.begin(), orphans.end()};
    }

    void wait_for(const std::vector<int>& nodes, const Visit& like) {
        for (const int index : std::vector(nodes.rbegin(), nodes.rend())) {
            const tinygltf::Node& node = gltf_item(model_.nodes, index, "node");
            if (seen_[index]) refuse_damaged("the node " + in_quotes(node.name) + " is in a cycle or has two parents");
            seen_[index] = true;
            waiting_.push_back({index, like.outer, like.inherited});
        }
    }

    NodeMark mark_of(const tinygltf::Node& node, const Visit& where) const {
        const auto index = static_cast<uint32_t>(where.node);
        for (const std::string& key : node.extras.Keys()) {
            if (!same_keyword(key, "borough")) continue;
            const tinygltf::Value& value = node.extras.Get(key);
            const Result<NodeMark> mark = value.IsString()
                                              ? stated_mark(value.Get<std::string>(), index, rules_.prop_kinds)
                                              : Error{R"(a "borough" that is not text, such as "road")"};
            if (!mark) throw BadInput("the node " + in_quotes(node.name) + " has " + mark.error().message);
            return *mark;
        }
        return mark_by_name(node.name, index, where.inherited, rules_.prop_kinds);
    }

    void visit(const Visit& where) {
        const tinygltf::Node& node = model_.nodes[where.node];
        const NodeMark mark = mark_of(node, where);
        if (mark.kind == NodeMark::Kind::ignore) {
            ++file_.skipped["part of a mesh that is marked to be ignored"];
            return;
        }
        const Transform transform = where.outer * local_transform(node);
        wait_for(node.children, {0, transform, mark});
        if (node.mesh < 0) {
            const bool marks_a_place = mark.is_fixture() && node.children.empty();
            if (marks_a_place) add_part({}, transform, mark);
            return;
        }
        const std::vector<Corners3>& triangles = triangles_of(node.mesh);
        if (triangles.empty()) return;
        for (const Transform& instance : instances_of(node, triangles.size()))
            add_part(triangles, transform * instance, mark);
    }

    // Counts their triangles first, so that too many are never made.
    std::vector<Transform> instances_of(const tinygltf::Node& node, size_t triangles) {
        const GltfAccessor* translations = instance_attribute(node, "TRANSLATION", 3);
        const GltfAccessor* rotations = instance_attribute(node, "ROTATION", 4);
        const GltfAccessor* scales = instance_attribute(node, "SCALE", 3);
        std::set<size_t> counts;
        for (const GltfAccessor* attribute : {translations, rotations, scales}) {
            if (attribute != nullptr) counts.insert(attribute->size());
        }
        if (counts.size() > 1) refuse_damaged("the instances of the node " + in_quotes(node.name) + " are incomplete");
        const size_t count = counts.empty() ? 1 : *counts.begin();
        check_triangle_count(count, rules_).or_throw();
        placed_ += count * triangles;
        check_triangle_count(placed_, rules_).or_throw();

        std::vector<Transform> instances(count);
        for (size_t i = 0; i < count; ++i) {
            NodePose pose;
            if (rotations != nullptr) pose = {{}, rotations->vector(i), rotations->number(i, 3)};
            if (translations != nullptr) pose.translation = translations->vector(i);
            if (scales != nullptr) pose.scale = scales->vector(i);
            instances[i] = pose.transform();
        }
        return instances;
    }

    const GltfAccessor* instance_attribute(const tinygltf::Node& node, const std::string& name, int width) {
        const auto found = node.extensions.find("EXT_mesh_gpu_instancing");
        if (found == node.extensions.end() || !found->second.Has("attributes")) return nullptr;
        const tinygltf::Value& attributes = found->second.Get("attributes");
        if (!attributes.Has(name)) return nullptr;
        return &accessor(attributes.Get(name).IsInt() ? attributes.Get(name).Get<int>() : -1, width);
    }

    const GltfAccessor& accessor(int index, int width) {
        return accessors_.try_emplace({index, width}, document_, index, width).first->second;
    }

    const std::vector<Corners3>& triangles_of(int mesh) {
        const auto [found, is_new] = meshes_.try_emplace(mesh);
        if (!is_new) return found->second;
        for (const tinygltf::Primitive& primitive : gltf_item(model_.meshes, mesh, "mesh").primitives)
            add_primitive(primitive, found->second);
        return found->second;
    }

    void add_primitive(const tinygltf::Primitive& primitive, std::vector<Corners3>& triangles) {
        const int mode = primitive.mode;
        const auto position = primitive.attributes.find("POSITION");
        const bool has_faces = mode >= TINYGLTF_MODE_TRIANGLES && mode <= TINYGLTF_MODE_TRIANGLE_FAN;
        if (!has_faces || position == primitive.attributes.end()) {
            ++file_.skipped["part of a mesh that has only points or lines"];
            return;
        }
        const GltfAccessor& positions = accessor(position->second, 3);
        const GltfAccessor* indices = primitive.indices >= 0 ? &accessor(primitive.indices, 1) : nullptr;
        const size_t corners = indices != nullptr ? indices->size() : positions.size();
        const size_t count = mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max<size_t>(corners, 2) - 2;
        check_triangle_count(count, rules_).or_throw();
        check_triangle_count(placed_ + triangles.size() + count, rules_).or_throw();
        const auto corner = [&](size_t i) {
            return positions.vector(indices != nullptr ? indices->index(i, positions.size()) : i);
        };
        for (size_t i = 0; i < count; ++i) {
            std::array order{3 * i, 3 * i + 1, 3 * i + 2};
            if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) order = {i, i + 1 + i % 2, i + 2 - i % 2};
            if (mode == TINYGLTF_MODE_TRIANGLE_FAN) order = {0, i + 1, i + 2};
            triangles.push_back({corner(order[0]), corner(order[1]), corner(order[2])});
        }
    }

    void add_part(std::vector<Corners3> triangles, const Transform& transform, const NodeMark& mark) {
        const bool mirrors = transform.mirrors();
        for (Corners3& triangle : triangles) {
            for (Vec3& corner : triangle) corner = transform.point(corner);
            if (mirrors) std::swap(triangle[1], triangle[2]);
        }
        file_.parts.push_back({mark, std::move(triangles), transform.origin, transform.x});
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    const MeshRules& rules_;
    std::vector<bool> seen_;
    std::vector<Visit> waiting_;
    std::map<std::pair<int, int>, GltfAccessor> accessors_;  // by index and width
    std::map<int, std::vector<Corners3>> meshes_;
    size_t placed_ = 0;  // triangles
    MeshFile file_;
};

}  // namespace

MeshFile read_gltf(const std::string& bytes, const std::string& path, const MeshRules& rules) {
    GltfDocument document;
    parse_gltf(bytes, path, rules.most_bytes, document);
    return GltfWalker(document, rules).walk();
}

}  // namespace borough::bake
