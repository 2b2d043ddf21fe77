#include "sim/city/patrol/route_upgrade.hpp"

#include <map>

#include "sim/city/patrol/route_patrol.hpp"
#include "sim/mechanics/body.hpp"

namespace borough {
namespace {

using RouteDescriptions = std::map<std::string, std::vector<Command>>;

struct WholeRoute {
    Route heading;
    std::vector<RoutePoint> points;
};

// The commands that make each route.
RouteDescriptions descriptions_in(const Setup& setup) {
    RouteDescriptions described;
    for (const Command& command : setup.commands) {
        const Value* name = command.find(same_keyword(command.name, Route::label) ? "name" : "route");
        const bool is_of_route = as_keyword(command.name).starts_with(Route::label);
        if (is_of_route && name != nullptr && !name->texts.empty()) described[name->texts[0]].push_back(command);
    }
    return described;
}

WholeRoute whole_route(const World& world, uint32_t row) {
    WholeRoute route{route_at(world, {row})};
    for (uint32_t i = 0; i < route.heading.points.count; ++i)
        route.points.push_back(world.table<RoutePoint>().get(route.heading.points[i].value));
    return route;
}

// The entity of that name in the other world, or nobody.
EntityId namesake(const World& of, EntityId entity, const World& in) {
    if (!of.has<Named>(entity)) return {};
    const Result<EntityId> found = in.find(of.get<Named>(entity).name.view());
    return found ? *found : EntityId{};
}

class RouteUpgrade {
public:
    RouteUpgrade(World& world, ContentArriving& content) : world_(world), fresh_(content.fresh), content_(content) {}

    void run(const RouteDescriptions& old, const RouteDescriptions& next) {
        std::map<std::string, uint32_t> arriving;
        for (uint32_t row = 0; row < fresh_.table<Route>().size(); ++row) {
            const std::string name(fresh_.table<Route>()[&Route::name][row].view());
            if (next.contains(name) && (!old.contains(name) || old.at(name) != next.at(name))) arriving[name] = row;
        }
        for (uint32_t row = 0; row < world_.table<Route>().size(); ++row) {
            const std::string name(world_.table<Route>()[&Route::name][row].view());
            const auto replacement = arriving.extract(name);
            if (!replacement && old.contains(name) && !next.contains(name)) {
                fates_.emplace_back();
                dropped_.push_back(name);
                continue;
            }
            fates_.push_back({Index<Route>::at(routes_.size()), !replacement.empty()});
            routes_.push_back(replacement ? arrived(replacement.mapped()) : whole_route(world_, row));
            if (replacement) altered_.push_back(name);
        }
        for (const auto& [name, row] : arriving) {
            routes_.push_back(arrived(row));
            added_.push_back(name);
        }
        store_routes();
        relink_patrollers();
        report();
    }

private:
    // Of a route that the world had.
    struct Fate {
        Index<Route> row;
        bool is_replaced = false;
    };

    // A route of the fresh world, with this world's entities and flags.
    WholeRoute arrived(uint32_t row) {
        WholeRoute route = whole_route(fresh_, row);
        bool lacks_anchor = false;
        for (RoutePoint& point : route.points) {
            if (fresh_.has<Body>(point.anchor)) {
                const Body body = fresh_.get<Body>(point.anchor);
                point.at = body.position;
                point.level = body.level;
            }
            const EntityId anchor = namesake(fresh_, point.anchor, world_);
            lacks_anchor = lacks_anchor || (point.anchor && !anchor);
            point.anchor = anchor;
            if (!point.stop_if) continue;
            const Result<Index<Flag>> flag = flag_named(world_, fresh_.table<Flag>().get(point.stop_if.value).name);
            if (!flag) content_.verdict = flag.error();
            point.stop_if = flag ? *flag : Index<Flag>{};
        }
        if (lacks_anchor) unanchored_.emplace_back(route.heading.name.view());
        return route;
    }

    void store_routes() {
        const Columns<Route> routes = world_.table<Route>();
        const Columns<RoutePoint> points = world_.table<RoutePoint>();
        routes.untyped().resize(0);
        points.untyped().resize(0);
        for (WholeRoute& route : routes_) {
            route.heading.points.first = points.size();
            routes.append(route.heading);
            for (const RoutePoint& point : route.points) points.append(point);
        }
    }

    void relink_patrollers() {
        const Columns<RoutePatrol> patrols = world_.table<RoutePatrol>();
        for (uint32_t row = 0; row < patrols.size(); ++row) {
            Index<Route>& linked = patrols[&RoutePatrol::linked][row];
            if (!linked) continue;
            const EntityId patroller = world_.id_of(patrols.slot_of(row));
            const Fate fate = fates_[linked.value];
            linked = fate.row;
            if (fate.row && !fate.is_replaced) continue;
            const Index<Route> route = fate.row ? fate.row : route_in_scenario(patroller);
            stranded_ += route ? 0 : 1;
            assign_route(world_, patroller, RouteStop{route, nearest_point(route, patroller)});
        }
    }

    // So that a route can be renamed.
    Index<Route> route_in_scenario(EntityId patroller) const {
        const EntityId placed = namesake(world_, patroller, fresh_);
        if (!fresh_.has<RoutePatrol>(placed)) return {};
        const Result<Index<Route>> route = find_route(world_, fresh_.get<RoutePatrol>(placed).route.view());
        return route ? *route : Index<Route>{};
    }

    uint32_t nearest_point(Index<Route> index, EntityId patroller) const {
        const Route route = route_at(world_, index);
        const Point at = world_.get<Body>(patroller).position;
        std::pair<int64_t, uint32_t> nearest{INT64_MAX, 0};
        for (uint32_t i = 0; i < route.points.count; ++i)
            nearest = std::min(nearest, {length_squared(point_of(world_, route, i).at - at), i});
        return nearest.second;
    }

    void report() const {
        using Kind = UpgradeReport::Kind;
        UpgradeReport& report = content_.report;
        report.add_names(Kind::change, "new routes", added_);
        report.add_names(Kind::change, "changed routes", altered_);
        report.add_names(Kind::change, "dropped routes", dropped_);
        report.add_names(Kind::loss, "routes with a point that stays put, as the world lacks its entity", unanchored_);
        if (stranded_ > 0) report.add(Kind::loss, "patrollers left with no route: " + std::to_string(stranded_));
    }

    World& world_;
    const World& fresh_;
    ContentArriving& content_;
    std::vector<WholeRoute> routes_;
    std::vector<Fate> fates_;
    std::vector<std::string> added_;
    std::vector<std::string> altered_;
    std::vector<std::string> dropped_;
    std::vector<std::string> unanchored_;
    uint32_t stranded_ = 0;
};

}  // namespace

void take_routes(World& world, ContentArriving& content) {
    const RouteDescriptions old = descriptions_in(content.old_setup);
    const RouteDescriptions next = descriptions_in(content.new_setup);
    if (old != next) RouteUpgrade(world, content).run(old, next);
}

}  // namespace borough
