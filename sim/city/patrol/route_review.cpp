#include "sim/city/patrol/route_review.hpp"

#include <map>

#include "sim/city/patrol/route_patrol.hpp"
#include "sim/mechanics/path_planner.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

constexpr uint32_t cells_for_one_point = 20'000;
// After these, only what the baked mesh shows with no search is found.
constexpr uint32_t cells_for_all_points = 500'000;

struct RouteUser {
    Body body;
    std::string name;
};

class RouteReview {
public:
    explicit RouteReview(const World& world) : world_(world) {
        standing_.refresh(world);
        const Columns<const RoutePatrol> patrols = world.table<RoutePatrol>();
        for (uint32_t row = 0; row < patrols.size(); ++row)
            add_user(patrols.get(row), world.id_of(patrols.slot_of(row)));
    }

    // Empty if all can.
    std::string who_cannot_reach(Index<Route> route, const RoutePoint& point) {
        if (!users_.contains(route)) users_[route] = stand_in_for(route_at(world_, route));
        for (const auto& [sort, user] : users_[route]) {
            if (!can_reach(user.body, point)) return user.name;
            if (point.height != 0_m && world_.map().has_height())
                return user.name +
                       R"(, who does not fly. The third number of "at" is a height: name a floor by "elevation")";
        }
        return {};
    }

private:
    // One patroller speaks for all of its width that start in the same region of the mesh.
    using Users = std::map<std::pair<uint32_t, Metres>, RouteUser>;

    uint32_t region_at(Point at, Level level) const {
        const std::optional<MeshPoint> on_mesh = nearest_on_mesh(world_.map(), at, level, 2_m);
        return on_mesh ? world_.map().nav_cells[on_mesh->cell].region : UINT32_MAX;
    }

    void add_user(const RoutePatrol& patrol, EntityId id) {
        Users& users = users_[patrol.linked];
        if (patrol.flying) return;
        const Body body = world_.get<Body>(id);
        const std::string name = world_.has<Named>(id) ? in_quotes(world_.get<Named>(id).name.view()) : entity_text(id);
        users.try_emplace({region_at(body.position, body.level), body.radius},
                          RouteUser{body, "by its patroller " + name});
    }

    // For a route with no patroller yet: a person at the first of its points that is in the largest region.
    Users stand_in_for(const Route& route) const {
        Users users;
        for (uint32_t i = 0; i < route.points.count; ++i) {
            const RoutePoint point = point_of(world_, route, i);
            if (point.height != 0_m) return {};
            const RouteUser user{{.position = point.at, .level = point.level}, "from its point " + std::to_string(i)};
            users.try_emplace({region_at(point.at, point.level), {}}, user);
        }
        if (!users.empty()) users.erase(std::next(users.begin()), users.end());
        return users;
    }

    bool can_reach(const Body& walker, const RoutePoint& point) {
        const bool has_no_need_to_search = standing_.empty() && !is_wider_than_mesh(walker);
        if (has_no_need_to_search || cells_spent_ >= cells_for_all_points) {
            const uint32_t region = region_at(point.at, point.level);
            return region != UINT32_MAX && region == region_at(walker.position, walker.level);
        }
        const PathRequest request{point.level, point.radius, cells_for_one_point, PathStyle::direct};
        const PathResult path = planner_.plan({world_, standing_, walker, point.at}, request).path;
        cells_spent_ += path.cells_spent + 1;
        return path.outcome == PathOutcome::found || path.outcome == PathOutcome::partial;
    }

    const World& world_;
    StandingBodies standing_;
    PathPlanner planner_;
    std::map<Index<Route>, Users> users_;
    uint32_t cells_spent_ = 0;
};

}  // namespace

void review_routes(World& world, SetUpReview& review) {
    std::optional<RouteReview> routes;
    std::map<Index<Route>, uint32_t> points_seen;
    for (size_t i = 0; i < review.setup.commands.size(); ++i) {
        const Command& command = review.setup.commands[i];
        const Value* name = same_keyword(command.name, "route_add") ? command.find("route") : nullptr;
        if (name == nullptr || name->texts.empty()) continue;
        const Result<Index<Route>> found = find_route(world, name->texts[0]);
        if (!found) continue;
        const Route route = route_at(world, *found);
        const uint32_t index = points_seen[*found]++;
        if (index >= route.points.count) continue;
        if (!routes) routes.emplace(world);
        const std::string who = routes->who_cannot_reach(*found, point_of(world, route, index));
        if (who.empty()) continue;
        review.warnings.push_back({i, "point " + std::to_string(index) + " of route " + in_quotes(route.name.view()) +
                                          " cannot be reached " + who});
    }
}

}  // namespace borough
